-- Finding the transactions of each base.
-- Takes targets and who holds each itemset. Gives (root, tid, part) for the holders of the antecedent.
-- A part's bit 1 marks a hit (the target's conclusion holds), and bit 2 a rival: the target opposes its base, and the
-- base's conclusion holds.
SELECT
  t.root,
  x.tid,
  CASE WHEN (y.tid IS NOT NULL) <> t.negated THEN 1 ELSE 0 END
    + CASE WHEN $opposite AND (rival.tid IS NOT NULL) <> t.base_negated THEN 2 ELSE 0 END AS part
FROM (
  SELECT t.root, t.negated, t.base_negated, x.id AS x, y.id AS y, rival.id AS rival
  FROM $targets AS t
  JOIN $sets AS x ON x.items = t.antecedent
  JOIN $sets AS y ON y.items = t.consequent
  JOIN $sets AS rival ON rival.items = t.base_consequent
) AS t
JOIN $holders AS x ON x.id = t.x
LEFT JOIN $holders AS y ON y.id = t.y AND y.tid = x.tid
LEFT JOIN (SELECT * FROM $holders AS h WHERE $opposite) AS rival ON rival.id = t.rival AND rival.tid = x.tid
