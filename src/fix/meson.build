core_sources += files(
  'advice.c',
  'fix.c',
  'rewrite.c',
  'rewrite_dates.c',
  'rewrite_numbers.c',
  'sql.c',
  'sql_literal.c',
)
