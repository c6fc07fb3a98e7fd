-- Packing transactions into bitmaps.
-- Takes keys with a block and a spot in it, where repeats do no harm. Gives a dense cover: (keys, block, w0, w1, ...).
SELECT $keys, block, $words
FROM (
  SELECT $keys, rulesql_block AS block, block_of(rulesql_spot, $last) AS bits
  FROM $rows AS r
  GROUP BY $keys, rulesql_block
) AS blocks
