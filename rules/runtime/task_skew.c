#include "analysis/describe.h"
#include "base/units.h"
#include "lint/runtime.h"

enum {
    TIME_RATIO = 7,
    TIME_RATIO_IF_MERGED = 3, // the other tasks each do the work of many partitions
    TIME_RATIO_IF_SPLIT = 10, // AQE has dealt with it, and its pieces are never even
    BUSY_ROUNDS = 3,          // of large tasks on every core; then none of them holds the stage up
    DATA_RATIO = 5,           // without it, the first tasks of a cold JVM would look like skew
    MIN_ROWS = 10000,
};
#define MIN_BYTES PL_MIB
#define MIN_MERGED_BYTES (16 * PL_MIB) // well over the least that AQE packs into a task
// A split or a merged partition has up to half of this, and the remainder beside it can be as small as it likes.
#define LARGER_THAN_A_SPLIT (256 * PL_MIB)

static double usual(const pl_stage *stage, const pl_quartiles *spread) {
    return stage->tasks.count == 2 ? spread->min : spread->median;
}

// Whether AQE packed small shuffle partitions into the stage's tasks, aiming at a task or more for each core.
static bool has_merged_partitions(const pl_lint *lint, const pl_stage *stage) {
    const pl_ops *ops = pl_stage_ops(lint, stage);
    bool merged = false;
    PL_EACH (i, *ops) {
        pl_op *op = ops->items[i];
        if (pl_op_is(op, PL_OP_SHUFFLE_READ) && (pl_op_options(op)->is_local || pl_op_options(op)->is_skewed))
            return false;
        merged |= pl_op_is(op, PL_OP_SHUFFLE_READ) && pl_op_options(op)->is_coalesced;
    }
    return merged && stage->cores > 1 && !stage->total.input_rows &&
           !pl_app_setting_is(lint->app, stage->query, "spark.sql.adaptive.coalescePartitions.parallelismFirst",
                              "false");
}

static bool was_split(pl_op *op) {
    return pl_op_is_shuffle_join(op) && pl_op_options(op)->is_skewed;
}

// The tasks with at least half of each.
static size_t count_alike(const pl_stage *stage, double ms, double bytes, double rows) {
    size_t count = 0;
    PL_EACH (i, stage->tasks) {
        const pl_task *task = &stage->tasks.items[i];
        count += task->run_ms >= ms / 2 && task->read_bytes >= bytes / 2 && task->read_rows >= rows / 2;
    }
    return count;
}

static const char *keys_of(pl_arena *arena, pl_op *op, pl_clause clause) {
    pl_exprs keys = pl_keys_of(arena, pl_op_clause(op, clause));
    return keys.count ? pl_describe_keys(arena, &keys) : "its key";
}

// What keeps AQE from splitting the partition, where a setting does; else NULL.
static const char *advise_aqe(const pl_lint *lint, const pl_stage *stage, pl_op *join) {
    const char *name = "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes";
    const pl_app *app = lint->app;
    double bytes = (double)stage->slowest.shuffle_read_bytes;
    if (!pl_app_spark_at_least(app, 3, 0) || pl_op_options(join)->join_type == PL_JOIN_FULL_OUTER || was_split(join))
        return NULL;
    if (!pl_app_uses_aqe(app, stage->query))
        return "set spark.sql.adaptive.enabled=true";
    if (pl_app_setting_is(app, stage->query, "spark.sql.adaptive.skewJoin.enabled", "false"))
        return "set spark.sql.adaptive.skewJoin.enabled=true";
    if (bytes <= pl_app_setting_number(app, stage->query, name, 256 * PL_MIB))
        return pl_format(lint->arena, "set %s and spark.sql.adaptive.advisoryPartitionSizeInBytes to %s", name,
                         pl_size_setting(lint->arena, bytes / 4 < 64 * PL_MIB ? bytes / 4 : 64 * PL_MIB));
    const char *force = "spark.sql.adaptive.forceOptimizeSkewedJoin";
    return pl_app_spark_at_least(app, 3, 3) && !pl_app_setting_is(app, stage->query, force, "true")
               ? pl_format(lint->arena, "set %s=true", force)
               : NULL;
}

static void explain_join(pl_lint *lint, pl_finding *finding, pl_op *join) {
    pl_arena *arena = lint->arena;
    pl_join_type type = pl_op_options(join)->join_type;
    const char *aqe = advise_aqe(lint, finding->stage, join);
    const char *key = keys_of(arena, join, type == PL_JOIN_RIGHT_OUTER ? PL_RIGHT_KEYS : PL_LEFT_KEYS);
    const char *split = aqe ? pl_format(arena, "%s, so that AQE splits the partition", aqe)
                            : pl_format(arena, "join the most frequent values of %s apart, with a broadcast", key);
    // Only a side that the join keeps whole has NULL keys, and it must have rows enough to fill the slow task.
    double kept_rows = pl_measured_rows(lint, pl_op_input(join, type == PL_JOIN_RIGHT_OUTER));
    bool keeps_nulls = type == PL_JOIN_LEFT_OUTER || type == PL_JOIN_RIGHT_OUTER || type == PL_JOIN_FULL_OUTER;
    if (keeps_nulls && (kept_rows < 0 || 2 * kept_rows >= (double)finding->stage->slowest.shuffle_read_rows)) {
        finding->likely_cause = pl_format(arena, "the outer join keeps rows whose %s is NULL", key);
        finding->fix.text = pl_format(arena, "join the non-NULL rows and union the rest back; or %s", split);
    } else {
        finding->likely_cause = pl_format(arena, "a few values of %s have most of the rows", key);
        finding->fix.text = split;
    }
    if (was_split(join))
        finding->likely_cause = pl_format(
            arena, "%s; AQE split the partition, but cannot split what one map task wrote", finding->likely_cause);
}

static void explain(pl_lint *lint, pl_finding *finding, pl_op *op) {
    pl_arena *arena = lint->arena;
    const pl_stage *stage = finding->stage;
    pl_op *shuffle = pl_stage_shuffle(lint, stage);
    pl_partitioning spread = shuffle ? pl_shuffle_partitioning(shuffle) : (pl_partitioning){0};
    const char *key = spread.keys.count ? pl_describe_keys(arena, &spread.keys.items[0]) : "the key";
    if (pl_op_is_shuffle_join(op)) {
        explain_join(lint, finding, op);
    } else if (stage->slowest.shuffle_read_bytes < stage->slowest.input_bytes || !stage->slowest.shuffle_read_bytes) {
        finding->likely_cause =
            "one file, row group or source partition is far larger than the rest, and cannot be split";
        finding->fix.text =
            "store the input in pieces of even size (Parquet splits by row group; gzip does not split), or "
            "call .repartition(...) right after reading it";
    } else {
        finding->likely_cause = pl_format(arena, "a few values of %s, or NULL, have most of the rows", key);
        if (!stage->query)
            finding->fix.text =
                "use reduceByKey or aggregateByKey in place of groupByKey; for a join, filter the frequent "
                "keys out and handle them apart";
        else if (spread.kind == PL_RANGE_PARTITIONING)
            finding->fix.text =
                pl_format(arena, "sort by a unique column after %s, so that equal values can be split", key);
        else if (pl_op_is(op, PL_OP_WINDOW))
            finding->fix.text =
                "add a column to the window's partitionBy, or filter the frequent values out and handle them apart";
        else if (shuffle && pl_op_options(shuffle)->origin > PL_ORIGIN_REQUIRED)
            finding->fix.text =
                pl_format(arena,
                          "repartition by more columns than %s; before a write, use .hint(\"rebalance\", "
                          "...), which splits large partitions",
                          key);
        else
            finding->fix.text = pl_format(
                arena, "group by %s and a salt such as (F.rand() * 16).cast(\"int\") first, then combine the groups",
                key);
    }
}

static void check_stage(pl_lint *lint, const pl_stage *stage) {
    pl_arena *arena = lint->arena;
    double slowest = stage->run_ms.max;
    double median = usual(stage, &stage->run_ms);
    double bytes = (double)(stage->slowest.input_bytes + stage->slowest.shuffle_read_bytes);
    double rows = (double)(stage->slowest.input_rows + stage->slowest.shuffle_read_rows);
    bool by_bytes = bytes >= MIN_BYTES && bytes >= DATA_RATIO * usual(stage, &stage->read_bytes);
    bool by_rows = rows >= MIN_ROWS && rows >= DATA_RATIO * usual(stage, &stage->read_rows);
    if (stage->tasks.count < 2 || !(by_bytes || by_rows))
        return;
    pl_op *op = pl_stage_subject(lint, stage);
    bool merged = bytes >= MIN_MERGED_BYTES && has_merged_partitions(lint, stage);
    double times = slowest / (median > 1 ? median : 1);
    double enough = was_split(op) ? TIME_RATIO_IF_SPLIT : merged ? TIME_RATIO_IF_MERGED : TIME_RATIO;
    if (times < enough || (stage->tasks.count == 2 && !merged && bytes < LARGER_THAN_A_SPLIT))
        return;
    // A split that holds the middle of no row group is empty, which says nothing about the sizes of the others.
    bool has_empty_splits = !stage->total.shuffle_read_bytes && stage->total.input_rows && !stage->read_rows.median;
    size_t large = count_alike(stage, 0, by_rows ? 0 : bytes, by_rows ? rows : 0);
    if (stage->cores && large > 1 && large >= (has_empty_splits ? 1 : BUSY_ROUNDS) * (size_t)stage->cores)
        return;
    size_t stragglers = count_alike(stage, slowest, by_bytes ? bytes : 0, by_rows ? rows : 0);
    pl_finding *finding = pl_report(lint, op, pl_identify_work(lint, stage, op));
    const char *ratio = pl_format_count(arena, times);
    const char *where = pl_name_stage_inline(arena, stage, op);
    finding->message =
        stragglers > 1
            ? pl_format(arena, "%zu tasks of %s are up to %s times slower than the rest", stragglers, where, ratio)
            : pl_format(arena, "one task of %s is %s times slower than the rest", where, ratio);
    finding->cost = pl_format(arena, "%s ran %s and read %s; the %s task ran %s and read %s; %s",
                              stragglers > 1 ? "the slowest" : "it", pl_format_millis(arena, slowest),
                              by_bytes ? pl_format_bytes(arena, bytes) : pl_format_plural(arena, rows, "row"),
                              stage->tasks.count == 2 ? "other" : "median", pl_format_millis(arena, median),
                              by_bytes ? pl_format_bytes(arena, usual(stage, &stage->read_bytes))
                                       : pl_format_plural(arena, usual(stage, &stage->read_rows), "row"),
                              pl_stage_share(lint, stage));
    explain(lint, finding, op);
    finding->gain = pl_format(arena, "up to %s", pl_format_millis(arena, slowest - median));
    finding->task_ms = finding->wall_ms = slowest - median;
    finding->root_cause = PL_CAUSE_SKEW;
}

const pl_check pl_check_task_skew = {.reports_effect = true, .stage = check_stage};
