-- Ordering the items of each itemset.
-- Takes (id, size, item). Gives a column an item, rarest first, where a short set repeats its last one.
-- A set with an item that the data lacks drops out.
SELECT id, size, $columns
FROM (
  SELECT id, size, gathered(item) AS items FROM $members AS m GROUP BY id, size HAVING COUNT(*) = size
) AS whole
