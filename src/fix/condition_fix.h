// A rewrite as a fix: where to type it, in which names, and what it assumes.
#ifndef PL_FIX_CONDITION_FIX_H
#define PL_FIX_CONDITION_FIX_H

#include "fix/fix.h"
#include "fix/rewrite.h"

// For terms of one filter that have a rewrite; `condition` is the first of them.
pl_fix pl_fix_condition(pl_analysis *analysis, pl_op *scan, const pl_condition *condition, const pl_exprs *terms);

// .where("sql")
const char *pl_where_call(pl_arena *arena, const char *sql);
// An edit that filters a table as it is read, where its columns have their own names.
pl_fix_edit pl_filter_after_read(pl_analysis *analysis, pl_op *scan, const char *sql);

#endif
