-- Counting the rules.
-- Takes rules and the counts of their sides. Adds n11, n_x (the antecedent's count) and n_y (the conclusion's).
SELECT
  r.*,
  CASE WHEN r.negated THEN x.n - xy.n ELSE xy.n END AS n11,
  x.n AS n_x,
  CASE WHEN r.negated THEN $n - y.n ELSE y.n END AS n_y
FROM $rules AS r
JOIN $counts AS xy ON xy.items = $both
JOIN $counts AS x ON x.items = r.antecedent
JOIN $counts AS y ON y.items = r.consequent
