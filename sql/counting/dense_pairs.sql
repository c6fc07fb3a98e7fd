-- Counting pairs.
-- Joins each node's bitmaps to those of its later siblings, on the hits alone. Gives the pairs that may have support.
-- Join as written.
SELECT a.node AS parent, b.node AS sibling, CAST(SUM($ones) AS BIGINT) AS n
FROM $probe AS a
JOIN $hits AS b ON b.parent = a.parent AND b.part = a.part AND b.block = a.block AND b.node > a.node
GROUP BY a.node, b.node
HAVING SUM($ones) >= $floor
