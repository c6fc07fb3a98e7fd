-- Packing transactions into bitmaps.
-- Takes (keys, position, word), where repeats do no harm. Gives a dense cover: (keys, block, w0, w1, ...).
SELECT $keys, run >> $shift AS block, $words
FROM (
  SELECT $keys, position >> 6 AS run, BIT_OR(word) AS word
  FROM $rows AS r
  GROUP BY $keys, position >> 6
) AS runs
GROUP BY $keys, run >> $shift
