corpus_path = '-DPL_CORPUS="@0@"'.format(meson.project_source_root() / 'corpus')

unit_tests = [
  'arguments',
  'base',
  'canonical',
  'cuts',
  'data_type',
  'expr',
  'analysis',
  'sql',
  'rewrite',
  'fix',
  'input',
  'input_properties',
  'lint',
  'secrets',
]

foreach name : unit_tests
  program = executable('test_' + name, 'test_' + name + '.c', c_args: corpus_path, dependencies: [core, cmocka])
  test(name, program, suite: 'unit', timeout: 300)
endforeach

test(
  'eventlog',
  executable(
    'test_eventlog',
    'test_eventlog.c',
    c_args: '-DLOGS="@0@"'.format(meson.project_source_root() / 'corpus/eventlogs/logs'),
    dependencies: [eventlog, cmocka],
  ),
  suite: 'unit',
  timeout: 120,
)
