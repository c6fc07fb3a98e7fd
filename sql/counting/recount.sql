-- Counting the survivors on the misses.
-- Takes a level, and its cover in the parts 0, 2 and 3, which are the last two bits of a block. Gives each
-- node its count on the hits (n11), on all parts (n_x), and on the rivals.
SELECT n.root, n.items, n.n AS n11, n.n + COALESCE(c.misses, 0) AS n_x, COALESCE(c.rivals, 0) AS n_rival
FROM $nodes AS n
LEFT JOIN (
  SELECT
    node,
    CAST(SUM(weight * (1 - (part & 1))) AS BIGINT) AS misses,
    CAST(SUM(weight * (part >> 1)) AS BIGINT) AS rivals
  FROM (SELECT node, CAST(block & 3 AS INT) AS part, $ones AS weight FROM $cover AS a) AS parts
  GROUP BY node
) AS c ON c.node = n.node
