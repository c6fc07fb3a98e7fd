-- Completing the counts.
-- Takes rules with n11 and n_x. Adds the other three cells of a table with these totals.
SELECT r.*, n_x - n11 AS n10, $n_y - n11 AS n01, $n - n_x - $n_y + n11 AS n00
FROM $rules AS r
