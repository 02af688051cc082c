// The settings that differ between two runs.
#ifndef PL_COMPARE_SETTINGS_H
#define PL_COMPARE_SETTINGS_H

#include "app/application.h"

typedef struct pl_changed_setting {
    const char *name;
    const char *old, *new; // NULL where Spark's default applied
} pl_changed_setting;
typedef PL_VEC(pl_changed_setting) pl_changed_settings;

pl_changed_settings pl_find_changed_settings(pl_arena *arena, const pl_app *old, const pl_app *new);

#endif
