-- Keeping the covers of the survivors.
-- Takes a level's nodes and the covers of the level before. Gives the nodes' covers, in every part.
SELECT n.node, n.parent, n.rank, a.part, a.block, $words
FROM $nodes AS n
JOIN $cover AS a ON a.node = n.parent
JOIN $cover AS b ON b.node = n.sibling AND b.part = a.part AND b.block = a.block
