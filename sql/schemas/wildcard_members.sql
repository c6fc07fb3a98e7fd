-- Finding the transactions of each shape.
-- Takes roots and who holds each itemset. Gives (root, part, tid) for the holders of the named items, all hits.
SELECT r.root, 1 AS part, h.tid
FROM $holders AS h
JOIN (SELECT r.root, s.id FROM $roots AS r JOIN $sets AS s ON s.items = r.named) AS r ON r.id = h.id
