// The one way from bytes to a checked input, for the command line, the language server and the paste page alike.
#ifndef PL_LOAD_LOAD_H
#define PL_LOAD_LOAD_H

#include "lint/lines.h"
#include "load/checked.h"
#include "load/reader.h"

// Event logs, compressed files and archives need other libraries, so a front end that reads them names pl_event_logs.
typedef struct pl_log_loader pl_log_loader;
extern const pl_log_loader pl_event_logs;

typedef struct pl_load_options {
    const pl_settings *settings;
    const pl_log_loader *logs;   // may be NULL
    const char *log_refusal;     // what to say to an event log; NULL to read it
    const char *plan_refusal;    // likewise for anything else
    const pl_line_reader *lines; // of the user's program; may be NULL
    bool lists_servers;          // or else a History Server's own address is an error
    bool lints;
    bool leaves_lines; // for the caller to settle, together with those of other inputs
    pl_plans_kept keeps_plans;
    bool
        is_optional; // a folder walk found it, so holding neither a plan nor a log is no error, unless its name says so

    // Gets each plan file and log of an archive, named "ARCHIVE/MEMBER", and gone after the call. NULL refuses
    // archives.
    void (*on_member)(void *context, pl_checked *member);
    void *context;
    bool keeps_members; // they then last as long as the archive's arena

    // Gets each plan of an event log once it has been linted. Neither the plan nor its text outlasts the call.
    void (*on_plan)(void *context, pl_plan *plan, pl_str text);
    void *plan_context;

    // Gets each part of a long text but the last, which comes as any input's or member's result does. A part is gone
    // after the call. NULL has a text read whole.
    void (*on_part)(void *context, pl_checked *part);
    void *part_context;
} pl_load_options;

// Never fails: the result has the input's errors. An optional input that is not for planlint has no document and none,
// and neither has an archive that could be read.
pl_checked *pl_load(pl_arena *arena, const char *path, pl_reader *reader, const pl_load_options *options);

// An input of which there is only an error.
pl_checked *pl_unreadable(pl_arena *arena, const char *path, const pl_settings *settings, const char *error);

// Whether a file that starts like this can be a part of an event log. Only with pl_event_logs.
bool pl_starts_event_log(pl_str head);

#endif
