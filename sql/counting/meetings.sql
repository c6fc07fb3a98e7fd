-- Pairing the siblings of each transaction.
-- Takes (one, nodes, position): each node of a sparse cover beside its list. Gives (parent, sibling, position) for
-- each two nodes that a transaction holds, so pairs that never occur are never listed.
SELECT one AS parent, other AS sibling, position
FROM (SELECT one, each(nodes) AS other, position FROM $firsts AS f WHERE $mine) AS pairs
WHERE one < other
