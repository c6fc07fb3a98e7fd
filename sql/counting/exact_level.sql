-- Counting each item once.
-- Takes the first level, whose n counts repeated rows, and its exact tally. Gives the nodes that still have support.
SELECT n.node, n.parent, n.root, n.item, n.items, c.n
FROM $tally AS c
JOIN $nodes AS n ON n.node = c.node
WHERE c.n >= n.min_n
