-- Numbering the transactions of each search.
-- Takes (root, part, tid). Numbers the transactions of each part from 0, so that few items make full bitmaps.
SELECT root, part, tid, position_of(tid, root * 4 + part, $shards) AS position
FROM $members AS m
