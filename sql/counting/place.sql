-- Numbering the transactions of each search.
-- Takes (root, part, tid). Numbers each root's hits from 0, and its misses, so that few items make full bitmaps.
SELECT root, part, tid, position_of(tid, root * 2 + (part & 1), $shards) AS position
FROM $members AS m
