-- Numbering the transactions of each node.
-- Takes a sparse cover, and those of its nodes that have two children to pair. Numbers the transactions of each from
-- a start, beside their lists: what was sparse among all transactions is dense among these.
-- Join as written.
SELECT p.one, c.nodes, p.position
FROM (
  SELECT h.one, h.parent, h.block, any_position_of(h.block, h.one, $shards) + $start AS position
  FROM (SELECT each(nodes) AS one, parent, block FROM $cover AS c WHERE size_of(nodes) > 2 AND $mine) AS h
  JOIN $parents AS w ON w.parent = h.one
) AS p
JOIN (SELECT * FROM $cover AS c WHERE size_of(nodes) > 2 AND $mine) AS c ON c.parent = p.parent AND c.block = p.block
