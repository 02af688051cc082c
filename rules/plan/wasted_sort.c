#include "analysis/describe.h"
#include "analysis/tables.h"
#include "lint/rule.h"
#include "plan/function.h"

static bool is_deterministic(pl_op *op, pl_clause clause) {
    const pl_expr *expr = pl_op_clause(op, clause);
    return expr                                  ? !expr->is_partial && !pl_expr_find(expr, pl_is_nondeterministic_call)
           : op->plan->mode == PL_MODE_FORMATTED ? pl_op_options(op)->known
                                                 : !op->cut;
}

static bool aggregates_in_any_order(pl_op *aggregate) {
    const pl_expr *functions = pl_op_clause(aggregate, PL_FUNCTIONS);
    for (const pl_expr *item = pl_expr_child(functions, 0); item; item = item->next)
        if (!pl_function_call(item) || !pl_ignores_order(pl_function_call(item)))
            return false;
    return functions && is_deterministic(aggregate, PL_FUNCTIONS);
}

// Whether it makes the same rows from its input in any order.
static bool ignores_order(pl_op *op) {
    switch (op->type.kind) {
    case PL_OP_PROJECT:
        return is_deterministic(op, PL_OUTPUT);
    case PL_OP_FILTER:
        return is_deterministic(op, PL_CONDITION);
    case PL_OP_HASH_AGGREGATE:
        // Other engines hash where Spark planned to sort, and may leave Spark's sort in place.
        return op->type.engine == PL_ENGINE_SPARK && aggregates_in_any_order(op);
    case PL_OP_UNION:
    case PL_OP_GENERATE:
    case PL_OP_EXPAND:
    case PL_OP_COALESCE:
    case PL_OP_PYTHON_UDF:
    case PL_OP_BROADCAST_HASH_JOIN:
        return true;
    default:
        return pl_op_has(op, PL_IS_PLUMBING);
    }
}

// For OFFSET, Spark itself gathers the sorted partitions into one, and the sort must stay.
static bool destroys_order(pl_op *op) {
    if (!pl_op_is(op, PL_OP_SHUFFLE))
        return false;
    pl_op *user = pl_op_skip_up(pl_op_consumer(op));
    user = pl_op_is(user, PL_OP_SORT) ? pl_op_skip_up(pl_op_consumer(user)) : user;
    return !pl_op_is(user, PL_OP_GLOBAL_LIMIT);
}

// Where the order ends: the first operator above that does not ignore it. Many sorts can share the way there.
static pl_op *end_of_order(pl_lint *lint, pl_op *sort) {
    pl_op *end = pl_op_consumer(sort);
    if (!end || !ignores_order(end))
        return end;
    pl_op **ends = lint->state = lint->state ? lint->state : PL_NEW_ARRAY(lint->arena, pl_op *, sort->plan->ops.count);
    while (!ends[end->index] && pl_op_consumer(end) && ignores_order(end))
        end = pl_op_consumer(end);
    pl_op *stop = end;
    end = ends[stop->index] ? ends[stop->index] : stop;
    for (pl_op *op = pl_op_consumer(sort); op != stop; op = pl_op_consumer(op))
        ends[op->index] = end;
    return end;
}

static void visit(pl_lint *lint, pl_op *sort) {
    pl_op *shuffle = end_of_order(lint, sort);
    const pl_expr *order = destroys_order(shuffle) ? pl_op_clause(sort, PL_ORDER) : NULL;
    if (!order || (!pl_op_options(sort)->is_true && !pl_op_options(sort)->is_false))
        return;
    bool is_global = pl_op_options(sort)->is_true;
    pl_exprs keys = pl_keys_of(lint->arena, order);
    const char *by = keys.count ? pl_describe_keys(lint->arena, &keys) : "its keys",
               *tables = pl_name_rows(lint->analysis, sort);
    pl_finding *finding = pl_report(lint, sort, pl_format(lint->arena, "%s|%s", by, tables));
    if (!finding)
        return;
    finding->message = pl_format(lint->arena, "the sort of %s by %s is undone by the shuffle above it", tables, by);
    finding->cost = pl_format(lint->arena, "it %s %s for nothing", is_global ? "samples, shuffles and sorts" : "sorts",
                              pl_describe_rows(lint->analysis, sort));
    finding->fix.text =
        pl_format(lint->arena, "remove %s; if the result must be in order, sort as the last step",
                  is_global ? "this .orderBy(...) or ORDER BY" : "this .sortWithinPartitions(...) or SORT BY");
    finding->gain = is_global ? "one sort, one shuffle and one sampling job fewer" : "one sort fewer";
    finding->bytes = pl_size_of(lint->analysis, sort).bytes;
    if (pl_has_few_rows(pl_statistics_of(lint->analysis, sort)))
        finding->severity = PL_INFO;
    pl_partitioning made = pl_shuffle_partitioning(shuffle);
    pl_relate(lint, finding, shuffle, pl_describe_partitioning(lint->arena, &made));
}

const pl_check pl_check_wasted_sort = {
    .kinds = {PL_ON(PL_OP_SORT)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS,
    .visit = visit,
};
