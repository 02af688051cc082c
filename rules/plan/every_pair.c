#include "rules/plan/every_pair.h"

#include "analysis/describe.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "fix/join_condition.h"
#include "fix/sql.h"

enum {
    SHORT_SIDE_ROWS = 100,
    FEW_PAIRS = 1000000
};

typedef struct product {
    pl_op *join; // NULL when there is nothing to report
    const pl_statistics *sides[2];
    double pairs; // or PL_UNKNOWN
    bool is_slight;
    pl_join_condition condition;
} product;

// A LocalTableScan prints no row count, and is often the one row of a VALUES that holds parameters.
static bool may_be_one_row(const pl_statistics *side, const pl_statistics *other) {
    if (side->max_rows >= 0)
        return side->max_rows <= 1;
    return !side->is_understood || (pl_has_few_rows(side) && !other->is_local);
}

static product decide(pl_analysis *analysis, pl_op *join) {
    product found = {join, .pairs = 1};
    for (size_t side = 0; side < 2; side++)
        found.sides[side] = pl_statistics_of(analysis, pl_op_input(join, side));
    for (size_t side = 0; side < 2; side++) {
        const pl_statistics *stats = found.sides[side];
        if (!stats->is_understood || may_be_one_row(stats, found.sides[!side]))
            return (product){0};
        found.pairs = found.pairs < 0 || stats->max_rows < 0 ? PL_UNKNOWN : found.pairs * stats->max_rows;
        found.is_slight |= stats->max_rows >= 0 ? stats->max_rows <= SHORT_SIDE_ROWS : pl_has_few_rows(stats);
    }
    pl_join_type type = pl_arguments_of(join)->join_type;
    // Without a condition, these only ask whether a side is empty.
    if (!pl_op_expr(join, PL_CONDITION) && (pl_join_only_tests_left(type) || (type == PL_JOIN_UNKNOWN && join->cut)))
        return (product){0};
    found.is_slight |= found.pairs >= 0 && found.pairs <= FEW_PAIRS;
    found.condition = pl_join_condition_of(analysis, join);
    return found;
}

static const char *describe_cost(pl_analysis *analysis, const product *found) {
    pl_arena *arena = analysis->arena;
    if (found->pairs >= 0)
        return pl_format(arena, "%s times %s make %s%s", pl_format_plural(arena, found->sides[0]->max_rows, "row"),
                         pl_format_count(arena, found->sides[1]->max_rows),
                         found->sides[0]->rows_are_exact && found->sides[1]->rows_are_exact ? "" : "up to ",
                         pl_format_plural(arena, found->pairs, "pair"));
    for (size_t side = 2; side-- > 0;)
        if (found->sides[side]->max_rows >= 0)
            return pl_format(arena, "each row of %s is paired with %s%s",
                             pl_name_rows(analysis, pl_op_input(found->join, !side)),
                             found->sides[side]->rows_are_exact ? "" : "up to ",
                             pl_format_plural(arena, found->sides[side]->max_rows, "row"));
    return "the work is the product of the two row counts: twice the rows on each side take four times as long";
}

static const char *describe_lack(const product *found) {
    switch (found->condition.form) {
    case PL_NO_CONDITION:
    case PL_PYTHON_CONDITION:
        return "has no condition";
    case PL_EQUALITY_CONDITION:
        return "does not use its equality as a key";
    default:
        return "has no key to match on";
    }
}

static void report(pl_lint *lint, const product *found) {
    pl_analysis *analysis = lint->analysis;
    pl_op *join = found->join, *left = pl_op_input(join, 0), *right = pl_op_input(join, 1);
    const pl_expr *condition = pl_op_expr(join, PL_CONDITION);
    pl_finding *finding =
        pl_report(lint, join,
                  pl_format(lint->arena, "%s|%s|%s", pl_identify_rows(analysis, left),
                            pl_identify_rows(analysis, right), condition ? pl_expr_show(lint->arena, condition) : ""));
    pl_expr_split(lint->arena, condition, "AND", &finding->terms);
    finding->message = pl_format(lint->arena, "this join %s, so it pairs every row of %s with every row of %s",
                                 describe_lack(found), pl_name_rows(analysis, left), pl_name_rows(analysis, right));
    finding->at.label = condition ? pl_sql_show(analysis, join, condition) : NULL;
    finding->cost = describe_cost(analysis, found);
    finding->fix = pl_join_condition_fix(analysis, join, &found->condition);
    if (found->is_slight)
        finding->severity = PL_INFO;
}

void pl_visit_join_without_keys(pl_lint *lint, pl_op *join) {
    product found = decide(lint->analysis, join);
    if (found.join)
        report(lint, &found);
}
