-- Listing the itemsets to count.
-- Takes rows, and an expression that gives a row's itemset for each side. Gives each itemset once.
SELECT new_id(items) AS id, items
FROM (SELECT DISTINCT $items AS items FROM $rows AS r CROSS JOIN $sides AS s) AS wanted
