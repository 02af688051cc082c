// Turns a condition on a wrapped column into SQL that tests the bare column and keeps the same rows.
#ifndef PL_FIX_REWRITE_H
#define PL_FIX_REWRITE_H

#include "analysis/condition.h"
#include "fix/sql.h"

typedef struct pl_rewrite {
    const char *sql;        // NULL when there is none
    const char *assumption; // about the data; when there is one, `sql` keeps the same rows only if it holds
    bool matches_prefix;    // it uses LIKE
    bool tests_timestamp;
} pl_rewrite;

// For terms that are joined by AND. There is a rewrite only if each has one.
pl_rewrite pl_rewrite_terms(pl_op *scan, const pl_expr *const *terms, size_t count);

#endif
