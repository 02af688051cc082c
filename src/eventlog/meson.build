eventlog_sources = files(
  'actions.c',
  'authors.c',
  'caches.c',
  'codec.c',
  'errors.c',
  'eventlog.c',
  'events.c',
  'executors.c',
  'jobs.c',
  'measure.c',
  'parts.c',
  'plan_info.c',
  'profiles.c',
  'queries.c',
  'settings.c',
  'skim.c',
  'spread.c',
  'streams.c',
  'task_end.c',
  'tasks.c',
)
eventlog_sources += re2c.process(grammar / 'task_end.re')
eventlog_dependencies = [core, jansson]
eventlog_codecs = []

# Loading a shared library costs more than linting a plan, and snappy's brings the C++ library along.
foreach codec : [
  ['zstd', 'libzstd', 'codec_zstd.c'],
  ['lz4', 'liblz4', 'codec_lz4.c'],
  ['zlib', 'zlib', 'codec_gzip.c'],
  ['snappy', 'snappy', 'codec_snappy.c'],
]
  library = dependency(codec[1], required: get_option(codec[0]), static: get_option('static_codecs'))
  if library.found()
    eventlog_codecs += '-DPL_HAVE_' + codec[0].to_upper()
    eventlog_sources += files(codec[2])
    eventlog_dependencies += library
    if codec[0] == 'snappy' and get_option('static_codecs')
      cxx_library = cc.find_library('stdc++', static: true, required: false)
      eventlog_dependencies += cxx_library.found() ? cxx_library : cc.find_library('c++', required: false)
      eventlog_dependencies += declare_dependency(link_args: cc.get_supported_link_arguments('-static-libgcc'))
    endif
  endif
endforeach

eventlog_library = static_library(
  'planlint-eventlog',
  eventlog_sources,
  c_args: eventlog_codecs,
  dependencies: eventlog_dependencies,
)
eventlog = declare_dependency(
  link_with: eventlog_library,
  compile_args: eventlog_codecs,
  dependencies: eventlog_dependencies,
)
