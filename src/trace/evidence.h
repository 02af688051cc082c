// What an operator's own arguments say about the step that it came from, wherever in the plan it stands.
#ifndef PL_TRACE_EVIDENCE_H
#define PL_TRACE_EVIDENCE_H

#include "analysis/analysis.h"
#include "trace/trace.h"

typedef struct pl_evidence pl_evidence;

// In place of a node's kind.
enum {
    PL_SERVES_PARENT = PL_NODE_KIND_COUNT, // Spark added the operator for the one above
    PL_OF_NO_NODE,
};

pl_evidence *pl_gather_evidence(pl_analysis *analysis, const pl_trace *trace);

// The kind of logical node that Spark plans as this operator, or one of the two values above.
int pl_node_kind_of(const pl_evidence *evidence, const pl_op *op);

// Whether the step can have become more than one operator of this kind.
bool pl_step_has_several(const pl_step *step, pl_node_kind kind);

// The ids that the operator defines and that steps of its kind define too. Spark renews those on the right of a
// self-join, and then there are none.
pl_numbers pl_known_ids(const pl_evidence *evidence, pl_op *op);

// The rest take and return a flag for each step.

bool *pl_steps_defining(const pl_evidence *evidence, const pl_op *op, const int64_t *ids, size_t count);

// The steps that cannot be ruled out by kind, count and column names. `term` is a part of a filter's condition, or
// NULL.
bool *pl_steps_fitting(pl_evidence *evidence, pl_op *op, const pl_expr *term);

// If some of the steps use every function and column that the operator or `term` does, clears the others.
void pl_keep_best_fitting(pl_evidence *evidence, pl_op *op, const pl_expr *term, bool *steps);

#endif
