core_sources += files(
  'arena.c',
  'brackets.c',
  'buf.c',
  'calendar.c',
  'controls.c',
  'map.c',
  'nearest.c',
  'path.c',
  'ranking.c',
  'str.c',
  'text.c',
  'units.c',
)
