-- Gathering the items of each transaction.
-- Takes (node, parent, part, position). Gives a sparse cover: the siblings that each transaction holds, once each.
SELECT parent, part, position AS block, $nodes AS nodes
FROM $rows AS r
GROUP BY parent, part, position
