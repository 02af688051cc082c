// Words for the queries and measurements of an event log.
#ifndef PL_RENDER_LOG_TEXT_H
#define PL_RENDER_LOG_TEXT_H

#include "render/reporter.h"

// "query 2 (32.4 s of task time), writes /warehouse/out"
const char *pl_query_heading(pl_arena *arena, const pl_query *query);
const char *pl_application_heading(pl_arena *arena, const pl_app *app);

// "query 2: ", for a line that stands by itself; empty for a finding about the whole run.
const char *pl_query_prefix(pl_arena *arena, const pl_finding *finding);

// "5,400 rows, 1.5 MiB, stage 3"; empty for an operator that was not measured.
const char *pl_describe_measured(pl_arena *arena, const pl_op *op);

#endif
