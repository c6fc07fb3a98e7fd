-- Pairing the siblings of each transaction.
-- Takes a sparse cover. Gives (parent, sibling, part, position) for each two nodes that a transaction holds, so
-- pairs that never occur are never listed.
SELECT one AS parent, other AS sibling, part, position
FROM (SELECT one, each(nodes) AS other, part, position FROM $firsts AS f) AS pairs
WHERE one < other
