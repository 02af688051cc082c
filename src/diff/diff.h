// Compares plans by what they mean.
#ifndef PL_DIFF_DIFF_H
#define PL_DIFF_DIFF_H

#include "plan/plan.h"
#include "plan/volatile.h"

// Which plans of an adaptive query count.
typedef enum pl_stage_choice {
    PL_BOTH_PLANS,
    PL_INITIAL_PLAN,
    PL_FINAL_PLAN
} pl_stage_choice;

// The most important first.
typedef enum pl_topic {
    PL_TOPIC_PLAN, // a plan is new, gone, damaged or adaptive on one side only
    PL_TOPIC_JOIN,
    PL_TOPIC_PRUNING,
    PL_TOPIC_SHUFFLE,
    PL_TOPIC_SOURCE,
    PL_TOPIC_PUSHDOWN,
    PL_TOPIC_OPERATOR,
    PL_TOPIC_FILTER,
    PL_TOPIC_ARGUMENTS,
    PL_TOPIC_COLUMNS,
} pl_topic;

typedef struct pl_change {
    pl_topic topic;
    const char *message;    // holds the user's names as they are: escape it for output
    const pl_op *old, *new; // either is NULL where that plan has no such operator
    pl_stage_choice seen_in;
    size_t occurrences; // that have this change
    bool is_folded;     // it follows from others, at least one of which is not folded
    int shuffles;       // that a join gained or lost with it
    size_t order;       // of discovery
} pl_change;
typedef PL_VEC(pl_change *) pl_changes;

// Something that could not be compared.
typedef struct pl_gap {
    const char *reason;
    bool is_damage; // an input is at fault
} pl_gap;

typedef struct pl_plan_diff {
    pl_plan *old, *new; // either is NULL for a plan that only one text has
    pl_changes changes; // none exactly when the plans mean the same; sorted
    PL_VEC(pl_gap) gaps;
} pl_plan_diff;
typedef PL_VEC(pl_plan_diff) pl_plan_diffs;

typedef struct pl_diff_input {
    const pl_document *document; // with at least one plan
    pl_str text;
    pl_masks masks;
} pl_diff_input;

// One entry for each plan of `new` in order, then one for each that is gone. The documents live in `arena`.
pl_plan_diffs pl_diff(pl_arena *arena, const pl_diff_input *old, const pl_diff_input *new, pl_stage_choice choice);

const char *pl_topic_name(pl_topic topic);

#endif
