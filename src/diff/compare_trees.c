#include "diff/compare_trees.h"

#include "analysis/tables.h"
#include "diff/consequences.h"
#include "diff/describe.h"
#include "diff/match_operators.h"
#include "plan/argument_text.h"
#include "plan/partitioning.h"

enum {
    NAMED_ENGINE_CHANGES = 3 // more than these make one line
};

typedef struct comparer {
    pl_arena *arena;
    const pl_diff_side *old, *new;
    pl_id_links links;
    pl_tree_diff result;
    pl_changes other_columns, other_engines;
} comparer;

static pl_change *add(comparer *self, pl_topic topic, pl_diff_node *old, pl_diff_node *new, const char *message,
                      bool is_folded) {
    pl_change *change = PL_NEW(self->arena, pl_change);
    *change = (pl_change){topic, message, old ? old->op : NULL, new ? new->op : NULL, .is_folded = is_folded};
    PL_PUSH(self->arena, self->result.changes, change);
    if (old && !old->main_change && !is_folded)
        old->main_change = change;
    if (new && !new->main_change && !is_folded)
        new->main_change = change;
    return change;
}

// PL_ROLE_COUNT stands for the operator as a whole.
static pl_topic topic_of(const pl_diff_node *node, pl_role role) {
    if (pl_op_has(node->op, PL_IS_JOIN))
        return PL_TOPIC_JOIN;
    if (pl_node_is(node, PL_OP_SHUFFLE))
        return PL_TOPIC_SHUFFLE;
    switch (role) {
    case PL_ARG_TABLE:
    case PL_ARG_COMMAND:
    case PL_ARG_LOCATION:
        return PL_TOPIC_SOURCE;
    case PL_PARTITION_FILTERS:
        return PL_TOPIC_PRUNING;
    case PL_PUSHED_FILTERS:
        return PL_TOPIC_PUSHDOWN;
    case PL_CONDITION:
        return PL_TOPIC_FILTER;
    case PL_OUTPUT:
    case PL_ARG_READ_SCHEMA:
        return PL_TOPIC_COLUMNS;
    case PL_ROLE_COUNT:
        return node->children.count ? PL_TOPIC_OPERATOR : PL_TOPIC_SOURCE;
    default:
        return PL_TOPIC_ARGUMENTS;
    }
}

static void note_unprinted(comparer *self, const pl_diff_node *node, unsigned unprinted) {
    self->result.unprinted |= unprinted;
    for (size_t bit = 0; unprinted >> bit; bit++)
        if (unprinted >> bit & 1)
            self->result.examples[bit] = node;
}

static void report_difference(comparer *self, pl_diff_node *old, pl_argument *was, pl_diff_node *new, pl_argument *is) {
    pl_argument *argument = is ? is : was;
    bool has_turned = argument->role == PL_LEFT_KEYS && pl_sides_are_swapped(old, new);
    pl_difference found = pl_compare_argument(&self->links, old, was, new, is, has_turned);
    bool differs = found.removed.count || found.added.count || found.is_reordered || found.old_total != found.new_total;
    if (!differs && !found.other_column.len)
        return;
    const char *message = pl_describe_difference(old, new, argument, &found);
    pl_topic topic = topic_of(new, argument->role);
    if (topic == PL_TOPIC_SOURCE && pl_node_is(new, PL_OP_SCAN) && old->reads != new->reads)
        message = pl_format(self->arena, "now reads %s instead of %s", pl_describe_node(new), pl_describe_node(old));
    pl_change *change = add(self, topic, old, new, message, pl_difference_follows(old, new, argument, &found));
    if (!differs)
        PL_PUSH(self->arena, self->other_columns, change);
}

// The keys and the number of partitions of "hashpartitioning(a#1, b#2, 200)" change for different reasons.
static void compare_partitionings(comparer *self, pl_diff_node *old, pl_argument *was, pl_diff_node *new,
                                  pl_argument *is) {
    pl_expr calls[] = {*pl_argument_value(old->op, was), *pl_argument_value(new->op, is)};
    pl_partitioning_kind kind = pl_op_partitioning_kind(new->op);
    if (!kind || kind != pl_op_partitioning_kind(old->op) || calls[0].kind != PL_EXPR_CALL ||
        calls[1].kind != PL_EXPR_CALL || !calls[0].count || !calls[1].count) {
        report_difference(self, old, was, new, is);
        return;
    }
    pl_argument keys[2], counts[2];
    for (size_t i = 0; i < 2; i++) {
        calls[i].count--;
        keys[i] = (pl_argument){kind == PL_RANGE_PARTITIONING ? PL_ORDER : PL_KEYS, .text = calls[i].text,
                                .value = &calls[i]};
        counts[i] = (pl_argument){PL_ARG_NUM_PARTITIONS, .text = calls[i].last->text};
    }
    report_difference(self, old, &counts[0], new, &counts[1]);
    report_difference(self, old, &keys[0], new, &keys[1]);
}

static void compare_counterparts(comparer *self, pl_diff_node *old, pl_hashed_argument was, pl_diff_node *new,
                                 pl_hashed_argument is) {
    pl_role role = is.argument->role;
    // The modes describe a source differently, and show different values of a long IN list.
    if (self->old->is_formatted != self->new->is_formatted &&
        (role == PL_ARG_DESCRIPTION ||
         (role == PL_CONDITION && ((old->unprinted | new->unprinted) & PL_UNPRINTED_ITEMS))))
        return;
    if (was.hash == is.hash && role != PL_LEFT_KEYS &&
        pl_link_ids(&self->links, old, was.argument->text, new, is.argument->text))
        return;
    if (role == PL_PARTITIONING)
        compare_partitionings(self, old, was.argument, new, is.argument);
    else
        report_difference(self, old, was.argument, new, is.argument);
}

// Formatted mode has no arguments for some operators, and before Spark 3.4 no table for a DSv2 scan.
static bool omits_arguments(const pl_diff_node *node) {
    pl_op *op = node->op;
    if (pl_op_is(op, PL_OP_SCAN))
        return node->side->is_formatted && pl_op_scan(op)->is_v2 && !pl_op_scan(op)->title.len;
    return node->side->is_formatted && !pl_op_field(op, "Arguments") &&
           (pl_op_is(op, PL_OP_UNKNOWN) || pl_op_is(op, PL_OP_UNION_LOOP));
}

// Of an argument that only one of them has.
static void compare_lone_argument(comparer *self, pl_diff_node *old, pl_diff_node *new, pl_argument *argument,
                                  bool is_new) {
    pl_role role = argument->role;
    bool in_same_mode = self->old->is_formatted == self->new->is_formatted;
    bool depends_on_release = role == PL_ARG_BUILD_SIDE || role == PL_ARG_ORIGIN || role == PL_OUTPUT ||
                              role == PL_ARG_LOCATION || role == PL_ARG_READ_SCHEMA;
    if ((argument->is_optional && (depends_on_release || !in_same_mode)) || pl_op_lacks_text(old->op) ||
        pl_op_lacks_text(new->op))
        return;
    if (!in_same_mode && omits_arguments(is_new ? old : new))
        note_unprinted(self, new, PL_UNPRINTED_ARGUMENTS);
    else
        report_difference(self, old, is_new ? NULL : argument, new, is_new ? argument : NULL);
}

// A DSv2 scan prints some fields twice.
static size_t next_key(const pl_diff_node *node, size_t index) {
    uint64_t key = node->arguments.items[index].key;
    while (index < node->arguments.count && node->arguments.items[index].key == key)
        index++;
    return index;
}

static void compare_arguments(comparer *self, pl_diff_node *old, pl_diff_node *new) {
    const pl_hashed_argument *was = old->arguments.items, *is = new->arguments.items;
    for (size_t i = 0, j = 0; i < old->arguments.count || j < new->arguments.count;) {
        if (j == new->arguments.count || (i < old->arguments.count && was[i].key < is[j].key)) {
            compare_lone_argument(self, old, new, was[i].argument, false);
            i = next_key(old, i);
        } else if (i == old->arguments.count || is[j].key < was[i].key) {
            compare_lone_argument(self, old, new, is[j].argument, true);
            j = next_key(new, j);
        } else {
            compare_counterparts(self, old, was[i], new, is[j]);
            i = next_key(old, i);
            j = next_key(new, j);
        }
    }
}

static void compare_flag(comparer *self, pl_diff_node *old, bool was, pl_diff_node *new, bool is,
                         const char *adjective) {
    if (was != is && !pl_op_lacks_text(old->op) && !pl_op_lacks_text(new->op))
        add(self, topic_of(new, PL_ARG_OTHER), old, new,
            pl_format(self->arena, "%s is %s %s", pl_describe_node(new), is ? "now" : "no longer", adjective), false);
}

// Simple mode prints the number, and cuts the paths short.
static void compare_path_counts(comparer *self, pl_diff_node *old, pl_diff_node *new) {
    double was = pl_op_scan(old->op)->path_count, is = pl_op_scan(new->op)->path_count;
    if (was != is && was != PL_UNKNOWN && is != PL_UNKNOWN)
        add(self, PL_TOPIC_ARGUMENTS, old, new,
            pl_format(self->arena, "%s now has %.0f paths, not %.0f", pl_describe_node(new), is, was),
            new->main_change != NULL);
}

// The node that lists a branch's columns, or else one that does not hand them on.
static pl_diff_node *lister_of(pl_diff_node *node) {
    while ((pl_op_has(node->op, PL_KEEPS_COLUMNS) || pl_node_is(node, PL_OP_UNION)) && node->children.count)
        node = node->children.items[0];
    return node;
}

// A union's columns have the names and ids of its first branch.
static void compare_first_branches(comparer *self, pl_diff_node *old, pl_diff_node *new) {
    pl_diff_node *was = lister_of(old), *is = lister_of(new);
    if (was->partner == is)
        return;
    const pl_expr *a = pl_expr_child(pl_op_expr(was->op, PL_OUTPUT), 0),
                  *b = pl_expr_child(pl_op_expr(is->op, PL_OUTPUT), 0);
    for (; a && b && pl_str_equal(a->name, b->name); a = a->next, b = b->next)
        pl_link_columns(&self->links, a->id, b->id);
    if (a && b)
        add(self, PL_TOPIC_COLUMNS, old, new,
            pl_format(self->arena, "%s now takes the names of its columns from another branch", pl_describe_node(new)),
            true);
}

static void compare_partners(comparer *self, pl_diff_node *old, pl_diff_node *new) {
    const char *method = pl_describe_method(old, new);
    pl_change *change = method ? add(self, topic_of(new, PL_ROLE_COUNT), old, new, method,
                                     pl_is_consequence(old) && pl_is_consequence(new))
                               : NULL;
    if (change && old->op->type.kind == new->op->type.kind && old->op->type.engine != new->op->type.engine)
        PL_PUSH(self->arena, self->other_engines, change);
    if (old->family != new->family)
        return;
    if (!pl_node_is(new, PL_OP_UNION) && pl_sides_are_swapped(old, new))
        add(self, topic_of(new, PL_ROLE_COUNT), old, new,
            pl_format(self->arena, "%s: the two sides changed places", pl_describe_node(old)), false);
    if (old->reuses && new->reuses && old->reuses->partner != new->reuses &&
        old->reuses->portable != new->reuses->portable)
        add(self, PL_TOPIC_SHUFFLE, old, new,
            pl_format(self->arena, "%s now stands for another one", pl_describe_node(old)), true);
    note_unprinted(self, new, old->unprinted | new->unprinted);
    compare_arguments(self, old, new);
    const pl_arguments *was = pl_arguments_of(old->op), *is = pl_arguments_of(new->op);
    if (pl_op_has(new->op, PL_IS_JOIN))
        compare_flag(self, old, was->is_skewed, new, is->is_skewed, "split for skew");
    else if (pl_node_is(new, PL_OP_BROADCAST))
        compare_flag(self, old, was->is_null_aware, new, is->is_null_aware, "null-aware");
    else if (pl_node_is(new, PL_OP_UNION))
        compare_first_branches(self, old, new);
    else if (pl_node_is(new, PL_OP_SCAN))
        compare_path_counts(self, old, new);
}

// Formatted mode leaves out the subqueries of a cached plan, those that only the initial plan has and, before
// Spark 3.2, those of a query stage. The expression that uses one is still compared.
static bool may_be_unprinted(const pl_diff_node *subquery, const pl_diff_tree *other) {
    bool only_other_is_formatted = other->nodes.items[0]->side->is_formatted && !subquery->side->is_formatted;
    return other->omits_subquery || only_other_is_formatted;
}

static void report_lone_node(comparer *self, pl_diff_node *node, bool is_new) {
    pl_diff_node *old = is_new ? NULL : node, *new = is_new ? node : NULL;
    if (!node->holds_partner) {
        if ((!node->parent->holds_partner && node->parent->op) || (node->is_pruning && node->side->is_adaptive))
            return;
        if (pl_node_is_subquery(node) && may_be_unprinted(node, is_new ? self->links.old : self->links.new))
            note_unprinted(self, node, PL_UNPRINTED_SUBQUERIES);
        else
            add(self, PL_TOPIC_SOURCE, old, new, pl_describe_lone_tree(node, is_new),
                node->is_pruning || (pl_op_has(node->parent->op, PL_IS_JOIN) && !node->parent->partner));
        return;
    }
    if (pl_only_reorders(node))
        return;
    const pl_diff_node *user = pl_node_is(node, PL_OP_SHUFFLE) ? pl_served_by(node) : NULL;
    pl_change *cause = user && pl_op_has(user->op, PL_IS_JOIN) ? user->main_change : NULL;
    if (cause)
        cause->shuffles += is_new ? 1 : -1;
    add(self, topic_of(node, PL_ROLE_COUNT), old, new, pl_describe_lone_node(node, is_new),
        cause || pl_is_consequence(node));
}

static void report_moves(comparer *self, pl_moves moves) {
    bool has_reordered = false;
    PL_EACH (i, moves) {
        pl_move move = moves.items[i];
        bool is_among_joins =
            move.to && (pl_op_has(move.to->fork->op, PL_IS_JOIN) || pl_op_has(move.from->fork->op, PL_IS_JOIN));
        if (is_among_joins && !has_reordered) {
            const pl_op *join = move.to->fork->op ? move.to->fork->op : move.new->op;
            add(self, PL_TOPIC_JOIN, move.old, move.new,
                pl_format(self->arena, "the joins of %s are in another order", pl_name_rows(self->new->analysis, join)),
                false);
        }
        has_reordered |= is_among_joins;
        add(self, PL_TOPIC_OPERATOR, move.old, move.new,
            pl_describe_move(move.old, move.new, move.to ? move.to->fork : NULL), is_among_joins);
    }
}

static bool report_lone_nodes(comparer *self, const pl_diff_tree *tree, bool is_new) {
    size_t before = self->result.changes.count;
    for (size_t i = 1; i < tree->nodes.count; i++)
        if (!tree->nodes.items[i]->partner)
            report_lone_node(self, tree->nodes.items[i], is_new);
    return self->result.changes.count > before;
}

pl_tree_diff pl_compare_trees(const pl_diff_side *old, const pl_diff_side *new, bool is_initial) {
    bool in_same_mode = old->is_formatted == new->is_formatted;
    pl_view view = {is_initial, in_same_mode, in_same_mode && old->has_run == new->has_run};
    pl_diff_tree was = pl_diff_tree_of(old, view), is = pl_diff_tree_of(new, view);
    comparer self = {new->arena, old, new, {new->arena, &was, &is}};
    self.result.unprinted = (was.omits_logical || is.omits_logical ? PL_UNPRINTED_LOGICAL : 0) |
                            (was.omits_subquery || is.omits_subquery ? PL_UNPRINTED_SUBQUERIES : 0);
    pl_match_operators(self.arena, &was, &is);
    // From the leaves up, since that is the way in which ids are handed on.
    for (size_t i = is.nodes.count; i-- > 1;)
        if (is.nodes.items[i]->partner)
            compare_partners(&self, is.nodes.items[i]->partner, is.nodes.items[i]);
    report_moves(&self, pl_find_moves(self.arena, &was, &is));
    bool has_lone_nodes = report_lone_nodes(&self, &is, true);
    has_lone_nodes |= report_lone_nodes(&self, &was, false);
    // Where operators came or went, columns are bound to come from elsewhere.
    PL_EACH (i, self.other_columns)
        self.other_columns.items[i]->is_folded |= has_lone_nodes;
    for (size_t i = 0; self.other_engines.count > NAMED_ENGINE_CHANGES && i < self.other_engines.count; i++) {
        pl_change *change = self.other_engines.items[i];
        change->topic = PL_TOPIC_PLAN;
        change->message = pl_format(self.arena, "operators now run in %s, not in %s",
                                    pl_engine_name(change->new->type.engine), pl_engine_name(change->old->type.engine));
    }
    return self.result;
}
