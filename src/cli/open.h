// Hands the library the files or the download of one input.
#ifndef PL_CLI_OPEN_H
#define PL_CLI_OPEN_H

#include "cli/options.h"
#include "cli/walk.h"
#include "load/load.h"

// The name to report: the path, or what --stdin-filename says.
const char *pl_input_name(const pl_request *request, const pl_input *input);

pl_checked *pl_load_input(pl_arena *arena, const pl_request *request, const pl_input *input, pl_load_options options);

#endif
