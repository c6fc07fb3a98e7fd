-- Counting pairs.
-- Takes the meetings of siblings. Gives the pairs that may have support.
SELECT parent, sibling, COUNT(*) AS n
FROM $meetings AS m
GROUP BY parent, sibling
HAVING COUNT(*) >= $floor
