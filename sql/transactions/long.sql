-- Reading the transactions.
-- Takes a table with one row an item. Gives the key's parts and the label, each null where it is empty.
SELECT $keys, $label AS label
FROM $source AS source
