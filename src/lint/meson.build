core_sources += files(
  'baseline.c',
  'blind_spots.c',
  'causes.c',
  'finding.c',
  'impact.c',
  'linter.c',
  'reasons.c',
  'registry.c',
  'results.c',
  'rule.c',
  'runtime.c',
  'suppression.c',
)
