-- Numbering the rows.
-- Takes a table with one row a transaction. Gives its needed columns and an id.
SELECT $id AS rulesql_tid, $columns
FROM $source AS source
