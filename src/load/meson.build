core_sources += files('load.c', 'reader.c')
log_loader_sources = files('event_log.c')
