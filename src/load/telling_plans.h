// Keeps those of a log's plans that a reader will ask for, in memory that does not grow with the log: the plans with
// findings, those of the slowest queries, and each stream's slowest and last.
#ifndef PL_LOAD_TELLING_PLANS_H
#define PL_LOAD_TELLING_PLANS_H

#include "lint/linter.h"

enum {
    PL_SLOWEST_PLANS = 100
};

typedef PL_VEC(struct pl_saved_plan *) pl_saved_plans;

// Set `linter`, and zero the rest.
typedef struct pl_telling_plans {
    const pl_linter *linter;
    pl_saved_plans saved, spare;
    size_t survivors; // of the last sweep
} pl_telling_plans;

// Takes a plan that has just been linted. It and its text may be in scratch memory.
void pl_save_plan(pl_telling_plans *self, const pl_plan *plan, pl_str text);

// Once the linter has finished: parses the chosen plans again, and points the findings at their operators.
pl_document *pl_restore_plans(pl_telling_plans *self);

#endif
