// What encloses an operator, and what comes after it.
#ifndef PL_ANALYSIS_PLACE_H
#define PL_ANALYSIS_PLACE_H

#include "analysis/analysis.h"

// Each is the operator itself or the nearest such above it, or NULL.
typedef struct pl_place {
    pl_op *adaptive;
    pl_op *cache;
    pl_op *exchange;
} pl_place;

const pl_place *pl_place_of(pl_analysis *analysis, const pl_op *op);

// Whether AQE may still change the plan around it, and so also reuse exchanges that are printed twice.
bool pl_may_be_replanned(pl_analysis *analysis, const pl_op *op);

typedef bool (*pl_op_test)(pl_analysis *analysis, pl_op *op);

// `start`, which may be NULL, or else the first of its consumers to pass the test; NULL if none does. Each operator is
// tested once, however many searches pass it.
pl_op *pl_find_upward(pl_analysis *analysis, pl_op *start, pl_op_test test);
// The first to pass after `start` and before the next exchange, or before `end` if that comes sooner and is not NULL.
pl_op *pl_find_between(pl_analysis *analysis, const pl_op *start, const pl_op *end, pl_op_test test);

#endif
