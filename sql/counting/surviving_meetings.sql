-- Finding the transactions of the survivors.
-- Takes the meetings of siblings, and the level that they gave. Gives (node, parent, position) for its nodes.
-- Join as written.
SELECT n.node, n.parent, m.position
FROM $meetings AS m
JOIN $nodes AS n ON n.parent = m.parent AND n.sibling = m.sibling
