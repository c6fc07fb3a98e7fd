-- Counting the next level.
-- Joins each node's cover to those of its later siblings, on the hits alone. Gives the children with support.
-- A sparse cover meets only on shared transactions, so pairs that never occur are never listed.
SELECT
  new_id(pair.parent, pair.sibling) AS node,
  pair.parent,
  pair.sibling,
  p.root,
  s.label,
  sorted_labels(plus(p.items, list_of(s.label))) AS items,
  pair.n,
  p.n AS parent_n,
  p.min_n,
  pair.rank
FROM (
  SELECT a.node AS parent, b.node AS sibling, b.rank, CAST(SUM($ones) AS BIGINT) AS n
  FROM $probe AS a
  JOIN $hits AS b ON b.parent = a.parent AND b.part = a.part AND b.block = a.block AND b.rank > a.rank
  GROUP BY a.node, b.node, b.rank
  HAVING SUM($ones) >= $floor
) AS pair
JOIN $nodes AS p ON p.node = pair.parent
JOIN $nodes AS s ON s.node = pair.sibling
WHERE pair.n >= p.min_n AND $unrelated
