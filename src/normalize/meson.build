core_sources += files('choose_plan.c', 'cuts.c', 'normalize.c', 'saved_plan.c')
