// What a comparison keeps of each plan while a log is streamed.
#ifndef PL_COMPARE_KEPT_PLANS_H
#define PL_COMPARE_KEPT_PLANS_H

#include "app/application.h"
#include "base/map.h"
#include "plan/plan.h"

typedef struct pl_kept_plan {
    uint64_t outline; // of its operators' kinds, and of its tables without their digits
    uint64_t tables;  // of those tables alone, in any order
    pl_str text;      // of the first plan like it; empty when there was no room
} pl_kept_plan;

// Start with `pl_kept_plans plans = {arena};`.
typedef struct pl_kept_plans {
    pl_arena *arena;
    pl_map by_query, by_shape;
    size_t bytes;
} pl_kept_plans;

// `plan` has been linted, and was parsed from `text`. This is a loader's `on_plan`, for a pl_kept_plans.
void pl_keep_plan(void *plans, pl_plan *plan, pl_str text);

// NULL for a query that ran no stage, or whose plan could not be read.
const pl_kept_plan *pl_kept_plan_of(const pl_kept_plans *self, const pl_query *query);

// A hash of a path or a name that stays the same when a date or a run's id in it changes.
uint64_t pl_hash_undated(pl_str text);

// The first date, number or id in a path or a name; empty when there is none.
pl_str pl_find_dated_part(pl_str text);

#endif
