#include "analysis/condition.h"
#include "analysis/describe.h"
#include "analysis/replan.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "lint/rule.h"

#define LARGE_BYTES (256 * PL_MIB)
#define NEAR_LIMIT_BYTES (6 * PL_GIB)
// What Spark estimates for a source that it cannot size is 8 EiB, less the columns that are not read.
#define UNSIZED_BYTES (1024 * 1024 * PL_GIB)
enum {
    FAR_ABOVE = 4, // a hash table can be a few times larger than the rows that Spark compared with the threshold
    SMALLEST_ROW_BYTES = 16
};

// The source, if all its rows are broadcast. An estimate shrinks for no filter or aggregate, so only then is it true.
static pl_op *whole_source(pl_op *op) {
    do
        op = pl_op_input(op, 0);
    while (pl_op_has(op, PL_IS_PLUMBING) || pl_op_is(op, PL_OP_PROJECT) ||
           (pl_op_is(op, PL_OP_FILTER) && pl_drops_only_nulls(op)));
    if (pl_op_is(op, PL_OP_SCAN) && pl_op_scan(op)->is_whole &&
        pl_op_clause_text(op, PL_PARTITION_FILTERS).len <= strlen("[]") && !pl_op_clause_text(op, PL_SCAN_FILTERS).len)
        return op;
    return pl_op_is(op, PL_OP_RANGE) ? op : NULL;
}

static pl_size size_of(pl_lint *lint, pl_op *broadcast) {
    const pl_op *stage = pl_op_is(broadcast->parent, PL_OP_BROADCAST_STAGE) ? broadcast->parent : NULL;
    if (broadcast->measured && broadcast->measured->bytes >= 0)
        return (pl_size){PL_SIZE_LOG, broadcast->measured->bytes};
    if (stage && stage->stated_bytes >= 0)
        return (pl_size){PL_SIZE_STAGE, stage->stated_bytes};
    const pl_op *below = pl_op_input(broadcast, 0);
    while (pl_op_has(below, PL_IS_PLUMBING) || pl_op_is(below, PL_OP_PROJECT) || pl_op_is(below, PL_OP_FILTER))
        below = pl_op_input(below, 0);
    bool may_have_size = lint->analysis->plan->estimates || lint->settings->table_sizes.count;
    if (!pl_op_is(below, PL_OP_RANGE) && !pl_op_is(below, PL_OP_SHUFFLE) && !may_have_size)
        return (pl_size){0};
    const pl_statistics *stats = pl_statistics_of(lint->analysis, broadcast);
    if (pl_size_is_measured(stats->size) && !stats->size.is_bound)
        return stats->size;
    pl_op *source = whole_source(broadcast);
    if (pl_op_is(source, PL_OP_RANGE) && !stats->size.evidence)
        return (pl_size){PL_SIZE_ESTIMATE, stats->max_rows * SMALLEST_ROW_BYTES};
    return source && stats->size.bytes < UNSIZED_BYTES ? stats->size : (pl_size){0};
}

static const char *advise(pl_lint *lint, pl_op *broadcast, const char *rows) {
    pl_op *join = pl_op_skip_up(pl_op_consumer(broadcast));
    if (pl_op_is(join, PL_OP_NESTED_LOOP_JOIN))
        return pl_format(lint->arena, "give the join an equality, or select fewer rows and columns of %s", rows);
    if (join && pl_was_replanned(lint->analysis, join))
        return "AQE chose this broadcast: set spark.sql.adaptive.autoBroadcastJoinThreshold=10m, or add "
               ".hint(\"merge\") to the join";
    return pl_format(
        lint->arena,
        "remove F.broadcast(...) or the BROADCAST hint from %s; if there is none, Spark took it for small, so add "
        ".hint(\"merge\") to it",
        rows);
}

static void visit(pl_lint *lint, pl_op *broadcast) {
    pl_size size = size_of(lint, broadcast);
    double threshold = lint->settings->broadcast_threshold;
    bool is_near_limit = size.bytes >= NEAR_LIMIT_BYTES && !size.is_bound;
    if (!size.evidence || size.bytes < LARGE_BYTES || (size.bytes < FAR_ABOVE * threshold && !is_near_limit))
        return;
    const char *rows = pl_name_rows(lint->analysis, broadcast);
    pl_op *join = pl_op_skip_up(pl_op_consumer(broadcast));
    pl_finding *finding =
        pl_report(lint, broadcast, pl_format(lint->arena, "%s|%s", rows, join ? pl_describe_join_keys(join) : ""));
    if (!finding)
        return;
    const char *hedge = pl_size_is_measured(size) ? "" : size.is_bound ? "up to " : "an estimated ";
    finding->message =
        pl_format(lint->arena, "%s%s of %s is broadcast%s", hedge, pl_format_bytes(lint->arena, size.bytes), rows,
                  !is_near_limit            ? ""
                  : size.bytes < 8 * PL_GIB ? ", and Spark fails at 8 GiB"
                                            : ", and Spark refuses 8 GiB or more");
    finding->cost = pl_format(lint->arena, "the driver collects it and every executor holds a copy%s",
                              threshold > 0 ? pl_format(lint->arena, "; it is %s times the broadcast threshold of %s",
                                                        pl_format_count(lint->arena, size.bytes / threshold),
                                                        pl_format_bytes(lint->arena, threshold))
                                            : "");
    finding->fix.text = advise(lint, broadcast, rows);
    finding->bytes = size.bytes;
    finding->severity = is_near_limit ? PL_ERROR : size.is_bound ? PL_INFO : PL_WARNING;
}

const pl_check pl_check_large_broadcast = {
    .kinds = {PL_ON(PL_OP_BROADCAST)},
    .needs = PL_LACKS_OPERATORS,
    .visit = visit,
};
