-- Numbering the transactions.
-- Takes (root, part, tid). Numbers each transaction once for all roots. The hits of a root are put together, as
-- far as a few runs allow, so that a block seldom holds more than one of its parts.
SELECT tid, position_of(tid, run, $shards) + (CAST(run AS BIGINT) << 48) AS position
FROM (SELECT tid, MAX((part & 1) * (1 + root % $runs)) AS run FROM $members AS m GROUP BY tid) AS wanted
