// The canonical form of operators and expressions: what they say, whichever run and explain mode printed them.
//
// An operator's form is its arguments by role, and an argument's form is its text without the volatile parts. The text
// counts, and not only its syntax tree, so that nothing is lost where a string misleads the grammar. The tree serves to
// put the terms of AND, OR and IN in no order.
#ifndef PL_PLAN_CANONICAL_H
#define PL_PLAN_CANONICAL_H

#include "base/map.h"
#include "plan/argument_text.h"
#include "plan/volatile.h"

typedef struct pl_canonical_op {
    struct pl_canonical *canonical;
    pl_op *op;
    pl_argument_list arguments;
    pl_volatiles volatiles;
    bool shows_all_columns; // each column that it emits is printed where it is made
    bool is_one_clean_line; // no value holds a line break or a control character
} pl_canonical_op;

// The forms of one plan's operators, each made when it is first asked for.
typedef struct pl_canonical {
    pl_plan *plan;
    pl_masks masks;
    pl_canonical_op *ops;
    pl_map verdicts; // see lookalikes.c
    bool has_lookalikes;
    pl_flag hides_strings;
    pl_buf scratch, respelled;
} pl_canonical;

// `masks` may be NULL.
pl_canonical *pl_canonical_of(pl_plan *plan, const pl_masks *masks);
const pl_canonical_op *pl_canonical_op_of(pl_canonical *canonical, const pl_op *op);

// Whether its arguments or its inputs are missing from the text.
static inline bool pl_op_lacks_text(const pl_op *op) {
    bool has_arguments = op->plan->mode == PL_MODE_FORMATTED ? op->detail && !op->detail->unusable : !op->cut;
    return !has_arguments || op->lacks_inputs || pl_op_is(op, PL_OP_GAP);
}

// A leaf's filters use the columns of its output, and the output of any other operator uses its other arguments.
static inline bool pl_is_read_first(const pl_op *op, const pl_argument *argument) {
    return (argument->role == PL_OUTPUT) == !op->inputs.count;
}

// The volatiles and lookalikes of `text`, which holds the plan and may hold its logical sections.
pl_volatiles pl_all_volatiles(pl_plan *plan, pl_str text);

// The text up to a volatile. It lasts until the next piece of the same plan is read.
typedef struct pl_piece {
    pl_str text;
    const pl_volatile *end; // NULL for the last piece
    bool is_bigint;         // the id ends in L
    bool has_comma;         // after the id; the modes differ in whether a space follows it
} pl_piece;

typedef struct pl_hasher {
    const pl_canonical_op *form; // NULL within one plan, where ids may count
    // For a caller that knows more of a column than its name; NULL for pl_hash_piece.
    uint64_t (*add_piece)(struct pl_hasher *self, uint64_t hash, pl_piece piece);
} pl_hasher;

uint64_t pl_hash_piece(uint64_t hash, pl_piece piece);

// These take a part of the operator's text. pl_hash_expr gives one hash whatever the order of its terms.
uint64_t pl_hash_text(pl_hasher *hasher, pl_str span);
uint64_t pl_hash_expr(pl_hasher *hasher, const pl_expr *expr);

// The same where ids count, which tells expressions apart within one plan.
static inline uint64_t pl_expr_hash(const pl_expr *expr) {
    return pl_hash_expr(&(pl_hasher){0}, expr);
}

// The hash of its first volatile of that kind, or 0.
uint64_t pl_hash_of_first(const pl_canonical_op *form, pl_volatile_kind kind);

// Adds the terms of "(a AND b)", or of whichever operator is named, unless that may be the text of one string.
void pl_canonical_terms(pl_arena *arena, const pl_expr *expr, const char *operator_name, pl_exprs *terms);

// `span` for a message: without ids, and with one stand-in for all drawn seeds and the like.
pl_str pl_canonical_text(const pl_canonical_op *form, pl_str span);

#endif
