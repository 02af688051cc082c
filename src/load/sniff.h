// What an input is, going by its start or by its name.
#ifndef PL_LOAD_SNIFF_H
#define PL_LOAD_SNIFF_H

#include "base/str.h"

typedef enum pl_log_layout {
    PL_NO_LOG,
    PL_LOG_IN_LINES, // an event on each line, as Spark writes it
    PL_LOG_SPREAD,   // pretty-printed, in a JSON array, or with other line ends
} pl_log_layout;

// Whether text that starts like this is an event log, also with stray lines before it or with its head cut off.
pl_log_layout pl_log_layout_of(pl_str text);

// Whether it has events of jobs, stages or tasks, in whatever wrapping.
bool pl_holds_measurements(pl_str text);

// Each says whether the file's name alone shows that it is meant for planlint.
bool pl_is_named_as_plan(const char *path);
bool pl_is_named_as_log(const char *path);

#endif
