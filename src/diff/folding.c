#include "diff/folding.h"

// The items that are neither bare columns nor null checks, which Spark infers.
static size_t count_telling(pl_items items) {
    size_t count = 0;
    PL_EACH (i, items)
        count += !pl_item_is_column(&items.items[i]) && !pl_item_is_null_check(&items.items[i]);
    return count;
}

static bool is_local_sort(const pl_node *node) {
    return pl_node_is(node, PL_OP_SORT) && !pl_op_options(node->op)->is_true;
}

const pl_node *pl_served_by(const pl_node *shuffle) {
    if (pl_op_options(shuffle->op)->origin > PL_ORIGIN_REQUIRED)
        return NULL;
    const pl_node *user = shuffle->parent;
    for (int skipped = 0; skipped < 2 && (is_local_sort(user) || pl_node_is(user, PL_OP_SHUFFLE_READ)); skipped++)
        user = user->parent;
    return user->op ? user : NULL;
}

// Without functions, only the aggregate above shows that one is partial.
static bool is_partial_aggregate(const pl_node *node) {
    pl_phase phase = pl_op_options(node->op)->phase;
    const pl_node *above = pl_node_is(node->parent, PL_OP_SHUFFLE) ? pl_served_by(node->parent) : node->parent;
    return phase == PL_PHASE_PARTIAL || (phase == PL_PHASE_UNKNOWN && above && pl_op_has(above->op, PL_IS_AGGREGATE));
}

// Whether its columns are those of the query's result.
static bool shapes_result(const pl_node *node) {
    for (int above = 0; above < 8 && pl_op_has(node->parent->op, PL_KEEPS_COLUMNS); above++)
        node = node->parent;
    return !node->parent->op && !pl_node_is_subquery(node);
}

bool pl_is_consequence(const pl_node *node) {
    const pl_op *user = node->parent->op;
    if (node->is_reuse)
        return false;
    switch (node->op->type.kind) {
    case PL_OP_BROADCAST:
        return true;
    case PL_OP_CACHE:
        return !node->partner;
    case PL_OP_SHUFFLE_READ:
        return !pl_op_options(node->op)->is_skewed;
    case PL_OP_SORT:
        return is_local_sort(node) && user &&
               (pl_op_is(user, PL_OP_SORT_MERGE_JOIN) || pl_op_is(user, PL_OP_SORT_AGGREGATE) ||
                pl_op_is(user, PL_OP_WINDOW) || pl_op_is(user, PL_OP_WINDOW_LIMIT) ||
                pl_op_has(user, PL_HIDES_DISTRIBUTION));
    case PL_OP_HASH_AGGREGATE:
    case PL_OP_SORT_AGGREGATE:
    case PL_OP_WINDOW_LIMIT:
        return is_partial_aggregate(node);
    case PL_OP_PROJECT:
        return !node->partner && !count_telling(pl_items_of(node, PL_ASPECT_COLUMNS));
    case PL_OP_FILTER:
        return !node->partner && !node->facets.is_blind && !pl_count_tests(pl_items_of(node, PL_ASPECT_CONDITION));
    default:
        return false;
    }
}

bool pl_only_reorders(const pl_node *node) {
    if (!pl_node_is(node, PL_OP_PROJECT) || node->children.count != 1 || !node->width ||
        node->width != node->children.items[0]->width)
        return false;
    pl_items items = pl_items_of(node, PL_ASPECT_COLUMNS);
    pl_map columns = {0};
    PL_EACH (i, items)
        if (pl_item_is_column(&items.items[i]))
            *pl_map_slot(node->printing->arena, &columns, (uint64_t)items.items[i].expr->id) = &columns;
    return columns.count == node->width;
}

static size_t tests_above(const pl_node *scan) {
    return pl_node_is(scan->parent, PL_OP_FILTER) ? pl_count_tests(pl_items_of(scan->parent, PL_ASPECT_CONDITION)) : 0;
}

// Pushed filters follow the filter above, unless they gain or lose a term that it does not.
static bool pushdown_follows(const pl_node *old, const pl_node *new, const pl_delta *delta) {
    size_t lost = pl_count_tests(delta->removed), gained = pl_count_tests(delta->added);
    size_t before = tests_above(old), after = tests_above(new);
    if (pl_node_is(new, PL_OP_SCAN) && pl_op_scan(new->op)->format == PL_FORMAT_JDBC)
        return !lost && !gained;
    return before || after ? lost == gained || before + gained == after + lost : !lost && !gained;
}

// Whether the columns of a changed schema keep their types.
static bool keeps_types(const pl_node *old, const pl_node *new, const pl_delta *delta) {
    return delta->removed.count != delta->added.count || old->own_portable != new->own_portable;
}

bool pl_delta_follows(const pl_node *old, const pl_node *new, pl_aspect aspect, const pl_delta *delta) {
    const pl_node *user = pl_node_is(new, PL_OP_SHUFFLE) ? pl_served_by(new) : NULL;
    if (pl_is_consequence(new) && pl_is_consequence(old))
        return true;
    switch (aspect) {
    case PL_ASPECT_COLUMNS:
    case PL_ASPECT_RESULTS:
        if (!new->children.count)
            return new->is_reuse;
        return pl_node_is(new, PL_OP_EXPAND) || (aspect == PL_ASPECT_RESULTS && new->news) ||
               (!count_telling(delta->removed) && !count_telling(delta->added) && !shapes_result(new));
    case PL_ASPECT_SCHEMA:
        return keeps_types(old, new, delta);
    case PL_ASPECT_PUSHED:
        return pushdown_follows(old, new, delta);
    case PL_ASPECT_CONDITION:
    case PL_ASPECT_PRUNING:
        return (delta->removed.count || delta->added.count) && !pl_count_tests(delta->removed) &&
               !pl_count_tests(delta->added);
    case PL_ASPECT_KEYS:
    case PL_ASPECT_ORDER:
        return user != NULL;
    case PL_ASPECT_ARGUMENTS:
        return pl_node_is(new, PL_OP_ARROW_UDF) != pl_node_is(old, PL_OP_ARROW_UDF);
    default:
        return false;
    }
}
