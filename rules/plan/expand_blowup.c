#include "analysis/describe.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "lint/rule.h"

enum {
    MANY_COPIES = 3
};

// Spark numbers the copies of distinct aggregates in a column called gid, from 1, and gives 0 to the copy for the plain
// ones. The columns before it are the keys and then the distinct arguments. Returns its position, or PL_UNKNOWN.
static int find_copy_number(pl_op *expand, const pl_expr *copies) {
    int position = 0;
    for (const pl_expr *column = pl_expr_child(pl_op_clause(expand, PL_OUTPUT), 0); column;
         column = column->next, position++) {
        if (!pl_str_is(column->name, "gid"))
            continue;
        const pl_expr *first = pl_expr_child(copies->first, (size_t)position),
                      *second = pl_expr_child(copies->first->next, (size_t)position);
        int64_t a, b;
        if (first && second && pl_str_to_int(first->text, &a) && pl_str_to_int(second->text, &b) && b == a + 1)
            return position;
    }
    return PL_UNKNOWN;
}

static bool is_copy_number(const pl_expr *expr) {
    return expr->kind == PL_EXPR_COLUMN && pl_str_is(expr->name, "gid");
}

// Where Spark cut the output short before gid, the aggregates above still test it.
static bool hides_copy_number(pl_op *expand) {
    if (!pl_str_has(pl_op_clause_text(expand, PL_OUTPUT), " more field"))
        return false;
    for (pl_op *op = pl_op_consumer(expand);
         pl_op_has(op, PL_IS_PLUMBING | PL_IS_AGGREGATE) || pl_op_is(op, PL_OP_SHUFFLE) || pl_op_is(op, PL_OP_SORT);
         op = pl_op_consumer(op))
        if (pl_expr_find(pl_op_clause(op, PL_FUNCTIONS), is_copy_number))
            return true;
    return false;
}

// What one copy carries and the next leaves null.
static pl_exprs distinct_arguments(pl_arena *arena, const pl_expr *copies, int position) {
    pl_exprs arguments = {0};
    for (const pl_expr *copy = copies->first; copy; copy = copy->next) {
        const pl_expr *value = copy->first, *other = (copy == copies->first ? copy->next : copies->first)->first;
        for (int i = 0; i != position && value && other; i++, value = value->next, other = other->next)
            if (pl_str_is(other->text, "null") && value->kind != PL_EXPR_LITERAL && value->kind != PL_EXPR_OPAQUE)
                PL_PUSH(arena, arguments, value);
    }
    return arguments;
}

static void visit(pl_lint *lint, pl_op *expand) {
    bool is_hidden = hides_copy_number(expand);
    const pl_expr *copies = is_hidden || pl_str_has(pl_op_clause_text(expand, PL_OUTPUT), "gid#")
                                ? pl_op_clause(expand, PL_PROJECTIONS)
                                : NULL;
    if (!copies || copies->count < MANY_COPIES)
        return;
    int position = find_copy_number(expand, copies);
    if (position == PL_UNKNOWN && !is_hidden)
        return;
    const pl_statistics *stats = pl_statistics_of(lint->analysis, pl_op_input(expand, 0));
    pl_exprs arguments = distinct_arguments(lint->arena, copies, position);
    const char *shown = pl_describe_keys(lint->arena, &arguments), *tables = pl_name_rows(lint->analysis, expand);
    pl_finding *finding = pl_report(lint, expand, pl_format(lint->arena, "%s|%s", shown, tables));
    if (!finding)
        return;
    finding->message = pl_format(lint->arena, "the distinct aggregates of %s copy each row of %s %s%zu times", shown,
                                 tables, copies->last->kind == PL_EXPR_OPAQUE ? "at least " : "", copies->count);
    finding->cost =
        stats->rows_are_exact
            ? pl_format(lint->arena, "%s become %s", pl_format_plural(lint->arena, stats->max_rows, "row"),
                        pl_format_count(lint->arena, stats->max_rows * (double)copies->count))
            : pl_format(lint->arena,
                        "the aggregate above it hashes %zu times as many rows, and shuffles every distinct value",
                        copies->count);
    finding->fix.text =
        pl_format(lint->arena,
                  "where about 5%% of error will do, count with approx_count_distinct(%s); where there are "
                  "few values, with size(collect_set(%s))",
                  arguments.count ? pl_expr_show(lint->arena, arguments.items[0]) : "x",
                  arguments.count ? pl_expr_show(lint->arena, arguments.items[0]) : "x");
    finding->gain = "with at most one distinct aggregate left, no row is copied";
}

const pl_check pl_check_expand_blowup = {
    .kinds = {PL_ON(PL_OP_EXPAND)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS | PL_LACKS_COLUMNS,
    .visit = visit,
};
