#include "analysis/describe.h"
#include "analysis/lineage.h"
#include "analysis/tables.h"
#include "fix/rewriter.h"
#include "lint/rule.h"
#include "plan/function.h"

static bool joins_halves(const pl_op *op) {
    return pl_op_has(op, PL_IS_PLUMBING) || pl_op_is(op, PL_OP_SORT) || pl_op_is(op, PL_OP_SHUFFLE);
}

// The next step of the same aggregate, in either direction, or NULL.
static pl_op *next_step(pl_op *step, bool upwards) {
    pl_op *op = step;
    do
        op = upwards ? pl_op_consumer(op) : pl_op_input(op, 0);
    while (joins_halves(op));
    return pl_op_is(op, PL_OP_SORT_AGGREGATE) && pl_op_options(upwards ? step : op)->phase != PL_PHASE_FINAL ? op
                                                                                                             : NULL;
}

static pl_op *added_sort(pl_op *step) {
    pl_op *below = pl_op_skip_down(pl_op_input(step, 0));
    return pl_op_is(below, PL_OP_SORT) && pl_op_options(below)->known && !pl_op_options(below)->is_true ? below : NULL;
}

static bool has_fixed_size(pl_str type) {
    return type.len && !pl_is_string_type(type) && !pl_str_has(type, "<") && !pl_str_is(type, "binary");
}

// The function that keeps one of its values, where that is not known to be of a fixed size.
static const pl_expr *find_culprit(pl_lint *lint, pl_op *aggregate, pl_str *type) {
    static const char *const KEEPERS[] = {"min", "max", "first", "last", "any_value", "min_by", "max_by"};
    const pl_expr *likely = NULL;
    for (const pl_expr *item = pl_expr_child(pl_op_clause(aggregate, PL_FUNCTIONS), 0); item; item = item->next) {
        const pl_expr *call = pl_function_call(item);
        bool keeps_value = false;
        for (size_t i = 0; call && i < PL_COUNT(KEEPERS); i++)
            keeps_value |= pl_str_is(pl_function_name(call), KEEPERS[i]);
        for (const pl_expr *value = keeps_value ? call->first : NULL; value; value = value->next) {
            *type = pl_type_of(lint->analysis, aggregate, value)->text;
            if (value->kind == PL_EXPR_LITERAL || has_fixed_size(*type))
                continue;
            if (type->len)
                return call;
            likely = likely ? likely : call;
        }
    }
    *type = (pl_str){0};
    return likely;
}

static const char *advise(pl_lint *lint, const pl_expr *call) {
    if (!call)
        return "aggregate numbers and dates, and group by plain strings; if "
               "spark.sql.execution.useObjectHashAggregateExec is false, set it to true";
    pl_str name = pl_function_name(call);
    const pl_expr *value = call->first;
    if (value->kind == PL_EXPR_CAST && call->count == 1)
        return pl_format(lint->arena, "aggregate first and convert afterwards: CAST(%.*s(%s) AS %.*s)",
                         PL_STR_ARG(name), pl_expr_show(lint->arena, value->first), PL_STR_ARG(value->name));
    if (pl_str_is(name, "first"))
        return pl_format(lint->arena,
                         "if the keys decide %s, group by it too, or use .distinct() in place of "
                         ".dropDuplicates([...]); if you do not need it, drop it first",
                         pl_expr_show(lint->arena, value));
    return pl_format(
        lint->arena,
        "aggregate a number or a date and look up or format %s afterwards; if the keys decide it, group by it too",
        pl_expr_show(lint->arena, value));
}

static void visit(pl_lint *lint, pl_op *last) {
    if (next_step(last, true))
        return;
    pl_ops sorts = {0};
    pl_op *first = last;
    for (pl_op *step = last; step; step = next_step(step, false)) {
        first = step;
        if (added_sort(step))
            PL_PUSH(lint->arena, sorts, added_sort(step));
    }
    if (!sorts.count || pl_op_clause_text(last, PL_KEYS).len <= strlen("[]"))
        return;
    pl_str type;
    const pl_expr *call = find_culprit(lint, first, &type);
    pl_exprs keys = pl_keys_of(lint->arena, pl_op_clause(last, PL_KEYS));
    const char *shown = call ? pl_function_show(lint->arena, call) : "",
               *by = keys.count ? pl_describe_keys(lint->arena, &keys) : "its keys",
               *tables = pl_name_rows(lint->analysis, last);
    pl_finding *finding = pl_report(lint, last, pl_format(lint->arena, "%s|%s|%s", shown, by, tables));
    if (!finding)
        return;
    const char *reason = !call ? "it cannot use a hash table"
                               : pl_format(lint->arena, "a hash table cannot hold the %.*s of %s",
                                           PL_STR_ARG(type.len ? pl_str_before(type, "<") : pl_str_of("value")), shown);
    finding->message = pl_format(lint->arena, "this aggregate sorts %s by %s, as %s", tables, by, reason);
    finding->cost = pl_format(lint->arena, "it sorts %s%s", pl_describe_rows(lint->analysis, PL_LAST(sorts)),
                              sorts.count > 1 ? ", and the partial results again" : "");
    finding->fix.text = advise(lint, call);
    PL_EACH (i, sorts)
        pl_relate(lint, finding, sorts.items[i], "sorts for it");
}

const pl_check pl_check_sort_aggregate = {
    .kinds = {PL_ON(PL_OP_SORT_AGGREGATE)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS,
    .visit = visit,
};
