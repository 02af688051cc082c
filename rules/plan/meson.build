# From plan text.
rule_names = [
  'redundant-exchange',
  'missed-broadcast',
  'missing-pushdown',
  'aqe-join-change',
  'missing-partition-pruning',
  'cartesian-product',
  'nested-loop-join',
  'single-partition',
  'python-udf',
  'large-broadcast',
  'aqe-skew-split',
  'repeated-subplan',
  'join-key-cast',
  'serial-jdbc-scan',
  'unbounded-collect',
  'sort-aggregate',
  'expand-blowup',
  'wasted-sort',
  'partition-size',
  'engine-fallback',
]

core_sources += files('every_pair.c')
