// What a join's type allows, and how its inputs reach it.
#ifndef PL_ANALYSIS_JOINS_H
#define PL_ANALYSIS_JOINS_H

#include "analysis/analysis.h"

// A semi, anti or existence join, which emits no left row twice and no right column. SQL writes it as a subquery.
bool pl_join_only_tests_left(pl_join_type type);

// Whether a broadcast join of this type can build that input.
bool pl_can_broadcast(pl_join_type type, size_t side);

// None when they are not shown in full.
pl_exprs pl_join_keys(pl_op *join, size_t side);

// The input of the join that `op` is or lies under.
static inline size_t pl_side_of(const pl_op *join, const pl_op *op) {
    return pl_op_input(join, 1) && op->index >= pl_op_input(join, 1)->index;
}

// The input whose columns the expression reads; PL_UNKNOWN for both, or if the plan does not show it.
int pl_side_of_columns(pl_analysis *analysis, pl_op *join, const pl_expr *expr);

typedef enum pl_condition_form {
    PL_NO_CONDITION,
    PL_UNSHOWN_CONDITION,
    PL_PYTHON_CONDITION,   // none, but a Python UDF follows, which is where Spark puts one that was the condition
    PL_EQUALITY_CONDITION, // it has a key, which a hint or a scalar subquery keeps Spark from using
    PL_NOT_IN_CONDITION,
    PL_NULL_SAFE_CONDITION, // "a = b OR (a IS NULL AND b IS NULL)", whose equality is the term
    PL_OR_CONDITION,        // each arm has a key
    PL_ARRAY_CONDITION,
    PL_SPATIAL_CONDITION, // whose function is the term
    PL_RANGE_CONDITION,
    PL_OTHER_CONDITION,
} pl_condition_form;

// Why a nested-loop join or a Cartesian product has no keys.
typedef struct pl_join_condition {
    pl_condition_form form;
    const pl_expr *term; // the OR, the IN or the array_contains
    pl_exprs arms;       // of the OR, or the items of the IN
    bool has_other_terms;
} pl_join_condition;

pl_join_condition pl_join_condition_of(pl_analysis *analysis, pl_op *join);

// Whether it has the form into which Spark turns EXCEPT and INTERSECT: an anti or semi join on <=> alone.
bool pl_may_be_set_operation(pl_op *join);

// The shuffle whose output partitioning this input has, even if AQE has since put a broadcast on it. It is the original
// of a reused one. NULL if there is none.
pl_op *pl_input_shuffle(pl_analysis *analysis, pl_op *join, size_t side);

// The same, but only if no other join, aggregate or window reads the shuffle before this one.
pl_op *pl_own_input_shuffle(pl_analysis *analysis, pl_op *join, size_t side);

// Whether the number of partitions of this input is not Spark's to choose, as for buckets, so that the other follows
// it.
bool pl_input_sets_count(pl_analysis *analysis, pl_op *join, size_t side);

// The later join, window or aggregate that needs no shuffle of its own because this operator's output partitioning
// serves it; NULL if there is none.
pl_op *pl_partitioning_user(pl_analysis *analysis, pl_op *op);

#endif
