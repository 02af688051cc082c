// Turns the paths on the command line into the inputs to read, in a fixed order.
#ifndef PL_CLI_WALK_H
#define PL_CLI_WALK_H

#include "eventlog/eventlog.h"
#include "history/address.h"

typedef struct pl_input {
    const char *path;
    const char *error;         // from the walk, or NULL
    const char *folder;        // the named folder that it was found in, or NULL if it was named itself
    bool ends_folder;          // no input: it follows the last one of `folder`
    pl_log_parts parts;        // the paths of a rolled event log, whose folder is `path`
    const pl_address *address; // whose name is `path`; NULL for a file
} pl_input;
typedef PL_VEC(pl_input) pl_inputs;

// The file or the address that an operand names.
pl_input pl_named_input(pl_arena *arena, const char *operand);

// Skips hidden files and folders, and whatever is not a regular file. A link that is named like a plan or a log, and
// that leads to no file, is an input with an error.
void pl_walk(pl_arena *arena, const char *path, pl_inputs *inputs);

#endif
