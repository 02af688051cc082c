# Each script comes after those that it imports.
report_assets = files(
  'page/theme.css',
  'page/report.css',
  'page/overview.css',
  'page/graph.css',
  'page/timeline.css',
  'page/dom.js',
  'page/transfer.js',
  'page/model.js',
  'page/operators.js',
  'page/address.js',
  'page/outline.js',
  'page/layout.js',
  'page/shapes.js',
  'page/viewport.js',
  'page/minimap.js',
  'page/graph.js',
  'page/inspector.js',
  'page/sidebar.js',
  'page/timeline.js',
  'page/tables.js',
  'page/overview.js',
  'page/explorer.js',
  'page/keys.js',
  'page/main.js',
)

core_sources += files(
  'comparison.c',
  'findings.c',
  'headline.c',
  'html.c',
  'index.c',
  'markup.c',
  'operators.c',
  'overview.c',
  'selection.c',
  'stages.c',
  'stream.c',
  'table.c',
)
core_sources += custom_target(
  input: ['page/report.html', report_assets],
  output: 'page.c',
  command: [python, files('embed.py'), '@OUTPUT@', 'pl_html', '@INPUT@'],
)
core_sources += custom_target(
  input: ['page/comparison.html', 'page/theme.css', 'page/comparison.css'],
  output: 'comparison_page.c',
  command: [python, files('embed.py'), '@OUTPUT@', 'pl_comparison', '@INPUT@'],
)
