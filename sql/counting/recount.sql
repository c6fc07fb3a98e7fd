-- Counting the survivors.
-- Takes a level's nodes and their exact tally. Gives the counts of those that still have support.
SELECT n.node, n.root, n.items, c.n AS n11, c.n_x, c.n_rival
FROM $tally AS c
JOIN $nodes AS n ON n.node = c.node
WHERE c.n >= n.min_n
