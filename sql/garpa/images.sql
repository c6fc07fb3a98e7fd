-- Forming the image of each rule.
-- Takes the input rules and the images of their sides. Gives each rule's image for each side and level.
SELECT
  r.rule,
  v.side,
  v.level,
  COALESCE(x.image, r.antecedent) AS antecedent,
  COALESCE(y.image, r.consequent) AS consequent,
  GREATEST(COALESCE(x.steps, 0), COALESCE(y.steps, 0)) AS steps,
  r.n11,
  r.n_x
FROM $rules AS r
CROSS JOIN $views AS v
LEFT JOIN $lifted AS x ON x.items = CASE WHEN v.side <> 'rhs' THEN r.antecedent END AND x.level = v.level
LEFT JOIN $lifted AS y ON y.items = CASE WHEN v.side <> 'lhs' THEN r.consequent END AND y.level = v.level
