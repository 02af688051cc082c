// Subqueries, which the modes print in different places.
#ifndef PL_PLAN_SUBQUERY_H
#define PL_PLAN_SUBQUERY_H

#include "plan/plan.h"
#include "plan/volatile.h"

typedef struct pl_subquery {
    pl_str hosting;  // the text that names it; empty for a tree that is no subquery's
    uint64_t key;    // as pl_subquery_key gives it
    bool is_pruning; // of partitions, by a copy of one side of a join
} pl_subquery;

bool pl_is_subquery_root(const pl_op *op);
pl_subquery pl_subquery_at(const pl_op *root);

// What is equal wherever one subquery is named. 0 for any other volatile, and when ids are scrubbed.
uint64_t pl_subquery_key(const pl_volatile *part);

#endif
