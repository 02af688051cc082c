#include "analysis/condition.h"
#include "analysis/describe.h"
#include "analysis/lineage.h"
#include "analysis/tables.h"
#include "lint/rule.h"
#include "plan/function.h"

static bool is_open_end(const pl_expr *expr) {
    return pl_expr_is_call(expr, "unboundedpreceding$") || pl_expr_is_call(expr, "unboundedfollowing$");
}

static const pl_expr *find_collect(pl_op *op) {
    for (const pl_expr *item = pl_expr_child(pl_op_clause(op, PL_FUNCTIONS), 0); item; item = item->next) {
        const pl_expr *call = pl_function_call(item);
        pl_str name = call ? pl_function_name(call) : (pl_str){0};
        if ((pl_str_is(name, "collect_list") || pl_str_is(name, "collect_set")) &&
            (!pl_op_is(op, PL_OP_WINDOW) || pl_expr_find(item, is_open_end)))
            return call;
    }
    return NULL;
}

// Whether the filter keeps the first few rows of each group, as in "row_number() OVER (PARTITION BY key ...) <= 3".
static bool keeps_top_rows(pl_lint *lint, pl_op *filter, const pl_exprs *keys) {
    pl_exprs terms = {0};
    pl_expr_split(lint->arena, pl_op_clause(filter, PL_CONDITION), "AND", &terms);
    PL_EACH (i, terms) {
        pl_comparison comparison;
        if (!pl_as_comparison(terms.items[i], &comparison) || comparison.op[0] == '>')
            continue;
        pl_definition rank = pl_trace_column(lint->analysis, filter, comparison.subject);
        const pl_expr *call = pl_op_is(rank.op, PL_OP_WINDOW) ? pl_function_call(rank.value) : NULL;
        if (!pl_expr_is_call(call, "row_number") && !pl_expr_is_call(call, "rank") &&
            !pl_expr_is_call(call, "dense_rank"))
            continue;
        pl_exprs window_keys = pl_keys_of(lint->arena, pl_op_clause(rank.op, PL_KEYS));
        if (pl_all_among(&window_keys, keys))
            return true;
    }
    return false;
}

// The rows that are grouped, and the first step of the aggregate, which reads them.
static pl_op *rows_of(pl_op *op, pl_op **first) {
    *first = op;
    for (op = pl_op_input(op, 0);; op = pl_op_input(op, 0)) {
        if (pl_op_has(op, PL_IS_AGGREGATE) && pl_op_options(op)->phase != PL_PHASE_FINAL && find_collect(op))
            *first = op;
        else if (!pl_op_has(op, PL_IS_PLUMBING) && !pl_op_is(op, PL_OP_SHUFFLE) && !pl_op_is(op, PL_OP_SORT) &&
                 !pl_op_is(op, PL_OP_PROJECT) && !pl_op_is(op, PL_OP_STATEFUL))
            return op;
    }
}

static const char *advise(pl_lint *lint, const pl_expr *call, bool has_keys) {
    const char *value = pl_expr_show(lint->arena, call->first);
    const char *count = pl_format(
        lint->arena, pl_str_is(pl_function_name(call), "collect_set") ? "count(DISTINCT %s)" : "count(%s)", value);
    return pl_format(
        lint->arena,
        has_keys ? "if you only need its size, use %s; to keep a few, filter on row_number() <= n before collecting"
                 : "keep the values as rows, and join to them or write them; if you only need the size, use %s",
        count);
}

static void report(pl_lint *lint, pl_op *op, pl_op *rows, const pl_expr *call, const pl_exprs *keys) {
    const char *shown = pl_function_show(lint->arena, call), *by = pl_describe_keys(lint->arena, keys),
               *tables = pl_name_rows(lint->analysis, op);
    pl_finding *finding = pl_report(lint, op, pl_format(lint->arena, "%s|%s|%s", shown, by, tables));
    if (!finding)
        return;
    const pl_statistics *stats = pl_statistics_of(lint->analysis, rows);
    bool is_sized = pl_size_is_measured(pl_size_of(lint->analysis, op)) && !pl_op_is(op, PL_OP_WINDOW);
    finding->message =
        keys->count ? pl_format(lint->arena, "%s of %s builds an array of any length for each %s", shown, tables, by)
                    : pl_format(lint->arena, "%s gathers all of %s into one array", shown, tables);
    finding->cost = pl_format(
        lint->arena, "%s must fit in one task's memory, and in a row of at most 2 GiB%s",
        keys->count ? "the largest group" : "the whole array",
        is_sized ? pl_format(lint->arena, "; all groups together hold %s", pl_describe_size(lint->analysis, op)) : "");
    finding->fix.text = advise(lint, call, keys->count > 0);
    if (!keys->count && !(stats->is_aggregated && pl_str_is(pl_function_name(call), "collect_set")))
        finding->severity = PL_WARNING;
}

static void visit(pl_lint *lint, pl_op *op) {
    if ((pl_op_has(op, PL_HOLDS_NUMBERS) && op->type.engine == PL_ENGINE_SPARK) ||
        !pl_str_has(pl_op_clause_text(op, PL_FUNCTIONS), "collect_"))
        return;
    // Only the last step of an aggregate is reported.
    const pl_expr *call = find_collect(op), *key_list = pl_op_clause(op, PL_KEYS);
    if (!call || pl_str_starts(call->name, "partial_") || pl_str_starts(call->name, "merge_"))
        return;
    pl_exprs keys = pl_keys_of(lint->arena, key_list);
    pl_op *first, *rows = rows_of(op, &first);
    const pl_statistics *stats = pl_statistics_of(lint->analysis, rows);
    if (!key_list || key_list->count != keys.count || !stats->is_understood || pl_has_few_rows(stats) ||
        (pl_op_is(rows, PL_OP_FILTER) && (!pl_op_options(rows)->known || keeps_top_rows(lint, rows, &keys))))
        return;
    report(lint, op, rows, find_collect(first), &keys);
}

const pl_check pl_check_unbounded_collect = {
    .kinds = {PL_ON_AGGREGATES, PL_ON(PL_OP_WINDOW)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS,
    .visit = visit,
};
