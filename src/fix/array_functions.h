// Aggregates over the elements of an exploded array, as SQL that computes the same within the array's own row.
#ifndef PL_FIX_ARRAY_FUNCTIONS_H
#define PL_FIX_ARRAY_FUNCTIONS_H

#include "analysis/analysis.h"

// Whether a function of arrays can do the work of this item of an aggregate's PL_FUNCTIONS.
bool pl_has_array_form(const pl_expr *function);

// `generate` explodes one array, and only projections and filters lie between it and `aggregate`, which prints
// `function`. Both functions return NULL for what cannot be typed.

// The array, with only the elements that those filters keep.
const char *pl_kept_elements_sql(pl_analysis *analysis, pl_op *generate, pl_op *aggregate);
// The function over those elements, with the same type and the same treatment of NULL.
const char *pl_array_form_sql(pl_analysis *analysis, pl_op *generate, pl_op *aggregate, const char *elements,
                              const pl_expr *function);

// Whether an expression that `op` prints is computed from a column that `generate` adds, or may be.
bool pl_reads_generated(pl_analysis *analysis, pl_op *generate, const pl_op *op, const pl_expr *expr);

#endif
