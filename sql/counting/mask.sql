-- Projecting the data.
-- Takes the cover of each root's parts, and the items' covers. Gives each item's cover within the wanted parts.
SELECT a.root, b.item, a.block * 4 + a.part AS block, $words
FROM $masks AS a
JOIN $items AS b ON b.block = a.block
WHERE $wanted
