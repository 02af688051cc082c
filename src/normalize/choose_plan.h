// Prints an adaptive query again with only one of its two plans.
#ifndef PL_NORMALIZE_CHOOSE_PLAN_H
#define PL_NORMALIZE_CHOOSE_PLAN_H

#include "base/buf.h"
#include "plan/plan.h"

// Adds `text`, from which `document` was parsed, with each adaptive plan reduced to the chosen one. The initial plan
// comes out alike whether or not the query has run. A plan that is damaged is added as it is.
void pl_choose_plan(pl_buf *out, const pl_document *document, pl_str text, bool is_initial);

#endif
