-- Counting pairs.
-- Joins the bitmaps of some nodes to those of their later siblings. Gives the pairs that may have support.
-- Join as written.
SELECT a.node AS parent, b.node AS sibling, CAST(SUM($ones) AS BIGINT) AS n
FROM $cover AS a
JOIN $cover AS b ON b.parent = a.parent AND b.block = a.block AND b.node > a.node
WHERE $mine
GROUP BY a.node, b.node
HAVING SUM($ones) >= $floor
