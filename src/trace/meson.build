core_sources += files('calls.c', 'evidence.c', 'match.c', 'trace.c')
