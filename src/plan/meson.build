core_sources += files(
  'clause.c',
  'data_type.c',
  'expr.c',
  'expr_reader.c',
  'function.c',
  'operator.c',
  'plan.c',
  'scan.c',
  'scan_line.c',
  'signature.c',
)
core_sources += [bison.process(grammar / 'expr_grammar.y'), re2c.process(grammar / 'expr_lexer.re')]
core_sources += [bison.process(grammar / 'type_grammar.y'), re2c.process(grammar / 'type_lexer.re')]
