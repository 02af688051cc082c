// A plan as it is compared: its initial or its final tree, without the operators that only wrap others.
#ifndef PL_DIFF_TREE_H
#define PL_DIFF_TREE_H

#include "analysis/analysis.h"
#include "plan/unprinted.h"

// One of the two plans.
typedef struct pl_diff_side {
    pl_arena *arena;
    pl_plan *plan;
    pl_analysis *analysis;
    pl_canonical *canonical;
    bool is_formatted;
    bool is_adaptive, has_run; // of the query itself
    bool has_two_plans;        // it, a subquery or a cached plan prints an Initial Plan
} pl_diff_side;

typedef struct pl_hashed_argument {
    pl_argument *argument;
    uint64_t key; // equal for an argument and its counterpart; a node's are sorted by it
    uint64_t hash;
} pl_hashed_argument;

typedef struct pl_diff_node pl_diff_node;
typedef PL_VEC(pl_diff_node *) pl_diff_nodes;

struct pl_diff_node {
    const pl_diff_side *side;
    pl_op *op; // NULL for the root, whose children are the query and then its subqueries
    pl_diff_node *parent;
    pl_diff_nodes children;
    const pl_canonical_op *form;
    PL_VEC(pl_hashed_argument) arguments;
    unsigned unprinted;   // pl_unprinted
    bool is_pruning;      // the top of a subquery that prunes partitions
    bool is_positional;   // what reads it takes its columns by position, as a union does
    bool is_reuse;        // a leaf that stands for an exchange elsewhere
    pl_diff_node *reuses; // that exchange, if it is printed

    // Sums of canonical hashes. Columns go by their names, so that a change shows only where it is.
    uint64_t family;                 // only nodes of one family can be the same operator, changed
    uint64_t own, own_portable;      // of its arguments: all, and what every mode prints
    uint64_t exact, portable, reads; // the same of its whole subtree, and of the tables in it

    // Filled in by the comparison
    pl_diff_node *partner;
    bool is_claimed;               // its place in a chain has been matched
    bool holds_partner;            // it or a node below it has one
    struct pl_change *main_change; // at it
};

typedef struct pl_view {
    bool is_initial;
    bool with_logical; // the modes print logical plans too differently to compare
    bool with_pruning; // a pruning subquery copies a side of its join, and each mode and stage shows another copy
} pl_view;

typedef struct pl_diff_tree {
    pl_diff_nodes nodes; // each before its children
    pl_map subqueries;   // their top nodes, by pl_subquery_key
    bool omits_logical;
    bool omits_subquery; // that one of its expressions uses
} pl_diff_tree;

const pl_diff_side *pl_diff_side_of(pl_plan *plan, const pl_masks *masks);
pl_diff_tree pl_diff_tree_of(const pl_diff_side *side, pl_view view);

// The first in that role; all zeros if there is none.
pl_hashed_argument pl_node_argument(const pl_diff_node *node, pl_role role);

static inline bool pl_node_is(const pl_diff_node *node, pl_kind kind) {
    return node && !node->is_reuse && pl_op_is(node->op, kind);
}

static inline bool pl_node_is_subquery(const pl_diff_node *node) {
    return node->parent && !node->parent->op && node->parent->children.items[0] != node;
}

// The leaf, join or union below a run of operators with one input.
static inline pl_diff_node *pl_end_of_chain(pl_diff_node *node) {
    while (node->op && node->children.count == 1)
        node = node->children.items[0];
    return node;
}

#endif
