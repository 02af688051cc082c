// Words for the queries and measurements of an event log.
#ifndef PL_RENDER_LOG_TEXT_H
#define PL_RENDER_LOG_TEXT_H

#include "render/reporter.h"

// "nightly load, writes /warehouse/out"; empty when the log says nothing.
const char *pl_describe_query(pl_arena *arena, const pl_query *query);
// "query 2 (32.4 s of task time, 20.1 s of CPU), writes /warehouse/out"
const char *pl_query_heading(pl_arena *arena, const pl_query *query);
// The same for what a finding stands under: its stream, its query or the application.
const char *pl_finding_heading(pl_arena *arena, const pl_app *app, const pl_finding *finding);

// "query 2: ", for a line that stands by itself; empty for a finding about the whole run.
const char *pl_query_prefix(pl_arena *arena, const pl_finding *finding);

// "failed", "cancelled" or "unfinished"; NULL for what succeeded.
const char *pl_name_setback(pl_outcome outcome, const char *error);

// "64 tasks", or of a stage that did not succeed "3 of 64 tasks done, 4 attempts failed, 2 running".
const char *pl_describe_tasks(pl_arena *arena, const pl_stage *stage);

// "5,400 rows, 1.5 MiB, stage 3"; empty for an operator that was not measured.
const char *pl_describe_measured(pl_arena *arena, const pl_op *op);

#endif
