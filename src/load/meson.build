core_sources += files('cut.c', 'load.c', 'reader.c', 'sniff.c', 'text.c', 'unmasked.c', 'windows.c')
log_loader_sources = files('event_log.c', 'one_log.c', 'packed.c', 'telling_plans.c')
archive_sources = files('archive.c', 'unpacker.c')
no_archive_sources = files('no_archive.c')
