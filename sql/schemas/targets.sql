-- Choosing what each base is to conclude.
-- Takes the candidates. Gives each a target: its own conclusion, the negation of it, or (by value) each other
-- value of its column.
SELECT
  ranked_id(c.antecedent, c.consequent, c.negated, v.label, $thresholds) AS root,
  c.antecedent,
  c.consequent AS base_consequent,
  c.negated AS base_negated,
  CASE WHEN v.label IS NULL THEN c.consequent ELSE list_of(v.label) END AS consequent,
  v.label IS NULL AND c.negated <> $opposite AS negated,
  $thresholds
FROM $candidates AS c
LEFT JOIN $values AS v ON $by_value AND v.family = $family AND v.label <> item_at(c.consequent, 1)
WHERE v.label IS NOT NULL OR NOT $by_value
