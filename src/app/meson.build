core_sources += files('application.c')
