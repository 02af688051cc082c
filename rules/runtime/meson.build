# From a stage's or a query's measurements.
rule_names = [
  'task-skew',
  'spill',
  'gc-pressure',
  'shuffle-amplification',
  'late-filter',
  'exploding-join',
  'small-files',
  'tiny-tasks',
  'slow-fetch',
  'scheduler-delay',
]
