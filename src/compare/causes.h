// Why the same work took longer in one run than in another.
#ifndef PL_COMPARE_CAUSES_H
#define PL_COMPARE_CAUSES_H

#include "compare/plan_changes.h"

typedef enum pl_cause_kind {
    PL_BY_FAILURES,
    PL_BY_PLAN,
    PL_BY_INPUT,
    PL_BY_SKEW,
    PL_BY_SPILL,
    PL_BY_GC,
    PL_BY_RESOURCES,
    PL_BY_DRIVER,
} pl_cause_kind;

typedef struct pl_cause {
    pl_cause_kind kind;
    const char *text; // with its numbers, from old to new
    bool is_evidence; // it rests on counts, which chance does not change as it does times
} pl_cause;
typedef PL_VEC(pl_cause) pl_causes;

// Those that moved the time in the direction that it took.
pl_causes pl_find_causes(pl_arena *arena, const pl_run_part *old, const pl_run_part *new, pl_plan_changes changes);

const char *pl_cause_name(pl_cause_kind kind);

#endif
