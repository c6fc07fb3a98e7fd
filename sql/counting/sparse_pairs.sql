-- Counting pairs.
-- Takes the meetings of siblings. Gives the pairs that may have support, counted in every part at once.
SELECT parent, sibling, $counts
FROM $meetings AS m
GROUP BY parent, sibling
HAVING $hits >= $floor
