// What the rules on a query's shape share: what they ask of a run's measurements, and some of their words.
#ifndef PL_RULES_SHAPES_H
#define PL_RULES_SHAPES_H

#include "analysis/aggregation.h"
#include "lint/rule.h"

// Whether the user wrote this aggregation without functions, and not Spark. It takes the lint's `state`.
bool pl_is_users_distinct(pl_lint *lint, const pl_aggregation *steps);

// Whether the rows of `op` are too few to matter: beside the rest of the query, or whatever the data. A run that is
// small all over, as a test is, says nothing of that.
bool pl_is_negligible(pl_lint *lint, pl_op *op);

// Whether `after` was measured to emit less than `share` of the rows of `before`, which were enough to tell.
bool pl_shrinks_below(pl_lint *lint, const pl_op *before, const pl_op *after, double share);

// "22 MiB of orders" where a run measured that, and otherwise "the rows of orders".
const char *pl_show_amount(pl_lint *lint, pl_op *op);

// The bytes that a run measured, or 0.
double pl_measured_bytes(pl_lint *lint, pl_op *op);

// "a", or "(a, b)" for several, of the keys that `op` prints.
const char *pl_show_keys(pl_lint *lint, const pl_op *op, const pl_exprs *keys);

// "window", "join" or "aggregate".
const char *pl_name_step(const pl_op *step);

#endif
