#include "analysis/describe.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "fix/rewriter.h"
#include "lint/rule.h"

enum {
    SMALL_ROWS = 1000,
    SLIGHT_ROWS = 100000 // one connection reads these in a second or two
};

// The first operator above that does more than pass on, move or cache the scan's rows; `last` is the one below it.
static pl_op *user_of(pl_op *scan, pl_op **last) {
    pl_op *op = scan->parent;
    for (*last = scan; op; op = op->parent) {
        if (pl_op_is(op, PL_OP_SUBQUERY) ||
            (!pl_op_has(op, PL_IS_PLUMBING) && !pl_op_is(op, PL_OP_PROJECT) && !pl_op_is(op, PL_OP_FILTER) &&
             !pl_op_is(op, PL_OP_SHUFFLE) && !pl_op_is(op, PL_OP_CACHE) && !pl_op_is(op, PL_OP_CACHE_SCAN)))
            break;
        *last = op;
    }
    return op;
}

// A column that Spark can split the read by. Keys tend to come first.
static const pl_expr *splittable_column(pl_op *scan) {
    for (const pl_expr *column = pl_expr_child(pl_op_clause(scan, PL_OUTPUT), 0); column; column = column->next) {
        pl_str type = column->kind == PL_EXPR_COLUMN ? pl_scan_type_of(scan, column) : (pl_str){0};
        if (pl_is_integer_type(type) || pl_str_is(type, "date") || pl_str_is(type, "timestamp") ||
            pl_str_starts(type, "decimal"))
            return column;
    }
    return NULL;
}

static bool is_lookup(const pl_expr *filter) {
    return filter->is_starred && (pl_expr_is_call(filter, "EqualTo") || pl_expr_is_call(filter, "In"));
}

static const char *advise(pl_lint *lint, pl_op *scan) {
    const pl_expr *column = splittable_column(scan);
    if (!column)
        return "read with spark.read.jdbc(url, table, predicates=[...]), which opens a connection for each condition, "
               "or set "
               "partitionColumn, lowerBound, upperBound and numPartitions for a number or date column";
    const char *name = pl_expr_show(lint->arena, column);
    return pl_format(
        lint->arena,
        "add .options(partitionColumn=\"%s\", lowerBound=MIN, upperBound=MAX, numPartitions=8), with the range of "
        "%s or of another indexed number or date%s",
        name, name, pl_str_has(pl_op_scan(scan)->table, "(") ? "; pass the query as dbtable=\"(SELECT ...) t\"" : "");
}

static void visit(pl_lint *lint, pl_op *scan) {
    if (!pl_scan_is_jdbc(scan) || pl_op_scan(scan)->jdbc_partitions != 1 || pl_op_scan(scan)->is_reduced)
        return;
    pl_op *last, *user = user_of(scan, &last);
    if (pl_op_is(user, PL_OP_BROADCAST) || pl_op_is(user, PL_OP_LOCAL_LIMIT) || pl_op_is(user, PL_OP_COLLECT_LIMIT) ||
        pl_op_is(user, PL_OP_GAP))
        return;
    const pl_statistics *read = pl_statistics_of(lint->analysis, scan);
    double rows = read->max_rows >= 0 ? read->max_rows : pl_statistics_of(lint->analysis, last)->max_rows;
    if ((read->size.evidence == PL_SIZE_GIVEN && read->size.bytes <= lint->settings->broadcast_threshold) ||
        (rows >= 0 && rows <= (read->max_rows >= 0 ? SLIGHT_ROWS : SMALL_ROWS)))
        return;
    const char *table = pl_name_rows(lint->analysis, scan);
    pl_finding *finding = pl_report(lint, scan, pl_str_copy(lint->arena, pl_op_scan(scan)->table));
    if (!finding)
        return;
    finding->message = pl_format(lint->arena, "one connection reads %s from the database", table);
    finding->at.label = "numPartitions=1";
    finding->cost = pl_format(lint->arena, "one task fetches %s, and does all the work up to the first shuffle",
                              rows >= 0                              ? pl_format_plural(lint->arena, rows, "row")
                              : read->size.evidence == PL_SIZE_GIVEN ? pl_describe_size(lint->analysis, scan)
                                                                     : "every row");
    finding->fix.text = advise(lint, scan);
    if (rows >= 0 ? rows <= SLIGHT_ROWS : pl_expr_find(pl_op_clause(scan, PL_PUSHED_FILTERS), is_lookup) != NULL)
        finding->severity = PL_INFO;
}

const pl_check pl_check_serial_jdbc_scan = {
    .kinds = {PL_ON(PL_OP_SCAN)},
    .needs = PL_LACKS_OPERATORS,
    .visit = visit,
};
