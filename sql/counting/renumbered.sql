-- Projecting the data.
-- Takes each node's renumbered transactions and the sparse cover. Gives them with the siblings that they hold.
SELECT p.one, c.nodes, p.part, p.position
FROM $placed AS p
JOIN $cover AS c ON c.parent = p.parent AND c.part = p.part AND c.block = p.block
