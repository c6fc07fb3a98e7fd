-- Numbering the transactions.
-- Takes rows with the parts of a key. Gives each whole key once, with an integer id.
SELECT new_id($keys) AS tid, $keys
FROM (SELECT DISTINCT $keys FROM $rows AS r WHERE $complete) AS distinct_keys
