-- Numbering the transactions of each node.
-- Takes a sparse cover and the next level. Numbers from 0 the transactions of each node with two children to
-- join: what was sparse among all transactions is dense among these.
SELECT one, parent, part, block, position_of(block, CAST(one AS BIGINT) * 4 + part, $shards) AS position
FROM (SELECT each(nodes) AS one, parent, part, block FROM $cover AS c WHERE size_of(nodes) > 2) AS holders
WHERE one IN (SELECT parent FROM $nodes AS n GROUP BY parent HAVING COUNT(*) > 1)
