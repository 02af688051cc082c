// Reading an input that must be one application, and keeping it.
#ifndef PL_CLI_ONE_LOG_H
#define PL_CLI_ONE_LOG_H

#include "cli/open.h"

// `path` is a log, or a folder or an archive that holds one. Of several attempts of an application it takes the last.
// Without errors, the result has an application.
pl_checked *pl_load_one_log(pl_arena *arena, const pl_request *request, const char *path, pl_load_options options);

#endif
