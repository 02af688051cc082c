// The one way from bytes to a checked input, for the command line, the language server and the paste page alike.
#ifndef PL_LOAD_LOAD_H
#define PL_LOAD_LOAD_H

#include "load/checked.h"
#include "load/reader.h"

typedef struct pl_load_options pl_load_options;

// Event logs need JSON and codec libraries, so a front end that reads them says so by naming pl_event_logs.
typedef struct pl_log_loader {
    bool (*recognizes)(pl_str head);
    void (*load)(pl_checked *checked, const pl_load_options *options, pl_reader *reader, pl_buf *head);
} pl_log_loader;

extern const pl_log_loader pl_event_logs;

struct pl_load_options {
    const pl_settings *settings;
    const pl_log_loader *logs; // may be NULL
    const char *log_refusal;   // what to say to an event log; NULL to read it
    const char *plan_refusal;  // likewise for anything else
    bool lints;
    bool keeps_plans; // of an event log, for a format that draws them
    bool is_optional; // a folder walk found it, so holding neither a plan nor a log is no error
};

// Never fails: the result has the input's errors. An optional input that is not for planlint has no document and none.
pl_checked *pl_load(pl_arena *arena, const char *path, pl_reader *reader, const pl_load_options *options);

#endif
