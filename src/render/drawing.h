// What the formats that draw a plan say about its operators and edges.
#ifndef PL_RENDER_DRAWING_H
#define PL_RENDER_DRAWING_H

#include "lint/rule.h"

// From an operator's address to its pl_findings, the worst first.
pl_map pl_findings_by_operator(const pl_results *results);

// "initial plan", "subquery", "cached" or "logical" for the root of one of these; else NULL.
const char *pl_link_name(const pl_op *op);

// What it does or, for an operator that planlint does not know, its name.
const char *pl_plain_words(pl_op *op);

// The same join in the other plan of an adaptive query, if that runs it in another way; else NULL.
pl_op *pl_changed_join(pl_analysis *analysis, const pl_op *op);

// Why AQE ran this join in another way than was planned; NULL if it did not, or the plan does not say.
const char *pl_explain_join_change(pl_analysis *analysis, pl_op *join);

// By operator index, the exchange or subquery whose work it reuses; NULL for most.
const pl_op **pl_find_originals(const pl_plan *plan);

// What leaves an operator.
typedef struct pl_flow {
    double rows, bytes; // or PL_UNKNOWN
    const char *label;  // NULL where it would only repeat the edge before
} pl_flow;

pl_flow pl_flow_of(pl_analysis *analysis, pl_op *op);

#endif
