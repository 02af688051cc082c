#include "analysis/describe.h"
#include "analysis/partitions.h"
#include "analysis/tables.h"
#include "base/hash.h"
#include "base/units.h"
#include "fix/rewrite.h"
#include "lint/rule.h"
#include "plan/canonical.h"
#include "plan/function.h"

enum {
    FROM_BELOW = 1,
    FROM_ABOVE = 2
};

static bool skips_data(pl_scan_format format) {
    return format == PL_FORMAT_PARQUET || format == PL_FORMAT_ORC || format == PL_FORMAT_ICEBERG ||
           format == PL_FORMAT_JDBC;
}

// These still read every byte, but drop rows while they parse them.
static bool skips_parsing(pl_scan_format format) {
    return format == PL_FORMAT_CSV || format == PL_FORMAT_JSON || format == PL_FORMAT_AVRO;
}

static bool is_starred(const pl_expr *filter) {
    return filter->is_starred;
}

static bool takes_filters(pl_op *scan) {
    pl_scan_format format = pl_op_scan(scan)->format;
    return skips_data(format) || skips_parsing(format) ||
           (format == PL_FORMAT_UNKNOWN && pl_expr_find(pl_op_clause(scan, PL_PUSHED_FILTERS), is_starred));
}

static const char *describe_cost(pl_lint *lint, pl_op *scan, pl_op *filter) {
    const pl_statistics *read = pl_statistics_of(lint->analysis, scan),
                        *kept = pl_statistics_of(lint->analysis, filter);
    const char *table = pl_name_rows(lint->analysis, scan);
    if (read->rows_are_exact && kept->rows_are_exact)
        return pl_format(lint->arena, "%s of %s were read to keep %s",
                         pl_format_plural(lint->arena, read->max_rows, "row"), table,
                         pl_format_count(lint->arena, kept->max_rows));
    const char *size = pl_describe_size(lint->analysis, scan);
    const char *rows = size ? pl_format(lint->arena, "%s (%s)", table, size) : table;
    if (pl_op_scan(scan)->format == PL_FORMAT_JDBC)
        return pl_format(lint->arena, "the database sends the rows of %s that this condition then drops", rows);
    if (skips_parsing(pl_op_scan(scan)->format))
        return pl_format(lint->arena, "rows of %s are parsed in full before this condition drops them", rows);
    return pl_format(lint->arena, "this condition skips no part of %s: Spark reads the rows and then drops them", rows);
}

static pl_finding *report(pl_lint *lint, pl_op *scan, pl_op *filter, const char *condition) {
    const char *table = pl_name_rows(lint->analysis, scan);
    pl_finding *finding = pl_report(lint, filter, pl_format(lint->arena, "%s|%s", table, condition));
    if (!finding)
        return NULL;
    finding->at.label = condition;
    finding->cost = describe_cost(lint, scan, filter);
    finding->bytes = pl_size_of(lint->analysis, scan).bytes;
    pl_relate(lint, finding, scan, pl_format(lint->arena, "reads %s without it", table));
    return finding;
}

// Spark adds a time zone, "None" or flags to the arguments that the user wrote.
static const char *show_wrapper(pl_lint *lint, const pl_expr *wrapper) {
    pl_buf text = {.arena = lint->arena};
    for (pl_str rest = pl_str_of(pl_expr_show(lint->arena, wrapper)); rest.len;) {
        if (pl_str_eat(&rest, ", Some(")) {
            pl_str_split(&rest, ')');
            rest = pl_str_drop(rest, pl_str_before(rest, ")").len);
        } else if (pl_str_eat(&rest, ", None)")) {
            pl_buf_puts(&text, ")");
        } else {
            pl_buf_add(&text, pl_str_take(rest, 1));
            rest = pl_str_drop(rest, 1);
        }
    }
    return pl_buf_text(&text);
}

static bool is_arithmetic(const pl_expr *expr) {
    return expr->kind == PL_EXPR_BINARY && expr->name.len == 1 && strchr("+-*/", expr->name.ptr[0]);
}

static const char *advise(pl_lint *lint, pl_op *scan, const pl_condition *condition, pl_rewrite rewrite) {
    const char *column = pl_sql_name(lint->arena, condition->column);
    if (rewrite.sql)
        return rewrite.assumption ? pl_format(lint->arena, "if %s, write %s", rewrite.assumption, rewrite.sql)
                                  : pl_format(lint->arena, "write %s", rewrite.sql);
    if (condition->is_udf)
        return pl_format(lint->arena,
                         "test %s with built-in comparisons in place of the UDF, or add such a test beside it", column);
    if (pl_op_scan(scan)->format == PL_FORMAT_JDBC)
        return pl_format(
            lint->arena,
            "put the condition in the database's own SQL, as in dbtable=\"(SELECT * FROM %s WHERE ...) t\"",
            pl_name_rows(lint->analysis, scan));
    const pl_expr *wrapper = condition->wrapper;
    pl_str type = pl_scan_type_of(scan, condition->column);
    if (is_arithmetic(wrapper))
        return pl_format(lint->arena,
                         "move the arithmetic to the constant's side, so that %s stands alone; mind rounding", column);
    pl_comparison inner;
    if (pl_expr_is_call(wrapper, "CASE") || pl_expr_is_call(wrapper, "if") || pl_as_comparison(wrapper, &inner))
        return pl_format(
            lint->arena,
            "in place of the CASE or when(), compare %s itself with constants, joined by AND and OR; mind NULL",
            column);
    bool is_text = !type.len || pl_str_is(type, "string");
    if (wrapper->kind == PL_EXPR_CAST && wrapper->first == condition->column && !is_text &&
        !pl_str_is(wrapper->name, "string"))
        return pl_format(lint->arena,
                         "compare %s itself with constants of its own type, %.*s; use a range if the cast rounds",
                         column, PL_STR_ARG(type));
    return pl_format(lint->arena,
                     "also compare %s itself with constants (=, <, IN%s), or store %s as a column and filter on that",
                     column, is_text ? ", LIKE 'prefix%'" : "", show_wrapper(lint, wrapper));
}

// A test for some values drops most rows; one for all but some values drops few, and pushing it down would skip little.
static bool is_selective(const pl_expr *term) {
    pl_comparison comparison;
    return term->kind != PL_EXPR_NOT && !(pl_as_comparison(term, &comparison) && strchr("<>", comparison.op[0]) &&
                                          strcmp(comparison.op, "<=>") != 0);
}

static void report_padding(pl_lint *lint, pl_op *scan, const pl_condition *condition) {
    pl_finding *finding = report(lint, scan, condition->filter, "the padding of a CHAR column");
    if (!finding)
        return;
    finding->severity = PL_INFO;
    finding->message = pl_format(
        lint->arena,
        "%s is padded with blanks, as Spark does to a CHAR column, which keeps this condition from the scan of %s",
        pl_expr_show(lint->arena, condition->column), pl_name_rows(lint->analysis, scan));
    finding->fix.text =
        pl_expr_is_call(condition->wrapper, "rpad")
            ? "declare it as STRING; or compare it with no constant longer than its declared length, and on Spark 4 "
              "set "
              "spark.sql.legacy.noCharPaddingInPredicate=true"
            : "declare it as STRING; or on Spark 4, if the files hold padded values, as Spark writes them, set "
              "spark.sql.readSideCharPadding=false and spark.sql.legacy.noCharPaddingInPredicate=true";
}

// The terms of one filter that wrap a column in the same way, as the two bounds of a BETWEEN do.
typedef struct fault {
    const pl_condition *first;
    pl_exprs terms;
} fault;

static void report_wrapped(pl_lint *lint, pl_op *scan, const fault *found) {
    const pl_condition *condition = found->first;
    pl_rewrite rewrite =
        condition->is_udf ? (pl_rewrite){0} : pl_rewrite_terms(scan, found->terms.items, found->terms.count);
    pl_finding *finding = report(lint, scan, condition->filter,
                                 pl_expr_show(lint->arena, condition->python ? condition->wrapper : condition->term));
    if (!finding)
        return;
    const char *wrapper = show_wrapper(lint, condition->wrapper);
    bool drops_many = false;
    PL_EACH (i, found->terms) {
        const pl_expr *term = found->terms.items[i];
        drops_many |= term->kind != PL_EXPR_NOT && (rewrite.sql || condition->is_udf || is_selective(term));
    }
    if (found->terms.count > 1 && !condition->python)
        finding->at.label = pl_describe_keys(lint->arena, &found->terms);
    pl_scan_format format = pl_op_scan(scan)->format;
    finding->message = pl_format(lint->arena, "%s%s keeps this condition from the scan of %s",
                                 condition->is_udf ? "the UDF in " : "", wrapper, pl_name_rows(lint->analysis, scan));
    finding->fix.text = advise(lint, scan, condition, rewrite);
    finding->fix.rewrite = rewrite.assumption ? NULL : rewrite.sql;
    finding->cause = condition->python;
    if (format == PL_FORMAT_PARQUET && rewrite.tests_timestamp)
        finding->gain = "Parquet skips row groups outside the range, unless the files hold INT96 timestamps (write "
                        "them with spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS)";
    else if (rewrite.sql && skips_data(format))
        finding->gain = format == PL_FORMAT_JDBC ? "the database sends only the rows that match"
                                                 : "the scan skips the parts whose statistics rule the condition out";
    if (skips_parsing(format) || !drops_many)
        finding->severity = PL_INFO;
}

// A JDBC source stars the filters that it takes. It takes every plain comparison unless it was told not to.
static void check_jdbc_option(pl_lint *lint, pl_op *scan, const pl_conditions *conditions) {
    const pl_expr *pushed = pl_op_clause(scan, PL_PUSHED_FILTERS);
    if (!pushed || !pushed->count || pushed->is_partial || pl_expr_find(pushed, is_starred) || pl_op_scan(scan)->is_v2)
        return;
    PL_EACH (i, *conditions) {
        const pl_condition *condition = &conditions->items[i];
        if (condition->reach != PL_REACH_PUSHABLE || !condition->column)
            continue;
        pl_finding *finding = report(lint, scan, condition->filter, pl_expr_show(lint->arena, condition->term));
        if (finding) {
            finding->message =
                pl_format(lint->arena, "pushDownPredicate=false keeps this condition from the database that holds %s",
                          pl_name_rows(lint->analysis, scan));
            finding->fix.text = "remove .option(\"pushDownPredicate\", \"false\")";
            finding->gain = "the database sends only the rows that match";
        }
        return;
    }
}

typedef struct column_state {
    unsigned bounds;  // that pushed comparisons already set
    bool has_rewrite; // some wrapped condition on it has one
    bool is_partition;
} column_state;

static column_state *state_of(pl_lint *lint, pl_map *columns, const pl_expr *column) {
    void **slot = pl_map_slot(lint->arena, columns, pl_expr_hash(column));
    return *slot = *slot ? *slot : PL_NEW(lint->arena, column_state);
}

static unsigned bounds_set_by(const pl_expr *term) {
    pl_comparison comparison;
    if (!pl_as_comparison(term, &comparison))
        return pl_expr_is_call(term, "StartsWith") ? FROM_BELOW | FROM_ABOVE : 0;
    bool is_range = strchr("<>", comparison.op[0]) && strcmp(comparison.op, "<=>") != 0;
    return !is_range ? FROM_BELOW | FROM_ABOVE : comparison.op[0] == '>' ? FROM_BELOW : FROM_ABOVE;
}

typedef PL_VEC(fault *) faults;

static void add_term(pl_arena *arena, pl_map *by_wrapper, faults *all, const pl_condition *condition) {
    void **slot =
        pl_map_slot(arena, by_wrapper, pl_hash_int(pl_expr_hash(condition->wrapper), condition->filter->index));
    if (!*slot)
        PL_PUSH(arena, *all, *slot = PL_NEW(arena, fault));
    fault *same = *slot;
    same->first = same->first ? same->first : condition;
    PL_PUSH(arena, same->terms, condition->term);
}

static void check_wrapped(pl_lint *lint, pl_op *scan, const pl_conditions *conditions) {
    pl_map columns = {0}, by_wrapper = {0};
    faults found = {0};
    pl_exprs partition_columns = pl_scan_ends_with_schema(scan) ? (pl_exprs){0} : pl_partition_columns(scan);
    PL_EACH (i, partition_columns)
        state_of(lint, &columns, partition_columns.items[i])->is_partition = true;
    pl_rewrite *rewrites = PL_NEW_ARRAY(lint->arena, pl_rewrite, conditions->count);
    PL_EACH (i, *conditions) {
        const pl_condition *condition = &conditions->items[i];
        if (condition->reach == PL_REACH_PUSHABLE && condition->column)
            state_of(lint, &columns, condition->column)->bounds |= bounds_set_by(condition->term);
        if (condition->reach == PL_REACH_BLOCKED && !condition->is_udf) {
            rewrites[i] = pl_rewrite_terms(scan, &condition->term, 1);
            state_of(lint, &columns, condition->column)->has_rewrite |= rewrites[i].sql != NULL;
        }
    }
    PL_EACH (i, *conditions) {
        const pl_condition *condition = &conditions->items[i];
        if (condition->reach != PL_REACH_BLOCKED || state_of(lint, &columns, condition->column)->is_partition)
            continue;
        // Where the scan's text is cut, the column may be a partition column after all.
        if (scan->cut && !pl_scan_type_of(scan, condition->column).len)
            continue;
        const column_state *column = state_of(lint, &columns, condition->column);
        // In "year(d) = 2024 AND month(d) = 3", the first part's rewrite is the fix for both.
        bool is_covered =
            rewrites[i].sql ? column->bounds == (FROM_BELOW | FROM_ABOVE) : column->bounds || column->has_rewrite;
        bool cannot_match = rewrites[i].matches_prefix && pl_op_scan(scan)->format == PL_FORMAT_ORC;
        if (!is_covered && pl_is_char_padding(condition->wrapper))
            report_padding(lint, scan, condition);
        else if (!is_covered && !cannot_match)
            add_term(lint->arena, &by_wrapper, &found, condition);
    }
    PL_EACH (i, found)
        report_wrapped(lint, scan, found.items[i]);
}

static void visit(pl_lint *lint, pl_op *scan) {
    if (scan->plan->lacks & PL_LACKS_COLUMNS)
        return;
    pl_conditions conditions = pl_conditions_above(lint->analysis, scan);
    bool has_wrapped = false;
    PL_EACH (i, conditions)
        has_wrapped |= conditions.items[i].reach == PL_REACH_BLOCKED;
    if (has_wrapped && takes_filters(scan))
        check_wrapped(lint, scan, &conditions);
    if (conditions.count && pl_op_scan(scan)->format == PL_FORMAT_JDBC)
        check_jdbc_option(lint, scan, &conditions);
}

const pl_check pl_check_missing_pushdown = {
    .kinds = {PL_ON(PL_OP_SCAN)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS | PL_LACKS_COLUMNS,
    .visit = visit,
};
