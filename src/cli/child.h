// Runs the user's command as if planlint were not there: with the same streams, and with the signals that it is sent.
#ifndef PL_CLI_CHILD_H
#define PL_CLI_CHILD_H

#include <stdbool.h>

typedef struct pl_child_end {
    int status; // as a shell gives it: 128 and the number of a signal that ended it
    int error;  // the errno for which it could not be started, or 0
} pl_child_end;

// From here on, the signals that would end planlint are noted instead, so that it can report and clean up.
void pl_catch_signals(void);
// The last of them since the command ended, or 0.
int pl_caught_signal(void);

// `command` ends with NULL.
pl_child_end pl_run_child(char *const *command);

#endif
