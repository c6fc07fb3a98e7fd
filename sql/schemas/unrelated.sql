-- Dropping the rules that hold related items.
-- Takes rules. Gives each once, unless two of its items are the same, share a column or are kin.
-- Comparisons on one side may share a column, as in [age>=30, age<40].
SELECT $columns
FROM (
  SELECT $columns, one, each(plus(antecedent, consequent)) AS other
  FROM (SELECT $columns, each(plus(antecedent, consequent)) AS one FROM $rules AS r) AS firsts
) AS pairs
LEFT JOIN $kin AS k ON k.label = one AND k.relative = other
GROUP BY $columns
HAVING MAX(
  CASE
    WHEN holds(antecedent, one) AND holds(consequent, one) THEN 1
    WHEN one = other THEN 0
    WHEN holds($comparisons, one) AND holds($comparisons, other)
      AND holds(antecedent, one) = holds(antecedent, other) THEN 0
    WHEN $one_family = $other_family OR k.label IS NOT NULL THEN 1
    ELSE 0
  END
) = 0
