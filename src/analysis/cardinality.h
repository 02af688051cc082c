// How many different values an expression can have, where the query itself bounds that: by a type, a function such as
// month(), or a filter. NULL is not counted.
#ifndef PL_ANALYSIS_CARDINALITY_H
#define PL_ANALYSIS_CARDINALITY_H

#include "analysis/analysis.h"

// For an expression on the rows that `op` emits, or PL_UNKNOWN.
double pl_max_values(pl_analysis *analysis, pl_op *op, const pl_expr *expr);

// Whether the keys are known to have too few values to give each task of a stage its share of the rows.
bool pl_has_few_values(pl_analysis *analysis, pl_op *op, const pl_exprs *keys);

// Whether many rows are likely to share their values: each key has few, or is a date or a table's partition column.
bool pl_are_coarse(pl_analysis *analysis, pl_op *op, const pl_exprs *keys);

#endif
