-- Shortening the antecedents.
-- Takes rules with their bases. Gives each with one item fewer, in every way that leaves an antecedent.
SELECT DISTINCT base_antecedent, without(antecedent, label) AS antecedent, $carried
FROM (
  SELECT base_antecedent, antecedent, each(antecedent) AS label, $carried
  FROM $rules AS r
  WHERE size_of(antecedent) > 1
) AS choices
