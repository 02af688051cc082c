# Across queries. Each sees the findings of those before it.
rule_names = [
  'failed-tasks',
  'schema-inference',
  'unused-cache',
  'query-in-loop',
  'recomputed-dataframe',
  'large-collect',
  'driver-bound',
  'stream-backlog',
  'idle-executors',
  'unused-memory',
  'partial-cache',
  'risky-setting',
]
