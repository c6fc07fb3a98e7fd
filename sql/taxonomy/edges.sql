-- Reading the taxonomy.
-- Takes an edge list. Gives each whole edge once.
SELECT DISTINCT child, parent
FROM (SELECT $child AS child, $parent AS parent FROM $source AS source) AS edges
WHERE child IS NOT NULL AND parent IS NOT NULL
