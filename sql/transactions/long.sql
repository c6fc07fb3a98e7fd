-- Reading the transactions.
-- Takes a table with one row an item. Gives the key's parts and the label, null where empty, and the cell.
SELECT $keys, $label AS label, $cell AS cell
FROM $source AS source
