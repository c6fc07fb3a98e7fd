-- Finding the transactions of each root item.
-- Takes the baskets and the frequent pairs. Gives (root, part, tid) for the roots with two children to join.
SELECT root, 1 AS part, tid
FROM (SELECT tid, each(nodes) AS root FROM $baskets AS b WHERE size_of(nodes) > 2) AS holders
WHERE root IN (SELECT root FROM $nodes AS n GROUP BY root HAVING COUNT(*) > 1)
