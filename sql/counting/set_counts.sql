-- Counting the itemsets.
-- Takes the itemsets and their covers. Gives (items, n); every transaction holds the empty set.
SELECT s.items, CASE WHEN size_of(s.items) = 0 THEN $n ELSE COALESCE(c.n, 0) END AS n
FROM $sets AS s
LEFT JOIN (SELECT id, CAST(SUM($ones) AS BIGINT) AS n FROM $cover AS a GROUP BY id) AS c ON c.id = s.id
