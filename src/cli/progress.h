// A line on the terminal that shows how far a long read has come. Only one reader at a time gets it.
#ifndef PL_CLI_PROGRESS_H
#define PL_CLI_PROGRESS_H

#include "base/str.h"

typedef struct pl_progress {
    const char *name;
    int64_t total;  // bytes, or less than 1 when unknown
    int64_t done;   // bytes
    double next_at; // seconds on the monotonic clock; 0 when standard error is no terminal
    bool is_shown;
} pl_progress;

// The monotonic clock.
double pl_seconds(void);

// Set `name` and `total` first. Bytes count from the first, but nothing shows before the start.
void pl_progress_start(pl_progress *progress);
void pl_progress_add(pl_progress *progress, size_t bytes);
void pl_progress_end(pl_progress *progress);

#endif
