// The columns in which no two rows of an operator agree.
#ifndef PL_ANALYSIS_UNIQUE_H
#define PL_ANALYSIS_UNIQUE_H

#include "analysis/analysis.h"

// True only if the plan proves it, whatever the data: the keys include those of an aggregate below, or a range's id.
bool pl_is_unique_on(pl_analysis *analysis, const pl_op *op, const pl_exprs *keys);

#endif
