// Operators and their differences, in words.
#ifndef PL_DIFF_DESCRIBE_H
#define PL_DIFF_DESCRIBE_H

#include "diff/compare_arguments.h"

// "join of orders and users", "filter on orders", or a scan's "orders".
const char *pl_describe_node(const pl_diff_node *node);

// For an operator that only one plan has: "one more shuffle, on region".
const char *pl_describe_lone_node(const pl_diff_node *node, bool is_new);
// For the top of a subtree that only one plan has: "one more subquery, on orders".
const char *pl_describe_lone_tree(pl_diff_node *top, bool is_new);

// For an operator in another place, which now feeds `fork` or, if that is NULL, follows another operator.
const char *pl_describe_move(const pl_diff_node *old, const pl_diff_node *new, const pl_diff_node *fork);

// For partners that are different operators: "join of orders and users: broadcast became sort-merge". Else NULL.
const char *pl_describe_method(const pl_diff_node *old, const pl_diff_node *new);

// The items of an argument, the telling ones if there are any: "amount > 5, region = EU".
const char *pl_describe_items(const pl_diff_node *node, pl_role role);

// For an argument that differs: "orders no longer prunes on dt".
const char *pl_describe_difference(const pl_diff_node *old, const pl_diff_node *new, pl_argument *argument,
                                   const pl_difference *whole);

#endif
