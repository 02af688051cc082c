// Finds the event logs and plans of a recording.
#ifndef PL_CLI_RECORDED_LOGS_H
#define PL_CLI_RECORDED_LOGS_H

#include "cli/recording.h"

typedef struct pl_recorded_log {
    const char *path;
    bool may_be_foreign; // it appeared in a folder that other applications can use too
} pl_recorded_log;
typedef PL_VEC(pl_recorded_log) pl_recorded_logs;

// A JVM outlives a Python program that does not stop it, so this waits some seconds for logs that are in progress.
pl_recorded_logs pl_find_recorded_logs(const pl_recording *recording);

// Copies a log into the folder of --keep-logs, if it is not there. Returns NULL, or why it could not.
const char *pl_keep_log(const pl_recording *recording, const char *path);

#endif
