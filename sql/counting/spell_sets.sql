-- Ordering the items of each itemset.
-- Takes (id, size, item). Gives a column an item, rarest first. A set with an item the data lacks drops out.
SELECT id, $columns
FROM (
  SELECT id, gathered(item) AS items FROM $members AS m GROUP BY id, size HAVING COUNT(*) = size
) AS whole
