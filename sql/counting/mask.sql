-- Projecting the data.
-- Takes the cover of each root's parts, and the items' covers. Gives each item's cover within each part.
SELECT a.root, a.part, b.item, a.block, $words
FROM $masks AS a
JOIN $items AS b ON b.block = a.block
