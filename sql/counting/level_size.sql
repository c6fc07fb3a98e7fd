-- Sizing the next level.
-- Takes a level's nodes. Gives their number, the pairs of siblings, and the most children of one parent that
-- are in all its transactions: every combination of those has support too.
SELECT SUM(children), SUM(children * (children - 1)) / 2, MAX(certain), SUM(n), SUM(parent_n)
FROM (
  SELECT
    COUNT(*) AS children,
    COUNT(CASE WHEN n = parent_n THEN 1 END) AS certain,
    SUM(n) AS n,
    SUM(parent_n) AS parent_n
  FROM $nodes AS nodes
  GROUP BY parent
) AS families
