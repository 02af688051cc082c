core_sources += files('drawing.c', 'finding_text.c', 'log_text.c', 'reporter.c', 'source_text.c')
