#include "analysis/describe.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "fix/advice.h"
#include "lint/rule.h"
#include "plan/function.h"

// One task gets through this much in seconds.
#define SLIGHT_BYTES (128 * PL_MIB)
#define RISKY_BYTES (16 * PL_GIB)

static bool is_unbounded(const pl_statistics *stats) {
    return stats->is_understood && !stats->is_few_per_task && !pl_has_few_rows(stats);
}

// `rows` is where they are best measured.
static pl_finding *report(pl_lint *lint, pl_op *op, pl_op *rows, const char *what) {
    const pl_statistics *stats = pl_statistics_of(lint->analysis, rows);
    const char *tables = pl_name_rows(lint->analysis, rows);
    pl_finding *finding = pl_report(lint, op, pl_format(lint->arena, "%s|%s", what, tables));
    if (!finding)
        return NULL;
    pl_size size = pl_size_of(lint->analysis, rows);
    bool is_measured = pl_size_is_measured(size), is_exact = is_measured && !size.is_bound;
    finding->message = pl_format(lint->arena, "%s puts every %s of %s through one task", what,
                                 stats->is_aggregated ? "aggregated row" : "row", tables);
    const char *amount = size.evidence && !(stats->is_joined && size.evidence == PL_SIZE_ESTIMATE)
                             ? pl_describe_size(lint->analysis, rows)
                             : "all the rows";
    finding->cost = pl_format(lint->arena, "one core works through %s, however large the cluster is", amount);
    finding->bytes = is_measured ? size.bytes : 0;
    if (is_exact && size.bytes >= RISKY_BYTES)
        finding->severity = PL_ERROR;
    else if (stats->is_aggregated && !(is_exact && size.bytes >= SLIGHT_BYTES))
        finding->severity = PL_INFO;
    return finding;
}

// The shuffle that Spark added for the operator. Without one, the rows were in one partition already.
static pl_op *own_shuffle(pl_op *op) {
    do
        op = pl_op_input(op, 0);
    while (pl_op_has(op, PL_IS_PLUMBING) || pl_op_is(op, PL_OP_SORT) || pl_op_is(op, PL_OP_WINDOW_LIMIT) ||
           (pl_op_is(op, PL_OP_PROJECT) && op->type.engine != PL_ENGINE_SPARK));
    op = op && op->reuses ? op->reuses : op;
    if (!pl_op_is(op, PL_OP_SHUFFLE) || pl_op_options(op)->origin > PL_ORIGIN_REQUIRED)
        return NULL;
    pl_partitioning made = pl_shuffle_partitioning(op);
    bool is_constant = made.kind == PL_HASH_PARTITIONING && made.keys.count;
    for (size_t i = 0; is_constant && i < made.keys.items[0].count; i++)
        is_constant = made.keys.items[0].items[i]->kind == PL_EXPR_LITERAL;
    return made.kind == PL_SINGLE_PARTITION || (is_constant && !(op->plan->lacks & PL_LACKS_COLUMNS)) ? op : NULL;
}

static const char *advise_window(pl_lint *lint, pl_op *window, const pl_expr *call) {
    const char *partition =
        "give the window a partition key, as in Window.partitionBy(\"key\") or OVER (PARTITION BY key)";
    if (pl_expr_is_call(call, "row_number"))
        return pl_format(lint->arena, "%s; if you only need unique ids, use F.monotonically_increasing_id()",
                         partition);
    if (call && !pl_op_clause(window, PL_ORDER))
        return pl_format(lint->arena,
                         "compute %s once with .agg(...) and crossJoin that one row, or in SQL as a scalar subquery",
                         pl_function_show(lint->arena, call));
    return partition;
}

static void check_window(pl_lint *lint, pl_op *window) {
    pl_str keys = pl_op_clause_text(window, PL_KEYS);
    pl_op *shuffle = keys.len && !pl_holds_column_id(keys) ? own_shuffle(window) : NULL;
    if (!shuffle || !is_unbounded(pl_statistics_of(lint->analysis, shuffle)))
        return;
    // RAPIDS lists the columns that it passes on before the functions.
    const pl_expr *call = NULL;
    for (const pl_expr *item = pl_expr_child(pl_op_clause(window, PL_FUNCTIONS), 0); item && !call; item = item->next)
        call = item->kind == PL_EXPR_COLUMN ? NULL : pl_function_call(item);
    pl_finding *finding = report(lint, window, shuffle,
                                 pl_format(lint->arena, "%s over a window with no partition key",
                                           call ? pl_function_show(lint->arena, call) : "a function"));
    if (!finding)
        return;
    finding->fix.text = advise_window(lint, window, call);
    pl_relate(lint, finding, shuffle, "into one partition");
}

static void check_function(pl_lint *lint, pl_op *function) {
    pl_op *shuffle = own_shuffle(function);
    if (!shuffle || !is_unbounded(pl_statistics_of(lint->analysis, shuffle)))
        return;
    pl_finding *finding = report(lint, function, shuffle, "a function over a group with no key");
    if (!finding)
        return;
    finding->fix.text =
        "group by a key, as in .groupBy(\"key\"), or use built-in aggregates, which every task starts on its own rows";
    pl_relate(lint, finding, shuffle, "into one partition");
}

static void check_shuffle(pl_lint *lint, pl_op *shuffle) {
    pl_origin origin = pl_op_options(shuffle)->origin;
    if (origin == PL_ORIGIN_REQUIRED)
        return;
    pl_partitioning made = pl_shuffle_partitioning(shuffle);
    // Spark 2.4 prints no origin, but only a user asks for round robin.
    bool is_users = origin == PL_ORIGIN_REPARTITION_BY_NUMBER ||
                    (origin == PL_ORIGIN_UNKNOWN && made.kind == PL_ROUND_ROBIN_PARTITIONING);
    if (!is_users || made.count != 1 || !is_unbounded(pl_statistics_of(lint->analysis, shuffle)))
        return;
    const char *call = pl_name_repartition(shuffle);
    pl_finding *finding = report(lint, shuffle, shuffle, call + 1);
    if (!finding)
        return;
    finding->fix.text = pl_format(
        lint->arena, "remove %s; if you need one file, make it the last step, after filters and aggregates", call);
    // When its layout is thrown away, that is the finding to read.
    finding->cause = shuffle;
}

static void check_coalesce(pl_lint *lint, pl_op *coalesce) {
    if (pl_op_options(coalesce)->count != 1 || !is_unbounded(pl_statistics_of(lint->analysis, coalesce)))
        return;
    pl_finding *finding = report(lint, coalesce, coalesce, "coalesce(1)");
    if (!finding)
        return;
    finding->at.label = "all the work since the last shuffle runs in this task";
    finding->fix.text =
        "remove .coalesce(1); if you need one file, end with .repartition(1), which keeps the work before it parallel";
}

static void visit(pl_lint *lint, pl_op *op) {
    if (pl_op_is(op, PL_OP_WINDOW))
        check_window(lint, op);
    else if (pl_op_is(op, PL_OP_USER_CODE))
        check_function(lint, op);
    else if (pl_op_is(op, PL_OP_SHUFFLE))
        check_shuffle(lint, op);
    else
        check_coalesce(lint, op);
}

const pl_check pl_check_single_partition = {
    .kinds = {PL_ON(PL_OP_WINDOW), PL_ON(PL_OP_USER_CODE), PL_ON(PL_OP_SHUFFLE), PL_ON(PL_OP_COALESCE)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS,
    .visit = visit,
};
