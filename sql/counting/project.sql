-- Projecting the data.
-- Takes the placed transactions of each root. Gives their items: no other transaction can matter.
-- Join as written.
SELECT m.root, m.part, m.position, c.item
FROM $cells AS c
JOIN (SELECT * FROM $placed AS p WHERE $wanted) AS m ON m.tid = c.tid
