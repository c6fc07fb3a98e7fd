-- A delimited list as a native one. Only a text with quotes in it pays for the patterns.
-- Takes: $text and $delimiter; $bare, a part with no quotes; patterns for $any_quote, for one $part with its
--   delimiter, and for a $quoted part.
-- Gives: a list of text.
CASE
  WHEN REGEXP_MATCHES($text, $any_quote) THEN LIST_TRANSFORM(
    REGEXP_EXTRACT_ALL($text, $part, 1),
    LAMBDA part: CASE
      WHEN REGEXP_MATCHES(TRIM(part), $quoted) THEN REPLACE(REGEXP_REPLACE(TRIM(part), $quoted, '\1\2'), '""', '"')
      ELSE $bare
    END
  )
  ELSE LIST_TRANSFORM(STRING_SPLIT($text, $delimiter), LAMBDA part: $bare)
END
