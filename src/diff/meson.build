core_sources += files(
  'compare_arguments.c',
  'compare_trees.c',
  'consequences.c',
  'describe_argument.c',
  'describe_operator.c',
  'diff.c',
  'find_moves.c',
  'match_chains.c',
  'match_operators.c',
  'tree.c',
)
