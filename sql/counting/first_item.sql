-- Counting the itemsets.
-- Takes itemsets with a column an item, and the items' covers. Gives each set the cover of its first item.
SELECT a.id, b.block, $later, $words
FROM $sets AS a
JOIN $cover AS b ON b.item = a.item1
