// Words and identities for the stages and queries of an event log, for the rules that report on them.
#ifndef PL_LINT_RUNTIME_H
#define PL_LINT_RUNTIME_H

#include "lint/rule.h"

// Identities that stay the same each time that the work is done. `stage` or `op` may be NULL.
const char *pl_identify_work(pl_lint *lint, const pl_stage *stage, pl_op *op);
const char *pl_identify_query(pl_lint *lint, const pl_query *query);

// "SortMergeJoin LeftOuter (12), stage 6", or without an operator "stage 6 (count at job.py:12)".
const char *pl_name_stage(pl_arena *arena, const pl_stage *stage, pl_op *op);
// The same for the middle of a sentence, with the comma that it may need.
const char *pl_name_stage_inline(pl_arena *arena, const pl_stage *stage, pl_op *op);
// "queries 3, 4 and 7", or of many "queries 3, 4, 7 and 20 more".
const char *pl_name_queries(pl_arena *arena, const pl_queries *queries);
// The table that it was read from, or else the start of its name.
const char *pl_name_cache(pl_arena *arena, const pl_cache *cache);

// "the stage is 68% of the query", or "of the application" outside SQL.
const char *pl_stage_share(const pl_lint *lint, const pl_stage *stage);
// "12.0 s of task time (7.5 s of CPU)"
const char *pl_describe_time(pl_arena *arena, const pl_metrics *total);
// "at 2024-01-31T23:59:59Z, 3.2 min into the application"
const char *pl_describe_instant(const pl_lint *lint, int64_t instant);

// Makes all of that time the finding's impact.
void pl_charge(pl_finding *finding, const pl_metrics *total);
// A second for each of the stage's task slots: the floor for a cost that all of them bear at once.
double pl_floor_for_all_slots(const pl_stage *stage);

// The set of the queries that the earlier findings cover, by address.
pl_map pl_covered_queries(const pl_lint *lint);

#endif
