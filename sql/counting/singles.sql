-- Counting the items.
-- Takes the baskets. Gives what pairs.sql would if no two items met.
SELECT root, root AS item, COUNT(*) AS n
FROM (SELECT each(nodes) AS root FROM $baskets AS b) AS firsts
GROUP BY root
HAVING COUNT(*) >= $min_n
