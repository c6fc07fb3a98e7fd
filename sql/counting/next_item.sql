-- Counting the itemsets.
-- Narrows each set's cover by one more of its items; a set that has no more passes through.
-- A chain of these streams, so no cover but the items' is ever stored.
SELECT a.id, a.block, $later, $words
FROM $sets AS a
LEFT JOIN $cover AS b ON b.item = $item AND b.block = a.block
WHERE $item IS NULL OR b.item IS NOT NULL
