core_sources += files(
  'advice.c',
  'rewrite.c',
  'rewrite_dates.c',
  'rewrite_numbers.c',
)
