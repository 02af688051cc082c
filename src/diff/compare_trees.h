// Turns two matched trees into changes.
#ifndef PL_DIFF_COMPARE_TREES_H
#define PL_DIFF_COMPARE_TREES_H

#include "diff/diff.h"
#include "diff/tree.h"

// What keeps two trees from being compared in full, besides pl_unprinted.
enum {
    PL_UNPRINTED_SUBQUERIES = 1 << PL_UNPRINTED_BITS,
    PL_UNPRINTED_LOGICAL = 2 << PL_UNPRINTED_BITS,
    PL_UNPRINTED_COUNT = PL_UNPRINTED_BITS + 2
};

typedef struct pl_tree_diff {
    pl_changes changes; // in no order, and with repeats
    unsigned unprinted;
    const pl_diff_node *examples[PL_UNPRINTED_COUNT]; // of each, by bit
} pl_tree_diff;

pl_tree_diff pl_compare_trees(const pl_diff_side *old, const pl_diff_side *new, bool is_initial);

#endif
