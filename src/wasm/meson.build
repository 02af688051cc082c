module = executable(
  'planlint.wasm',
  'exports.c',
  core_sources,
  include_directories: includes,
  link_args: [
    '-mexec-model=reactor',
    '-Wl,--import-memory,--strip-all',
    # With the stack first, an overflow traps and cannot overwrite data. core.js gives the memory room for it.
    '-Wl,--stack-first,-z,stack-size=4194304',
  ],
)

custom_target(
  input: [
    module,
    meson.project_source_root() / 'corpus/plans/4.1.2/redundant-exchange_round-robin-before-join_bad.formatted.txt',
    'paste.html',
    '../html/page/theme.css',
    'paste.css',
    '../html/page/dom.js',
    '../html/page/transfer.js',
    'core.js',
    'paste.js',
  ],
  output: 'planlint.html',
  command: [python, '-B', files('make_page.py'), '@OUTPUT@', '@INPUT@', '--report', report_assets],
  env: {'PYTHONPATH': meson.project_source_root() / 'src/html'},
  depend_files: [report_assets, '../html/embed.py'],
  build_by_default: true,
)
