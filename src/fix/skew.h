// Why a stage's tasks are uneven, as far as its plan tells, and what would even them out.
#ifndef PL_FIX_SKEW_H
#define PL_FIX_SKEW_H

#include "analysis/analysis.h"
#include "fix/failures.h"

// `analysis` is NULL outside SQL.
pl_remedy pl_remedy_for_skew(pl_arena *arena, const pl_app *app, pl_analysis *analysis, const pl_stage *stage);

#endif
