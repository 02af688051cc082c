// Places in the user's program.
#ifndef PL_APP_CALL_H
#define PL_APP_CALL_H

#include "base/str.h"

// Its texts are never NULL. Within one input, calls with the same place and the same callers are one object.
typedef struct pl_call {
    const char *file, *function;
    const char *method;  // "repartition"; empty for a caller
    const char *comment; // what follows "# planlint:" on its line
    size_t line, column; // of the method's name, from 1; the column is 0 when unknown
    bool is_recorded;    // by the recorder, and not taken from one of Spark's call sites
    uint32_t checksum;   // of a recorded call's line: see pl_line_checksum
    const struct pl_call *caller;
} pl_call;

// What started a query or a job. It is zeroed when that is not known.
typedef struct pl_action {
    const pl_call *call;
    const char *test;   // the pytest test that was running, or NULL
    uint32_t test_case; // a hash of its name and its parameters
    bool is_tests_own;  // the call stands in a test, and not in the code under test
    bool is_read;       // it is a read that lists files or infers a schema
} pl_action;

#endif
