// What the message of an error or of a lost executor means.
#ifndef PL_APP_ERRORS_H
#define PL_APP_ERRORS_H

#include "base/str.h"

typedef enum pl_error_kind {
    PL_OTHER_ERROR,
    PL_KILLED,            // by SIGKILL, most often for its memory
    PL_OVER_MEMORY_LIMIT, // the cluster manager says so
    PL_OUT_OF_HEAP,
    PL_OUT_OF_GPU_MEMORY,
    PL_NO_HEARTBEAT,
    PL_PREEMPTED,
    PL_RESULT_TOO_LARGE,
    PL_BROADCAST_FAILED,
    PL_DISK_FULL,
    PL_FILES_CHANGED,
    PL_TARGET_EXISTS,
    PL_PYTHON_CRASHED,
} pl_error_kind;

pl_error_kind pl_classify_exception(const char *message);
pl_error_kind pl_classify_loss(const char *reason);

// AQE and `take` cancel jobs that they no longer need, and so do people.
bool pl_is_cancellation(const char *message);

// "ValueError" of "ValueError: bad row".
pl_str pl_exception_type(const char *message);
// "DIVIDE_BY_ZERO" of "SparkArithmeticException: [DIVIDE_BY_ZERO] ..."; empty when it has none.
pl_str pl_error_condition(const char *message);

#endif
