-- Reading the lists.
-- Takes numbered rows with a list of items. Gives (tid, label).
SELECT tid, $label AS label
FROM (SELECT rulesql_tid AS tid, each($items) AS cell FROM $rows AS r) AS elements
WHERE $label IS NOT NULL
