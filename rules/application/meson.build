# Across queries. risky-setting reads the findings of the others, so it comes last.
rule_names = [
  'idle-executors',
  'failed-tasks',
  'partial-cache',
  'risky-setting',
]
