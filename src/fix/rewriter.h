// What the rewrites of dates, numbers and strings share. Each returns SQL, or NULL when it does not apply.
#ifndef PL_FIX_REWRITER_H
#define PL_FIX_REWRITER_H

#include "fix/rewrite.h"

typedef struct pl_rewriter {
    pl_arena *arena;
    pl_op *scan;
    bool is_negated; // under NOT, false and NULL are no longer the same
    pl_rewrite result;
} pl_rewriter;

// "subject op value", for one literal. The operator is =, <, <=, > or >=.
typedef struct pl_test {
    const pl_expr *subject;
    const char *op;
    pl_str value;
} pl_test;

const char *pl_rewrite_date_test(pl_rewriter *rewriter, pl_test test);
const char *pl_rewrite_number_test(pl_rewriter *rewriter, pl_test test);

// A test of coalesce(name, constant), given the same test of the bare column and whether the constant passes it.
const char *pl_rewrite_null_case(const pl_rewriter *rewriter, const char *name, const char *bare, bool null_passes);

// Adds to what must hold of the data.
void pl_rewriter_assume(pl_rewriter *rewriter, const char *assumption);

// Empty when unknown, or when `column` is not a bare one.
pl_str pl_rewriter_type(const pl_rewriter *rewriter, const pl_expr *column);
bool pl_is_integer_type(pl_str type);
bool pl_is_string_type(pl_str type);

#endif
