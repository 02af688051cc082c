// How many different values an expression can have, where the query itself bounds that: by a type, a function such as
// month(), or a filter. NULL is not counted.
#ifndef PL_ANALYSIS_CARDINALITY_H
#define PL_ANALYSIS_CARDINALITY_H

#include "analysis/analysis.h"

// For an expression on the rows that `op` emits, or PL_UNKNOWN.
double pl_max_values(pl_analysis *analysis, pl_op *op, const pl_expr *expr);

// The same for the combinations of several.
double pl_max_combinations(pl_analysis *analysis, pl_op *op, const pl_exprs *keys);

// Whether the keys are known to have too few values to give each task of a stage its share of the rows.
bool pl_has_few_values(pl_analysis *analysis, pl_op *op, const pl_exprs *keys);

#endif
