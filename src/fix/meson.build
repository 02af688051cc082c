core_sources += files(
  'advice.c',
  'broadcast.c',
  'fix.c',
  'join_condition.c',
  'rewrite.c',
  'rewrite_dates.c',
  'rewrite_numbers.c',
  'sql.c',
  'sql_literal.c',
)
