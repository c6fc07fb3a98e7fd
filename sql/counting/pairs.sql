-- Counting pairs.
-- Takes the baskets. Gives (root, item, n) for the pairs that meet often enough; the root is the rarer item.
-- An item paired with itself gives its own count.
SELECT root, item, COUNT(*) AS n
FROM (
  SELECT root, each(nodes) AS item
  FROM (SELECT each(nodes) AS root, nodes FROM $baskets AS b) AS firsts
) AS pairs
WHERE root <= item
GROUP BY root, item
HAVING COUNT(*) >= $min_n
