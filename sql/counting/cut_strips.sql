-- Packing the columns.
-- Takes a strip for each column and block: the bitmaps of its values, end to end. Gives (item, block, w0, w1, ...).
SELECT s.name || $label AS item, s.rulesql_block AS block, $words
FROM $strips AS s
JOIN $values AS v ON v.name = s.name
