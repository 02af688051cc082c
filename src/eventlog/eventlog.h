// Reads a Spark event log as a stream: the caller feeds it the bytes of each file, in pieces of any size.
#ifndef PL_EVENTLOG_EVENTLOG_H
#define PL_EVENTLOG_EVENTLOG_H

#include "app/application.h"

typedef struct pl_eventlog pl_eventlog;

// A query that has ended, or that the end of the log cut off. All but `execution` is gone after the callback.
typedef struct pl_logged_query {
    pl_arena *arena;
    pl_query *query;
    pl_str plan_text;          // its last plan, as `explain` prints it, with its secrets masked
    pl_str unmasked_text;      // the same before that, if it had any; never for output
    struct pl_info_node *info; // the same plan with its metrics; NULL when the log has none
} pl_logged_query;

typedef void pl_query_callback(void *context, const pl_logged_query *logged);

typedef struct pl_eventlog_result {
    const pl_app *app;   // what was read before any error; NULL when that is nothing
    const char *error;   // why the reading stopped, or NULL
    size_t error_line;   // from 1, or 0 when the error is not about a line
    const char *missing; // what the log lacks, or NULL when it is whole
} pl_eventlog_result;

// Fills in `app`, which is new. Its parts and the messages live in `arena`. `on_query` may be NULL.
pl_eventlog *pl_eventlog_open(pl_arena *arena, pl_app *app, pl_query_callback *on_query, void *context);
// Before the first bytes: events do not keep to a line each, as when they were pretty-printed.
void pl_eventlog_expect_spread_events(pl_eventlog *log);
// Before the close: the log went on in a part that is not at hand.
void pl_eventlog_expect_later_part(pl_eventlog *log);
// Hands over the plan that each query started with, and not what AQE made of it from the sizes that it met.
void pl_eventlog_keep_first_plans(pl_eventlog *log);
// Both return false once there is no use in reading on.
bool pl_eventlog_feed(pl_eventlog *log, pl_str bytes);
bool pl_eventlog_end_file(pl_eventlog *log);
// Ends the last file and frees all that is not in the arena.
pl_eventlog_result pl_eventlog_close(pl_eventlog *log);

typedef struct pl_log_parts {
    PL_VEC(const char *) names; // in the order to read them
    const char *missing;        // the gap in their numbers, or NULL
} pl_log_parts;

// Whether the file is named like a part of a rolled log: Spark's `events_<n>_<app>`, or Databricks' `eventlog-<time>`.
bool pl_is_log_part(const char *path);
// Whether it is one of Databricks' parts that a later one follows.
bool pl_is_closed_part(const char *path);
// Puts a folder's parts in order; the result is empty unless they belong to one log.
pl_log_parts pl_eventlog_parts(pl_arena *arena, const char *const *names, size_t count);

#endif
