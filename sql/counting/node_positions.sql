-- Finding the transactions of the first items.
-- Takes a projection and its first level. Gives (node, parent, part, position).
-- Join as written.
SELECT n.node, n.parent, p.part, p.position
FROM $rows AS p
JOIN $nodes AS n ON n.root = p.root AND n.item = p.item
