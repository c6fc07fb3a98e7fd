-- Gathering the frequent items of each transaction.
-- Takes (tid, item) and the frequent items. Gives (tid, nodes), with repeats gone.
SELECT c.tid, gathered_once(f.node) AS nodes
FROM $cells AS c
JOIN $frequent AS f ON f.item = c.item
GROUP BY c.tid
