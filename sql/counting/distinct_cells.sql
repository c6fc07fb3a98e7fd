-- Projecting the data.
-- Takes the transactions of the roots. Gives their items, once each however many roots share a transaction.
SELECT DISTINCT tid, item
FROM $cells AS c
WHERE tid IN (SELECT tid FROM $members AS m)
