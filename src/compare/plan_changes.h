// Whether the plan of a query changed between two runs, beyond its dates and literals.
#ifndef PL_COMPARE_PLAN_CHANGES_H
#define PL_COMPARE_PLAN_CHANGES_H

#include "compare/work.h"

typedef PL_VEC(const char *) pl_plan_changes;

// As `planlint diff` words them, the most important first; none when the plan is the same.
pl_plan_changes pl_find_plan_changes(pl_arena *arena, const pl_run_part *old, const pl_run_part *new);

#endif
