-- Packing transactions into bitmaps.
-- Takes (keys, position), where repeats do no harm. Gives a dense cover: (keys, block, w0, w1, ...).
SELECT $keys, block, $words
FROM (
  SELECT $keys, block, block_of(spot, $last) AS bits
  FROM (SELECT $keys, position >> $shift AS block, CAST(position & $last AS INT) AS spot FROM $rows AS r) AS spots
  GROUP BY $keys, block
) AS blocks
