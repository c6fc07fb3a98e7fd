-- Gathering the items of each transaction.
-- Takes (node, parent, position). Gives a sparse cover: the siblings that each transaction holds, once each.
SELECT parent, position AS block, $nodes AS nodes
FROM $rows AS r
GROUP BY parent, position
