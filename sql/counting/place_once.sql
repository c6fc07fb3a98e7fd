-- Numbering the transactions.
-- Takes (root, part, tid). Numbers each transaction once for all roots, those that count as hits apart.
SELECT tid, position_of(tid, hit, $shards) + (CAST(hit AS BIGINT) << 48) AS position
FROM (SELECT tid, MAX(part & 1) AS hit FROM $members AS m GROUP BY tid) AS wanted
