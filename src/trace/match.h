// Which step of a trace an operator came from.
//
// An operator starts with every step that its arguments do not rule out. Spark's optimizer keeps most operators in the
// order of their steps, and on their side of each join and union, which rules out more. It is matched only if all the
// steps that remain are at one place in the program.
#ifndef PL_TRACE_MATCH_H
#define PL_TRACE_MATCH_H

#include "analysis/analysis.h"
#include "trace/trace.h"

typedef struct pl_matches pl_matches;
typedef PL_VEC(const pl_step *) pl_steps;

pl_matches *pl_match_plan(pl_analysis *analysis, const pl_trace *trace);

// None when it is not certain, and several where Spark has put the UDFs or windows of several calls into one operator.
// `term` is the part of a filter's condition to look for, or NULL for all of it.
pl_steps pl_steps_of(pl_matches *matches, pl_op *op, const pl_expr *term);

// For each step, whether an operator that keeps its place in the order may have come from it.
const bool *pl_live_steps(const pl_matches *matches);

// Whether nothing but projections, filters and shuffles lie between the operator and one that the action added.
bool pl_feeds_action(const pl_matches *matches, const pl_op *op);

#endif
