core_sources += files('application.c', 'digest.c', 'errors.c', 'platform.c', 'stream.c')
