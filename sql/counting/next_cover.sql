-- Keeping the covers of the survivors.
-- Takes a level's nodes and the covers of the level before. Gives the nodes' covers.
-- Join as written.
SELECT n.node, n.parent, a.block, $words
FROM $probe AS a
JOIN $nodes AS n ON n.parent = a.node
JOIN $cover AS b ON b.node = n.sibling AND b.block = a.block
