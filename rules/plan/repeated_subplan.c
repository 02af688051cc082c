#include "analysis/describe.h"
#include "analysis/repeats.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "lint/rule.h"
#include "plan/function.h"

static const char *describe_work(pl_lint *lint, const pl_repeat *repeat) {
    const char *shuffles = pl_format_plural(lint->arena, (double)repeat->shuffles, "shuffle");
    if (!repeat->python)
        return shuffles;
    const pl_expr *call = pl_function_call(pl_expr_child(pl_op_clause(repeat->python, PL_FUNCTIONS), 0));
    return pl_format(lint->arena, "%s%s%s",
                     call ? pl_format(lint->arena, "the Python UDF %s", pl_expr_show(lint->arena, call))
                          : "a Python function",
                     repeat->shuffles ? " and " : "", repeat->shuffles ? shuffles : "");
}

static void report(pl_lint *lint, const pl_repeat *repeat) {
    pl_op *first = repeat->copies.items[0], *second = repeat->copies.items[1];
    const char *tables = pl_name_rows(lint->analysis, first),
               *essentials = pl_describe_essentials(lint->analysis, first), *work = describe_work(lint, repeat);
    pl_finding *finding =
        pl_report(lint, second, pl_format(lint->arena, "%s|%d|%s", tables, repeat->python != NULL, essentials));
    if (!finding)
        return;
    finding->message =
        pl_format(lint->arena, "the same work on %s, with %s, is done %s", tables, work,
                  repeat->copies.count == 2 ? "twice" : pl_format(lint->arena, "%zu times", repeat->copies.count));
    finding->at.label = "computed again";
    finding->cost = pl_format(lint->arena, "each copy reads %s again%s", tables,
                              pl_size_is_measured(pl_size_of(lint->analysis, second))
                                  ? pl_format(lint->arena, ", and makes %s", pl_describe_size(lint->analysis, second))
                                  : "");
    finding->fix.text =
        "select what you need of the DataFrame that is used more than once, and .cache() it; in SQL, CACHE "
        "TABLE name AS SELECT ...";
    // Spark reuses equal exchanges unless it is told not to, or the source cannot compare its scans.
    if (repeat->shuffles)
        finding->fix.text = pl_format(lint->arena, "if spark.sql.exchange.reuse is false, set it to true; otherwise %s",
                                      finding->fix.text);
    if (pl_has_few_rows(pl_statistics_of(lint->analysis, pl_tables_of(lint->analysis, first)->first_source)) &&
        pl_tables_of(lint->analysis, first)->sources == 1)
        finding->severity = PL_INFO;
    PL_EACH (i, repeat->copies)
        pl_relate(lint, finding, repeat->copies.items[i], i ? "and again" : "computed here");
}

static void finish(pl_lint *lint) {
    if (lint->analysis->plan->lacks & PL_LACKS_COLUMN_IDS)
        return;
    pl_repeats repeats = pl_find_repeats(lint->analysis);
    PL_EACH (i, repeats)
        report(lint, repeats.items[i]);
}

const pl_check pl_check_repeated_subplan = {
    .kinds = {PL_ON(PL_OP_SHUFFLE), PL_ON(PL_OP_PYTHON_UDF), PL_ON(PL_OP_ARROW_UDF), PL_ON(PL_OP_USER_CODE)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS | PL_LACKS_COLUMN_IDS,
    .finish = finish,
};
