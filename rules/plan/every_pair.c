#include "rules/plan/every_pair.h"

#include "analysis/describe.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "plan/function.h"

enum {
    SHORT_SIDE_ROWS = 100,
    FEW_PAIRS = 1000000
};

// A one-line CartesianProduct without a condition prints no arguments at all.
static bool is_whole(pl_op *join) {
    return pl_op_options(join)->known || (join->plan->mode != PL_MODE_FORMATTED && !join->plan->lacks);
}

static bool is_equality(const pl_expr *expr) {
    return pl_expr_is_binary(expr, "=") && expr->first->kind != PL_EXPR_LITERAL && expr->last->kind != PL_EXPR_LITERAL;
}

// Spark would have made a join key of an equality of two columns.
static bool is_hinted(const pl_op *join, const pl_expr *term) {
    return pl_op_is(join, PL_OP_CARTESIAN_PRODUCT) && is_equality(term) && term->first->kind == PL_EXPR_COLUMN &&
           term->last->kind == PL_EXPR_COLUMN;
}

// Spark spells NOT IN as "(a = b) OR isnull((a = b))".
static bool is_null_aware(const pl_expr *expr) {
    return pl_expr_is_call(expr, "isnull") && pl_expr_is_binary(expr->first, "=");
}

static bool is_membership(const pl_expr *expr) {
    return pl_expr_is_call(expr, "array_contains");
}

static bool is_inequality(const pl_expr *expr) {
    return pl_expr_is_binary(expr, "<") || pl_expr_is_binary(expr, "<=") || pl_expr_is_binary(expr, ">") ||
           pl_expr_is_binary(expr, ">=");
}

// The equalities of "a = b OR c = d" or "a IN (b, c)", as "a = b and on c = d"; NULL for any other term.
static const char *name_alternatives(pl_arena *arena, const pl_expr *term) {
    pl_exprs arms = {0};
    if (term->kind == PL_EXPR_IN && pl_expr_is(term->last->first, PL_EXPR_COLUMN))
        return pl_format(arena, "%s equal to each of %s", pl_expr_show(arena, term->first),
                         pl_expr_show(arena, term->last));
    pl_expr_split(arena, term, "OR", &arms);
    PL_EACH (i, arms)
        if (!pl_expr_find(arms.items[i], is_equality) || arms.items[i]->kind == PL_EXPR_NOT)
            return NULL;
    return arms.count > 1 ? pl_format(arena, "each of %s", pl_describe_keys(arena, &arms)) : NULL;
}

static const char *advise(pl_arena *arena, pl_op *join, const pl_expr *condition) {
    const pl_op *above = pl_op_skip_up(pl_op_consumer(join));
    if (!condition && (pl_op_is(above, PL_OP_PYTHON_UDF) || pl_op_is(above, PL_OP_ARROW_UDF)))
        return "if a Python UDF is the join's condition, compute a key on each side first, and join on those keys "
               "being equal";
    if (!condition)
        return is_whole(join)
                   ? "join on a key, as in a.join(b, \"key\"); if you need every pair, first filter or aggregate a side"
                   : "give the join an equality between its two sides, as in a.join(b, \"key\")";
    if (pl_op_options(join)->join_type == PL_JOIN_LEFT_ANTI && pl_expr_find(condition, is_null_aware))
        return "write NOT EXISTS (SELECT 1 FROM ... WHERE a = b) in place of NOT IN; it keeps more rows only where "
               "these columns hold nulls";
    pl_exprs terms = {0};
    pl_expr_split(arena, condition, "AND", &terms);
    PL_EACH (i, terms) {
        const pl_expr *term = terms.items[i];
        const char *alternatives = name_alternatives(arena, term);
        if (alternatives)
            return pl_format(arena, "join once on %s, and UNION the results", alternatives);
        if (is_hinted(join, term))
            return "remove the SHUFFLE_REPLICATE_NL hint, which keeps Spark from joining on this equality";
        if (is_membership(term) && term->count == 2)
            return pl_format(arena, "select explode(array_distinct(%s)) AS item first, then join on item = %s",
                             pl_expr_show(arena, term->first), pl_expr_show(arena, term->last));
    }
    if (pl_expr_find(condition, is_inequality) && !pl_expr_find(condition, pl_is_udf_call))
        return "add an equality to the condition: a key that both sides share, or a bucket such as the day or "
               "floor(x / 100), with each range exploded into its buckets";
    return "add an equality between the two sides to the condition, so that only rows with the same key are compared";
}

static const char *describe_cost(pl_analysis *analysis, pl_op *join, double pairs) {
    pl_op *left = pl_op_input(join, 0), *right = pl_op_input(join, 1);
    pl_arena *arena = analysis->arena;
    if (pairs >= 0)
        return pl_format(
            arena, "%s times %s make %s%s", pl_format_plural(arena, pl_statistics_of(analysis, left)->max_rows, "row"),
            pl_format_count(arena, pl_statistics_of(analysis, right)->max_rows),
            pl_statistics_of(analysis, left)->rows_are_exact && pl_statistics_of(analysis, right)->rows_are_exact
                ? ""
                : "up to ",
            pl_format_plural(arena, pairs, "pair"));
    for (size_t side = 2; side-- > 0;) {
        const pl_statistics *stats = pl_statistics_of(analysis, pl_op_input(join, side));
        if (stats->max_rows >= 0)
            return pl_format(arena, "each row of %s is paired with %s%s",
                             pl_name_rows(analysis, pl_op_input(join, !side)), stats->rows_are_exact ? "" : "up to ",
                             pl_format_plural(arena, stats->max_rows, "row"));
    }
    return "the work is the product of the two row counts: twice the rows on each side take four times as long";
}

void pl_visit_join_without_keys(pl_lint *lint, pl_op *join) {
    pl_analysis *analysis = lint->analysis;
    double pairs = 1;
    bool has_short_side = false;
    for (size_t side = 0; side < 2; side++) {
        const pl_statistics *stats = pl_statistics_of(analysis, pl_op_input(join, side));
        if (!stats->is_understood || (stats->max_rows >= 0 && stats->max_rows <= 1))
            return;
        pairs = pairs < 0 || stats->max_rows < 0 ? PL_UNKNOWN : pairs * stats->max_rows;
        has_short_side |= stats->max_rows >= 0 ? stats->max_rows <= SHORT_SIDE_ROWS : pl_has_few_rows(stats);
    }
    pl_join_type type = pl_op_options(join)->join_type;
    const pl_expr *condition = pl_op_clause(join, PL_CONDITION);
    // Without a condition, these only ask whether a side is empty.
    if (!condition && (type == PL_JOIN_LEFT_SEMI || type == PL_JOIN_LEFT_ANTI || type == PL_JOIN_EXISTENCE ||
                       (type == PL_JOIN_UNKNOWN && join->cut)))
        return;
    const char *left = pl_name_rows(analysis, pl_op_input(join, 0)),
               *right = pl_name_rows(analysis, pl_op_input(join, 1)),
               *shown = condition ? pl_expr_show(lint->arena, condition) : NULL;
    pl_finding *finding = pl_report(lint, join, pl_format(lint->arena, "%s|%s|%s", left, right, shown ? shown : ""));
    if (!finding)
        return;
    finding->message = pl_format(lint->arena, "this join has no %s, so it pairs every row of %s with every row of %s",
                                 condition || !is_whole(join) ? "key to match on" : "condition", left, right);
    finding->at.label = shown;
    finding->cost = describe_cost(analysis, join, pairs);
    finding->fix.text = advise(lint->arena, join, condition);
    if (has_short_side || (pairs >= 0 && pairs <= FEW_PAIRS))
        finding->severity = PL_INFO;
}
