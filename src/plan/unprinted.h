// What Spark leaves out of an operator's text, so that two with one canonical form may still differ.
#ifndef PL_PLAN_UNPRINTED_H
#define PL_PLAN_UNPRINTED_H

#include "plan/canonical.h"

typedef enum pl_unprinted {
    PL_UNPRINTED_ARGUMENTS = 1 << 0,     // they or its inputs are missing
    PL_UNPRINTED_ITEMS = 1 << 1,         // Spark cut a list short
    PL_UNPRINTED_SCAN_DETAILS = 1 << 2,  // the same, where a table's name or the Filter above decides the rows
    PL_UNPRINTED_RESULTS = 1 << 3,       // in simple mode: what an aggregate or a top-n computes last, and its offset
    PL_UNPRINTED_ROWS = 1 << 4,          // of VALUES, a local table, an RDD or a connector's own query
    PL_UNPRINTED_CODE = 1 << 5,          // of a function that the plan does not name
    PL_UNPRINTED_NAMED_CODE = 1 << 6,    // of a Python function that it names
    PL_UNPRINTED_READ_OPTIONS = 1 << 7,  // of CSV, JSON or text
    PL_UNPRINTED_VERSION = 1 << 8,       // of a Delta or Iceberg table
    PL_UNPRINTED_SEED = 1 << 9,          // Spark may have drawn it
    PL_UNPRINTED_BLANKS = 1 << 10,       // a string ends a line, where blanks get lost
    PL_UNPRINTED_IGNORE_NULLS = 1 << 11, // of lag and lead
    PL_UNPRINTED_SECRET = 1 << 12,       // that was hidden where the text came in
} pl_unprinted;
enum {
    PL_UNPRINTED_BITS = 13
};

unsigned pl_unprinted_by(const pl_canonical_op *form);

// Whether the rest of the plan says what this argument of a scan does: a table's name stands for its paths and types,
// the operators above name the columns that they use, and the Filter above a file scan repeats what was pushed down.
bool pl_is_scan_detail(pl_op *op, pl_role role);

#endif
