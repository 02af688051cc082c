#include <ctype.h>

#include "analysis/condition.h"
#include "analysis/describe.h"
#include "analysis/partitions.h"
#include "analysis/tables.h"
#include "base/calendar.h"
#include "base/units.h"
#include "lint/rule.h"
#include "plan/function.h"

static pl_finding *report(pl_lint *lint, pl_op *scan, const pl_expr *about) {
    const char *table = pl_name_rows(lint->analysis, scan), *size = pl_describe_size(lint->analysis, scan);
    pl_finding *finding =
        pl_report(lint, scan, pl_format(lint->arena, "%s|%s", table, pl_expr_show(lint->arena, about)));
    if (!finding)
        return NULL;
    pl_exprs columns = pl_partition_columns(scan);
    double count = pl_op_scan(scan)->partitions;
    finding->at.label = pl_format(lint->arena, "partitioned by %s", pl_describe_keys(lint->arena, &columns));
    finding->cost =
        pl_format(lint->arena, "Spark lists and opens %s of %s%s",
                  count > 1 ? pl_format(lint->arena, "all %s", pl_format_plural(lint->arena, count, "partition"))
                            : "every partition",
                  table, size ? pl_format(lint->arena, " (%s)", size) : "");
    finding->gain = "only the partitions that match are read";
    finding->bytes = pl_size_of(lint->analysis, scan).bytes;
    return finding;
}

static const char *advise(pl_lint *lint, const pl_post_scan_filter *late) {
    const char *column = pl_expr_show(lint->arena, late->column), *test = pl_expr_show(lint->arena, late->test);
    if (late->python)
        return pl_format(lint->arena, "test %s with built-in functions in place of %s; any of them prunes", column,
                         test);
    if (late->test != late->term)
        return pl_format(lint->arena,
                         "give every arm of the OR a condition on %s, or read %s by itself and UNION ALL the rest",
                         column, test);
    if (late->barrier)
        return pl_format(lint->arena, "filter on %s first, before %s", test,
                         pl_op_is(late->barrier, PL_OP_SAMPLE)
                             ? ".sample(...)"
                             : "the step that calls rand(), monotonically_increasing_id() or the like");
    return pl_format(lint->arena,
                     "filter on %s in a step of its own, right after the read and before any rand() or UDF", test);
}

static void report_late_test(pl_lint *lint, pl_op *scan, const pl_post_scan_filter *late) {
    pl_finding *finding = report(lint, scan, late->test);
    if (!finding)
        return;
    finding->message = pl_format(lint->arena, "%s is read whole, although the query filters on its partition column %s",
                                 pl_name_rows(lint->analysis, scan), pl_expr_show(lint->arena, late->column));
    finding->fix.text = advise(lint, late);
    finding->cause = late->python;
    pl_relate(lint, finding, late->filter,
              pl_format(lint->arena, "tests %s after the read",
                        pl_expr_show(lint->arena, late->python ? late->test : late->term)));
}

// No plan prints the type of a partition column, so its name has to do.
static bool is_named_like_time(pl_arena *arena, const pl_expr *column) {
    static const char *const PARTS[] = {"date",    "day",  "month",  "year", "hour", "week",
                                        "quarter", "time", "period", "ymd",  "yyyy"};
    static const char *const WORDS[] = {"dt", "ds", "ts", "hr", "yr", "on", "at"};
    char *name = pl_str_copy(arena, column->name);
    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    for (size_t i = 0; i < PL_COUNT(PARTS); i++)
        if (strstr(name, PARTS[i]))
            return true;
    for (pl_str rest = pl_str_of(name); rest.len;) {
        pl_str word = pl_str_split(&rest, '_');
        for (size_t i = 0; i < PL_COUNT(WORDS); i++)
            if (pl_str_is(word, WORDS[i]))
                return true;
    }
    return false;
}

static bool tests_time(pl_op *scan, const pl_condition *condition) {
    pl_comparison comparison;
    pl_date date;
    if (condition->reach == PL_REACH_NEVER || !condition->column || condition->term->kind == PL_EXPR_NOT)
        return false;
    pl_str type = pl_scan_type_of(scan, condition->column);
    if (type.len)
        return pl_str_is(type, "date") || pl_str_starts(type, "timestamp");
    return pl_as_comparison(condition->term, &comparison) &&
           pl_date_parse(pl_str_take(comparison.value->text, strlen("yyyy-MM-dd")), pl_str_of("yyyy-MM-dd"), &date);
}

static void check_other_time(pl_lint *lint, pl_op *scan) {
    pl_exprs columns = pl_partition_columns(scan);
    const pl_expr *partition = NULL;
    for (size_t i = 0; i < columns.count && !partition; i++)
        partition = is_named_like_time(lint->arena, columns.items[i]) ? columns.items[i] : NULL;
    pl_conditions conditions = partition ? pl_conditions_above(lint->analysis, scan) : (pl_conditions){0};
    PL_EACH (i, conditions) {
        const pl_condition *condition = &conditions.items[i];
        if (!tests_time(scan, condition))
            continue;
        pl_finding *finding = report(lint, scan, condition->column);
        if (!finding)
            return;
        const char *tested = pl_expr_show(lint->arena, condition->column), *name = pl_expr_show(lint->arena, partition);
        finding->severity = PL_INFO;
        finding->message =
            pl_format(lint->arena, "%s is read whole: the query filters on %s, but the partitions are by %s",
                      pl_name_rows(lint->analysis, scan), tested, name);
        finding->fix.text = pl_format(lint->arena, "if %s follows %s, add a condition on %s for the same period as %s",
                                      name, tested, name, pl_expr_show(lint->arena, condition->term));
        pl_relate(lint, finding, condition->filter, pl_expr_show(lint->arena, condition->term));
        return;
    }
}

static void visit(pl_lint *lint, pl_op *scan) {
    if ((scan->plan->lacks & PL_LACKS_COLUMNS) || !pl_reads_all_partitions(scan))
        return;
    pl_post_scan_filter late = pl_post_scan_partition_filter(lint->analysis, scan);
    if (late.filter)
        report_late_test(lint, scan, &late);
    else
        check_other_time(lint, scan);
}

const pl_check pl_check_missing_partition_pruning = {
    .kinds = {PL_ON(PL_OP_SCAN)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS | PL_LACKS_COLUMNS,
    .visit = visit,
};
