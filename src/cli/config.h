// What applies to each input: the command line, over the nearest .planlintrc, over the defaults.
#ifndef PL_CLI_CONFIG_H
#define PL_CLI_CONFIG_H

#include "cli/baseline_file.h"

// What the inputs under one .planlintrc share, or those under none.
typedef struct pl_rc {
    size_t number;          // from 0, in the order of discovery
    const pl_checked *file; // NULL for none
    const char *folder;
    pl_request options; // the file's table sizes come before those of the command line
    const pl_baseline_file *baseline;
} pl_rc;

typedef struct pl_config {
    pl_settings settings;
    pl_severity fail_on;
    bool strict;
    pl_accepted_list accepted;    // this input's part of the baseline, for pl_baseline_hide
    const char *name_in_baseline; // or NULL
    // The errors of a .planlintrc or a baseline that cannot be used, under that file's path; else NULL.
    // The input must then not be reported as clean.
    const pl_checked *fault;
    const pl_rc *rc;
} pl_config;

// Looks at each folder and reads each file once, so make a new one to see changes. All that it returns lives in
// `arena`. It is for one thread, but any thread can read the configs.
typedef struct pl_configs pl_configs;
pl_configs *pl_configs_new(pl_arena *arena, const pl_request *request);

// `path` need not exist. "-" stands for a text in the working folder that has no name.
pl_config pl_config_for(pl_configs *self, const char *path);

// What a baseline calls the input at `path`.
const char *pl_name_in_baseline(pl_configs *self, const pl_baseline_file *baseline, const char *path);

#endif
