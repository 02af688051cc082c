core_sources += files('application.c', 'digest.c', 'errors.c', 'line_costs.c', 'platform.c', 'stream.c')
