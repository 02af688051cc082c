// Where an operator's columns come from.
#ifndef PL_ANALYSIS_LINEAGE_H
#define PL_ANALYSIS_LINEAGE_H

#include "analysis/analysis.h"

typedef struct pl_definition {
    pl_op *op;             // that makes the column; NULL when unknown
    const pl_expr *column; // as that operator prints it
    const pl_expr *value;  // the expression or UDF call that it is computed by; NULL for a source's column
} pl_definition;

// The operator at or below `op` that gives the column its id.
pl_definition pl_definition_of(pl_analysis *analysis, const pl_op *op, const pl_expr *column);
// The same, followed down through plain aliases, reused exchanges and caches.
pl_definition pl_trace_column(pl_analysis *analysis, const pl_op *op, const pl_expr *column);

// The type of an expression that `op` prints. That of a literal is unknown, and so is the precision of a decimal that
// is computed.
const pl_data_type *pl_type_of(pl_analysis *analysis, const pl_op *op, const pl_expr *expr);

// The columns that it emits, from the nearest operator that prints them; NULL when unknown.
const pl_expr *pl_output_of(pl_op *op);

#endif
