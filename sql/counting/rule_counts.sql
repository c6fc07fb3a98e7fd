-- Counting the rules.
-- Takes rules and the counts of their itemsets: the antecedent (choice 0), the consequent (1) and both (2).
-- Gives each rule once, with n11, n_x (the antecedent's count) and n_y (the conclusion's).
SELECT
  $columns,
  CASE WHEN negated THEN x - xy ELSE xy END AS n11,
  x AS n_x,
  CASE WHEN negated THEN $n - y ELSE y END AS n_y
FROM (
  SELECT
    $columns,
    MAX(CASE WHEN choice = 0 THEN c.n END) AS x,
    MAX(CASE WHEN choice = 1 THEN c.n END) AS y,
    MAX(CASE WHEN choice = 2 THEN c.n END) AS xy
  FROM $sides AS s
  JOIN $counts AS c ON c.items = s.itemset
  GROUP BY $columns
) AS counted
