-- Counting in every part.
-- Takes rows with keys and a part, each of which stands for some transactions. Gives for each key the count on the
-- hits (n), on all parts (n_x), and on the rivals.
SELECT
  $keys,
  CAST(SUM(weight * (part & 1)) AS BIGINT) AS n,
  CAST(SUM(weight) AS BIGINT) AS n_x,
  CAST(SUM(weight * (part >> 1)) AS BIGINT) AS n_rival
FROM (SELECT $keys, part, $weight AS weight FROM $rows AS a) AS parts
GROUP BY $keys
