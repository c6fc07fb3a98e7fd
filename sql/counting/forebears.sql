-- Choosing the nodes to cover.
-- Takes a level and some nodes of the next. Gives the nodes that those were paired from.
SELECT *
FROM $nodes AS n
WHERE node IN (SELECT each(list_of(parent, sibling)) AS node FROM $children AS c)
