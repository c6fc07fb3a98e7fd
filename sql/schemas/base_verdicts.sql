-- Listing the bases.
-- Takes the counted targets. Gives each base once, as a rule, and whether it has support.
SELECT
  base_antecedent AS antecedent,
  base_consequent AS consequent,
  base_negated AS negated,
  base_n11 AS n11,
  base_n_x AS n_x,
  base_n_y AS n_y,
  MAX(CASE WHEN passed THEN 1 ELSE 0 END) = 1 AS passed
FROM $bases AS b
GROUP BY base_antecedent, base_consequent, base_negated, base_n11, base_n_x, base_n_y
