-- Projecting the data.
-- Takes the placed transactions of each root item. Gives their commoner items.
SELECT root, 1 AS part, position, item
FROM (
  SELECT m.root, m.position, each(b.nodes) AS item
  FROM $placed AS m
  JOIN $baskets AS b ON b.tid = m.tid
) AS pairs
WHERE root < item
