-- Every measure of a rule X -> Y, from its four counts.
-- Takes: $counts (n11, n10, n01, n00).
-- Gives: the measures, as doubles. 0/0 is null, a positive number over 0 is infinity, and nothing is NaN.
--
-- Each entry is `formula AS name`, and starts a line with two spaces. In a formula, `$name` stands for the
-- formula of that name. Only the entries that a request needs are compiled. Names with a leading
-- underscore are shorthands; the others are the measures.
SELECT
  CAST(n11 AS DOUBLE) AS _a,
  CAST(n10 AS DOUBLE) AS _b,
  CAST(n01 AS DOUBLE) AS _c,
  CAST(n00 AS DOUBLE) AS _d,
  ($_a + n10) AS _x,
  ($_c + n00) AS _not_x,
  ($_a + n01) AS _y,
  ($_b + n00) AS _not_y,
  ($_a + n10 + n01 + n00) AS _n,
  -- ad - bc. Near independence the products cancel, so they are taken exactly.
  CAST(exact(n11) * exact(n00) - exact(n10) * exact(n01) AS DOUBLE) AS _cross,
  CAST('Infinity' AS DOUBLE) AS _infinity,
  -- Each cell's part of the information that X and Y share, and their entropies, all times n.
  CASE WHEN n11 > 0 THEN n11 * LN($_a * $_n / ($_x * $_y)) ELSE 0 END AS _shared_a,
  CASE WHEN n10 > 0 THEN n10 * LN($_b * $_n / ($_x * $_not_y)) ELSE 0 END AS _shared_b,
  CASE WHEN n01 > 0 THEN n01 * LN($_c * $_n / ($_not_x * $_y)) ELSE 0 END AS _shared_c,
  CASE WHEN n00 > 0 THEN n00 * LN($_d * $_n / ($_not_x * $_not_y)) ELSE 0 END AS _shared_d,
  CASE WHEN $_x * $_not_x > 0 THEN $_x * LN($_n / $_x) + $_not_x * LN($_n / $_not_x) ELSE 0 END AS _entropy_x,
  CASE WHEN $_y * $_not_y > 0 THEN $_y * LN($_n / $_y) + $_not_y * LN($_n / $_not_y) ELSE 0 END AS _entropy_y,

  $_a / NULLIF($_n, 0) AS support,
  $_x / NULLIF($_n, 0) AS coverage,
  $_a / NULLIF($_x, 0) AS confidence,
  $_a * $_n / NULLIF($_x * $_y, 0) AS lift,
  $_cross / NULLIF($_n * $_n, 0) AS leverage,
  $_cross / NULLIF($_n * $_x, 0) AS added_value,
  $_cross / NULLIF($_x * $_not_y, 0) AS certainty,
  CASE WHEN n10 > 0 THEN $_x * $_not_y / ($_n * n10) WHEN n11 > 0 AND n00 > 0 THEN $_infinity END AS conviction,
  $_a / NULLIF(SQRT($_x * $_y), 0) AS cosine,
  $_cross / NULLIF(SQRT(($_x * $_not_x) * ($_y * $_not_y)), 0) AS phi,
  2 * POWER($_cross, 2) / NULLIF($_n * $_n * ($_x * $_not_x), 0) AS gini,
  ($_shared_a + $_shared_b) / NULLIF($_n, 0) AS j_measure,
  $_a / NULLIF($_x + n01, 0) AS jaccard,
  2 * $_cross / NULLIF($_x * $_not_y + $_not_x * $_y, 0) AS kappa,
  SQRT($support) * ($added_value) AS klosgen,
  ($_a + 1) / ($_x + 2) AS laplace,
  CASE WHEN n10 > 0 AND n01 > 0 THEN $_a * n00 / ($_b * n01) WHEN n11 > 0 AND n00 > 0 THEN $_infinity END AS odds_ratio,
  $_cross / NULLIF($_a * n00 + $_b * n01, 0) AS yule_q,
  $_cross / NULLIF(POWER(SQRT($_a * n00) + SQRT($_b * n01), 2), 0) AS yule_y,
  CASE
    WHEN n10 > 0 OR n01 > 0
    THEN ($_a + n00) * ($_x * $_not_y + $_not_x * $_y) / NULLIF(($_x * $_y + $_not_x * $_not_y) * ($_b + n01), 0)
    WHEN n11 > 0 AND n00 > 0 THEN $_infinity
  END AS collective_strength,
  ($_shared_a + $_shared_b + $_shared_c + $_shared_d) / NULLIF(LEAST($_entropy_x, $_entropy_y), 0) AS mutual_information,
  (GREATEST($_a, n10) + GREATEST(n01, n00) + GREATEST(n11, n01) + GREATEST(n10, n00)
    - GREATEST($_x, $_not_x) - GREATEST($_y, $_not_y))
    / NULLIF(LEAST($_x, $_not_x) + LEAST($_y, $_not_y), 0) AS goodman_kruskal_lambda,
  $_cross / NULLIF(GREATEST(n11 * $_not_x, n01 * $_x), 0) AS zhang,
  ($confidence + $_a / NULLIF($_y, 0)) / 2 AS kulczynski,
  ABS($_b - n01) / NULLIF($_x + n01, 0) AS imbalance,
  $_n * POWER($_cross, 2) / NULLIF(($_x * $_not_x) * ($_y * $_not_y), 0) AS chi_squared,
FROM $counts
