// Takes the digest of a query's plan.
#ifndef PL_ANALYSIS_DIGEST_H
#define PL_ANALYSIS_DIGEST_H

#include "analysis/analysis.h"
#include "app/digest.h"

// The result and its texts live in `arena`, and so can outlast the plan.
const pl_digest *pl_take_digest(pl_arena *arena, pl_analysis *analysis);

// A scan's qualified name or path, spelled as a query's target is; empty for any other source.
const char *pl_table_address(pl_arena *arena, pl_op *source);

#endif
