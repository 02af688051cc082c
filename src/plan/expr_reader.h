// What the expression lexer, its grammar and their driver share.
#ifndef PL_PLAN_EXPR_READER_H
#define PL_PLAN_EXPR_READER_H

#include "plan/expr.h"

typedef struct pl_expr_reader {
    pl_arena *arena;
    const char *cursor, *limit;
    int first_token; // chooses what the grammar reads
    int previous;    // the last token
    bool wants_operand;
    bool too_deep;
    bool has_ids; // without them, a column looks like a literal
    int depth;
    unsigned opened;   // the kind of bracket that the token in hand opens
    uint64_t brackets; // the kinds of those that are open, the innermost in the lowest bits; far ones are forgotten
    pl_expr *result;
} pl_expr_reader;

int pl_expr_lex(pl_expr **value, pl_str *span, pl_expr_reader *reader);

// Either child may be NULL.
pl_expr *pl_expr_new(pl_expr_reader *reader, pl_expr_kind kind, pl_str text, pl_str name, pl_expr *first,
                     pl_expr *second);
pl_expr *pl_expr_append(pl_expr_reader *reader, pl_expr *parent, pl_expr *child);
// Turns a list of arguments into a call, or into the cast that is its only item.
pl_expr *pl_expr_call(pl_expr *arguments, pl_str text, pl_str name);
// NOT or a sign before an operand. Before a literal it is part of that, as Spark would have folded it.
pl_expr *pl_expr_prefix(pl_expr_reader *reader, pl_expr_kind kind, pl_str text, pl_str name, pl_expr *operand);
// Gives `expr` the id of `tag`.
pl_expr *pl_expr_tag(pl_expr *expr, const pl_expr *tag);

#endif
