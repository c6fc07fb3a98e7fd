-- Packing the columns.
-- Takes the cells of placed rows. Gives, for each item and run of 64 positions, the bits of its holders.
-- Labels are made after the grouping, on a fraction of the rows.
SELECT by_code(name || $value) AS item, rulesql_run * 64 AS position, word
FROM (
  SELECT name, cell, rulesql_run, BIT_OR(rulesql_flag) AS word
  FROM $cells AS cells
  GROUP BY name, cell, rulesql_run
) AS packed
WHERE $value IS NOT NULL
