// Tells the changes that someone made from those that Spark made in consequence.
#ifndef PL_DIFF_CONSEQUENCES_H
#define PL_DIFF_CONSEQUENCES_H

#include "diff/compare_arguments.h"

// Whether Spark plans it for the sake of another operator: a broadcast, a join's sort, a partial aggregate.
bool pl_is_consequence(const pl_diff_node *node);

// The operator that a shuffle was added for; NULL if the query asked for the shuffle.
const pl_diff_node *pl_served_by(const pl_diff_node *shuffle);

// A select that changes only the order of the columns, where that does not count.
bool pl_only_reorders(const pl_diff_node *node);

// Whether a difference between partners is of the kind that a change elsewhere brings along.
bool pl_difference_follows(const pl_diff_node *old, const pl_diff_node *new, const pl_argument *argument,
                           const pl_difference *difference);

#endif
