// How one argument differs between two plans, item by item.
#ifndef PL_DIFF_COMPARE_ARGUMENTS_H
#define PL_DIFF_COMPARE_ARGUMENTS_H

#include "diff/tree.h"

typedef struct pl_item {
    pl_str text;
    const pl_expr *expr;  // NULL where the text is no expression
    const pl_expr *right; // the other key of a join
    uint64_t hash;
    bool is_matched;
    struct pl_item *next_alike;
} pl_item;
typedef PL_VEC(pl_item) pl_items;

typedef struct pl_difference {
    pl_items removed, added;
    bool is_reordered;
    size_t old_total, new_total; // when only the number of items that Spark left out differs
    pl_str other_column;         // an item that reads alike, but takes a column of that name from elsewhere
} pl_difference;

// Which ids of the old plan have stood for which of the new one, from the leaves up.
typedef struct pl_id_links {
    pl_arena *arena;
    const pl_diff_tree *old, *new;
    pl_map pairs, old_ids, new_ids;
} pl_id_links;

void pl_link_columns(pl_id_links *links, int64_t old_id, int64_t new_id);
// Records that two texts with one hash name the same columns. False if they cannot.
bool pl_link_ids(pl_id_links *links, const pl_diff_node *old, pl_str old_text, const pl_diff_node *new,
                 pl_str new_text);

// `was` or `is` may be NULL, for an empty one. With `is_swapped`, a join's sides changed places.
pl_difference pl_compare_argument(pl_id_links *links, const pl_diff_node *old, pl_argument *was,
                                  const pl_diff_node *new, pl_argument *is, bool is_swapped);

// The whole items of an argument, which may be NULL.
pl_items pl_items_of(const pl_diff_node *node, pl_argument *argument);

static inline pl_items pl_items_in_role(const pl_diff_node *node, pl_role role) {
    return pl_items_of(node, pl_node_argument(node, role).argument);
}

// Whether it is one value, and no list or condition.
static inline bool pl_role_is_single(pl_role role) {
    return role == PL_PARTITIONING || role == PL_GENERATOR ||
           (role > PL_PARTITION_BY && role != PL_ARG_LOCATION && role != PL_ARG_READ_SCHEMA);
}

static inline bool pl_item_is_column(const pl_item *item) {
    return pl_expr_is(item->expr, PL_EXPR_COLUMN);
}

// Spark infers these from other conditions and from joins.
static inline bool pl_item_is_null_check(const pl_item *item) {
    return pl_expr_is_call(item->expr, "isnotnull");
}

// How many items are no null checks.
size_t pl_count_tests(pl_items items);

#endif
