// Which operators of a measured plan ran in which stage. `analysis` is NULL for a stage without a plan.
#ifndef PL_ANALYSIS_STAGES_H
#define PL_ANALYSIS_STAGES_H

#include "analysis/analysis.h"
#include "app/application.h"

// The operators that ran in the stage, in printed order.
const pl_ops *pl_stage_ops(pl_analysis *analysis, const pl_stage *stage);
// The first of them of that kind, or NULL.
pl_op *pl_stage_find(pl_analysis *analysis, const pl_stage *stage, pl_kind kind);
// The one that the stage exists for: what consumes its shuffle, or else its heaviest kind of work. May be NULL.
pl_op *pl_stage_subject(pl_analysis *analysis, const pl_stage *stage);
// The largest shuffle that the stage reads; may be NULL.
pl_op *pl_stage_shuffle(pl_analysis *analysis, const pl_stage *stage);

// The rows that it is known to have emitted in this run, or PL_UNKNOWN.
double pl_measured_rows(pl_analysis *analysis, const pl_op *op);

#endif
