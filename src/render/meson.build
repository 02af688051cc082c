core_sources += files(
  'comparison_text.c',
  'drawing.c',
  'finding_text.c',
  'log_text.c',
  'reporter.c',
  'source_text.c',
  'summary.c',
  'summary_tables.c',
)
