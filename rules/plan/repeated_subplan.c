#include "analysis/describe.h"
#include "analysis/repeats.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "lint/rule.h"
#include "plan/function.h"

typedef struct facts {
    const pl_repeat *repeat;
    pl_op *first, *second;
    const pl_expr *python_call; // NULL when there is none, or it is not printed
    bool is_measured;           // the size of a copy's result
    bool reads_few_rows;
    pl_flag are_same; // unless they differ in read options, which no plan prints
} facts;

static pl_flag reuses_exchanges(const pl_lint *lint) {
    if (lint->app->is_logged)
        return pl_app_setting_is(lint->app, lint->query, "spark.sql.exchange.reuse", "false") ? PL_FLAG_FALSE
                                                                                              : PL_FLAG_TRUE;
    PL_EACH (i, lint->analysis->plan->ops)
        if (pl_op_is(lint->analysis->plan->ops.items[i], PL_OP_REUSED_EXCHANGE))
            return PL_FLAG_TRUE;
    return PL_FLAG_UNKNOWN;
}

// Spark sees the options, so where it reuses exchanges and did not reuse these, they differ.
static pl_flag are_same(const pl_repeat *repeat, pl_flag reuse) {
    if (!repeat->has_read_options || !repeat->shuffles || reuse == PL_FLAG_FALSE)
        return PL_FLAG_TRUE;
    return reuse == PL_FLAG_TRUE ? PL_FLAG_FALSE : PL_FLAG_UNKNOWN;
}

static facts judge(pl_analysis *analysis, const pl_repeat *repeat, pl_flag reuse) {
    pl_op *first = repeat->copies.items[0], *second = repeat->copies.items[1];
    const pl_tables *tables = pl_tables_of(analysis, first);
    return (facts){
        repeat,
        first,
        second,
        repeat->python ? pl_function_call(pl_expr_child(pl_op_expr(repeat->python, PL_FUNCTIONS), 0)) : NULL,
        pl_size_is_measured(pl_size_of(analysis, second)),
        tables->sources == 1 && pl_has_few_rows(pl_statistics_of(analysis, tables->first_source)),
        are_same(repeat, reuse),
    };
}

static const char *describe_work(pl_lint *lint, const facts *found) {
    const pl_repeat *repeat = found->repeat;
    const char *shuffles = pl_format_plural(lint->arena, (double)repeat->shuffles, "shuffle");
    if (!repeat->python)
        return shuffles;
    const char *python = "a Python function";
    if (found->python_call)
        python = pl_format(lint->arena, "the Python UDF %s", pl_expr_show(lint->arena, found->python_call));
    return repeat->shuffles ? pl_format(lint->arena, "%s and %s", python, shuffles) : python;
}

static pl_fix fix_for(pl_arena *arena, const pl_repeat *repeat) {
    const char *cache = "select what you need of the DataFrame that is used more than once, and .cache() it; in SQL, "
                        "CACHE TABLE name AS SELECT ...";
    // Spark reuses equal exchanges unless it is told not to, or the source cannot compare its scans.
    const char *reuse = repeat->shuffles ? "if spark.sql.exchange.reuse is false, set it to true; otherwise " : "";
    return pl_manual_fix(pl_format(arena, "%s%s", reuse, cache));
}

static void report(pl_lint *lint, const facts *found) {
    pl_arena *arena = lint->arena;
    const pl_repeat *repeat = found->repeat;
    const char *tables = pl_name_rows(lint->analysis, found->first);
    pl_finding *finding =
        pl_report(lint, found->second,
                  pl_format(arena, "%s|%d|%s", pl_identify_rows(lint->analysis, found->first), repeat->python != NULL,
                            pl_identify_essentials(lint->analysis, found->first)));
    const char *times = repeat->copies.count == 2 ? "twice" : pl_format(arena, "%zu times", repeat->copies.count);
    finding->message =
        pl_format(arena, "the same work on %s, with %s, is done %s", tables, describe_work(lint, found), times);
    finding->at.label = "computed again";
    finding->cost = pl_format(arena, "each copy reads %s again", tables);
    if (found->is_measured)
        finding->cost =
            pl_format(arena, "%s, and makes %s", finding->cost, pl_describe_size(lint->analysis, found->second));
    if (repeat->has_read_options)
        finding->cost =
            pl_format(arena, "%s; the plan does not show whether the reads have the same options", finding->cost);
    finding->fix = fix_for(arena, repeat);
    if (found->reads_few_rows || found->are_same == PL_FLAG_UNKNOWN)
        finding->severity = PL_INFO;
    PL_EACH (i, repeat->copies)
        pl_relate(lint, finding, repeat->copies.items[i], i ? "and again" : "computed here");
}

static void finish(pl_lint *lint) {
    if (lint->analysis->plan->lacks & PL_LACKS_COLUMN_IDS)
        return;
    pl_repeats repeats = pl_find_repeats(lint->analysis);
    pl_flag reuse = repeats.count ? reuses_exchanges(lint) : PL_FLAG_UNKNOWN;
    PL_EACH (i, repeats) {
        facts found = judge(lint->analysis, repeats.items[i], reuse);
        if (found.are_same != PL_FLAG_FALSE)
            report(lint, &found);
    }
}

const pl_check pl_check_repeated_subplan = {
    .kinds = {PL_ON(PL_OP_SHUFFLE), PL_ON(PL_OP_PYTHON_UDF), PL_ON(PL_OP_ARROW_UDF), PL_ON(PL_OP_USER_CODE)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS | PL_LACKS_COLUMN_IDS | PL_LACKS_SCAN_FIELDS,
    .finish = finish,
};
