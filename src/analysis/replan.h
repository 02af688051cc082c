// Pairs the joins of an adaptive plan's Initial Plan with those that ran.
#ifndef PL_ANALYSIS_REPLAN_H
#define PL_ANALYSIS_REPLAN_H

#include "analysis/analysis.h"

// The same join in the other plan, from either side. NULL if there is none, or more than one candidate.
pl_op *pl_counterpart_of(pl_analysis *analysis, const pl_op *join);

// Whether it ran as a hash join because AQE replaced a shuffle join of another kind.
bool pl_was_replanned(pl_analysis *analysis, const pl_op *join);

// By operator index, whether it is a join of an Initial Plan that is certainly gone from the plan that ran.
const bool *pl_find_removed_joins(pl_analysis *analysis);

#endif
