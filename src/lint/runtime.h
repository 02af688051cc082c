// What the rules for event logs can call, besides what any rule can.
#ifndef PL_LINT_RUNTIME_H
#define PL_LINT_RUNTIME_H

#include "app/application.h"
#include "lint/rule.h"

// An identity that is the same for an operator, or else a stage, each time that its query or job runs. Either may be
// NULL.
const char *pl_identify_work(pl_lint *lint, const pl_stage *stage, pl_op *op);

// For pl_lint's `stage_ops`.
pl_map pl_group_by_stage(pl_arena *arena, const pl_plan *plan);

// The operators that ran in the stage, in printed order; none when it has no plan.
const pl_ops *pl_stage_ops(const pl_lint *lint, const pl_stage *stage);
// The one that the stage exists for: what consumes its shuffle, or else its heaviest kind of work. May be NULL.
pl_op *pl_stage_subject(const pl_lint *lint, const pl_stage *stage);
// A shuffle that the stage reads, the largest first; may be NULL.
pl_op *pl_stage_shuffle(const pl_lint *lint, const pl_stage *stage);

// "SortMergeJoin LeftOuter (12), stage 6", or without an operator "stage 6 (count at job.py:12)".
const char *pl_name_stage(pl_arena *arena, const pl_stage *stage, pl_op *op);
// The same for the middle of a sentence, with the comma that it may need.
const char *pl_name_stage_inline(pl_arena *arena, const pl_stage *stage, pl_op *op);

// The table that it was read from, or else the start of its name.
const char *pl_name_cache(pl_arena *arena, const pl_cache *cache);

// "the stage is 68% of the query", or "of the run" outside SQL.
const char *pl_stage_share(const pl_lint *lint, const pl_stage *stage);

// A second for each of the stage's cores: the floor for a cost that all of them bear at once.
double pl_floor_for_all_cores(const pl_stage *stage);

// The rows that it is known to have emitted in this run, or PL_UNKNOWN.
double pl_measured_rows(const pl_lint *lint, const pl_op *op);

// What to type so that the stage runs as about `count` tasks.
const char *pl_advise_task_count(const pl_lint *lint, const pl_stage *stage, double count);

// The setting that sizes the heap that tasks run in, and its value in bytes.
const char *pl_heap_setting(const pl_app *app);
double pl_heap_bytes(const pl_app *app);
double pl_executor_cores(const pl_app *app);
bool pl_app_is_local(const pl_app *app);

// A size as a setting spells it, rounded down: "512m", "4g".
const char *pl_size_setting(pl_arena *arena, double bytes);

#endif
