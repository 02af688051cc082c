core_sources += files(
  'causes.c',
  'compare.c',
  'kept_plans.c',
  'noise.c',
  'pairing.c',
  'plan_changes.c',
  'settings.c',
  'work.c',
)
