// How to give a join that Spark runs as a nested loop an equality to match on.
#ifndef PL_FIX_JOIN_CONDITION_H
#define PL_FIX_JOIN_CONDITION_H

#include "analysis/joins.h"
#include "fix/fix.h"

pl_fix pl_join_condition_fix(pl_analysis *analysis, pl_op *join, const pl_join_condition *condition);

// A part of the join's condition, with the table before each column where the two sides can be told apart so.
const char *pl_show_join_term(pl_analysis *analysis, pl_op *join, const pl_expr *term);

#endif
