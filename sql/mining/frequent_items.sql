-- Choosing the frequent items.
-- Takes (item, label, n). Gives those of the pool that may have support, numbered from rare to common.
SELECT CAST(ranked_id(n, item) AS INT) AS node, item, label, n
FROM $items AS t
WHERE n >= $min_n AND $allowed
