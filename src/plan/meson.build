core_sources += files(
  'argument_list.c',
  'arguments.c',
  'data_type.c',
  'expr.c',
  'expr_reader.c',
  'function.c',
  'operator.c',
  'partitioning.c',
  'plan.c',
  'scan.c',
  'scan_line.c',
  'signature.c',
  'window.c',
)
foreach language : ['argument', 'expr', 'type']
  core_sources += [bison.process(grammar / language + '_grammar.y'), re2c.process(grammar / language + '_lexer.re')]
endforeach
core_sources += re2c.process(grammar / 'scan_lexer.re')
