// Finds which operator of one plan is which of the other.
#ifndef PL_DIFF_MATCH_OPERATORS_H
#define PL_DIFF_MATCH_OPERATORS_H

#include "diff/tree.h"

// Sets `partner` and `holds_partner`.
void pl_match_operators(pl_arena *arena, const pl_diff_tree *old, const pl_diff_tree *new);

// Pairs nodes of two lists whose order need not agree, the most alike first. One left over is paired with NULL.
typedef struct pl_pair {
    pl_diff_node *old, *new;
} pl_pair;
typedef PL_VEC(pl_pair) pl_pairs;
pl_pairs pl_pair_alike(pl_arena *arena, pl_diff_nodes old, pl_diff_nodes new);

// Matches two runs of one-input operators, each listed bottom-up.
void pl_match_chains(pl_diff_nodes old, pl_diff_nodes new);

// Where a node hangs: the nearest fork above it that has a partner, and the child of that fork that leads to it.
typedef struct pl_tree_slot {
    const pl_diff_node *fork, *top;
} pl_tree_slot;

typedef struct pl_move {
    pl_diff_node *old, *new;
    const pl_tree_slot *from, *to; // NULL for an operator with one input
} pl_move;
typedef PL_VEC(pl_move) pl_moves;

// Of matched trees. Operators with one input that were left out, and that read alike, become partners.
pl_moves pl_find_moves(pl_arena *arena, const pl_diff_tree *old, const pl_diff_tree *new);

// Whether the two inputs of these partners changed places.
bool pl_sides_are_swapped(const pl_diff_node *old, const pl_diff_node *new);

#endif
