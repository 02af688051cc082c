// What a write or a command changes.
#ifndef PL_PLAN_WRITE_H
#define PL_PLAN_WRITE_H

#include "base/str.h"

typedef enum pl_write_kind {
    PL_NO_WRITE, // or one that planlint does not know
    PL_WRITES_QUERY,
    PL_MERGES,
    PL_UPDATES,
    PL_DELETES,
} pl_write_kind;

typedef struct pl_write {
    pl_write_kind kind;
    pl_str command; // its name, without "Execute"
    pl_str target;  // the table or path; empty when the line does not print it
} pl_write;

// `line` is an operator's, from its name on.
pl_write pl_read_write(pl_str line);
// The target among the arguments of a command that prints them apart from its name.
pl_str pl_find_write_target(pl_str arguments);

#endif
