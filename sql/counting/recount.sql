-- Counting the survivors.
-- Takes a level's nodes and covers. Gives each node's exact counts: on the hits, on all parts, and on rivals.
SELECT n.node, n.root, n.items, c.n11, c.n_x, c.n_rival
FROM (
  SELECT
    node,
    CAST(SUM(bits * (part & 1)) AS BIGINT) AS n11,
    CAST(SUM(bits) AS BIGINT) AS n_x,
    CAST(SUM(bits * (part >> 1)) AS BIGINT) AS n_rival
  FROM (SELECT $node AS node, part, $ones AS bits FROM $cover AS a) AS blocks
  GROUP BY node
) AS c
JOIN $nodes AS n ON n.node = c.node
WHERE c.n11 >= n.min_n
