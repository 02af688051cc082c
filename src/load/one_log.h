// Reading an input that must be one application, and keeping it. It may be a log, or a folder or an archive that holds
// one. Of several attempts of an application, the last is taken.
#ifndef PL_LOAD_ONE_LOG_H
#define PL_LOAD_ONE_LOG_H

#include "load/load.h"

// Start with a zeroed one.
typedef struct pl_log_choice {
    pl_checked *log; // or the first input that has an error
    bool has_others;
} pl_log_choice;

// The options to load each file with. Give its result to their `on_member` too.
pl_load_options pl_choosing_one_log(pl_log_choice *choice, pl_load_options options);

// Without errors, the result has an application.
pl_checked *pl_chosen_log(pl_arena *arena, const pl_log_choice *choice, const char *path, const pl_settings *settings);

#endif
