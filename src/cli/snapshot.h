// Reading an input of `diff` or `normalize`.
#ifndef PL_CLI_SNAPSHOT_H
#define PL_CLI_SNAPSHOT_H

#include "cli/options.h"
#include "plan/volatile.h"

// Reads and parses explain text. Without errors, it has a source and a plan.
pl_checked *pl_load_snapshot(const pl_request *request, const char *path);

// What --mask matches in `text`.
pl_masks pl_find_masks(const pl_request *request, pl_str text);

// The --mask option.
const char *pl_set_mask(pl_request *request, const char *pattern);

#endif
