#include "lint/runtime.h"

#include "analysis/describe.h"
#include "analysis/tables.h"
#include "base/text.h"
#include "base/units.h"
#include "fix/advice.h"

// A cluster unpacks the script into a new folder for each run.
static const char *without_folder(pl_arena *arena, pl_str site) {
    pl_str file = pl_str_after_last(pl_str_after(site, " at "), '/');
    return pl_format(arena, "%.*s|%.*s", PL_STR_ARG(pl_str_before(site, " at ")), PL_STR_ARG(file));
}

const char *pl_identify_work(pl_lint *lint, const pl_stage *stage, pl_op *op) {
    if (!op)
        return stage ? without_folder(lint->arena, pl_str_of(stage->name)) : "";
    if (pl_op_has(op, PL_IS_JOIN))
        return pl_identify_join(lint->analysis, op);
    // The values in a filter, like the count of a shuffle, differ from one run of a query to the next.
    pl_exprs keys = pl_keys_of(lint->arena, pl_op_clause(op, PL_KEYS));
    if (pl_op_clause(op, PL_CONDITION))
        pl_expr_columns(lint->arena, pl_op_clause(op, PL_CONDITION), &keys);
    return pl_format(lint->arena, "%.*s|%s|%s", PL_STR_ARG(op->name), pl_describe_keys(lint->arena, &keys),
                     pl_name_rows(lint->analysis, op));
}

static void add_to(pl_arena *arena, pl_map *lists, uint64_t key, pl_op *op) {
    void **slot = pl_map_slot(arena, lists, key);
    pl_ops *list = *slot = *slot ? *slot : PL_NEW(arena, pl_ops);
    PL_PUSH(arena, *list, op);
}

// Each stage's operators under its address, and the shuffles that it reads under the complement of that.
pl_map pl_group_by_stage(pl_arena *arena, const pl_plan *plan) {
    pl_map lists = {0};
    PL_EACH (i, plan->ops) {
        pl_op *op = plan->ops.items[i];
        if (!op->measured || !pl_op_runs(op))
            continue;
        add_to(arena, &lists, (uintptr_t)op->measured->stage, op);
        if (pl_op_is(op, PL_OP_SHUFFLE) && op->measured->reader)
            add_to(arena, &lists, ~(uint64_t)(uintptr_t)op->measured->reader, op);
    }
    return lists;
}

const pl_ops *pl_stage_ops(const pl_lint *lint, const pl_stage *stage) {
    static const pl_ops NONE = {0};
    const pl_ops *ops = pl_map_get(&lint->stage_ops, (uintptr_t)stage);
    return ops ? ops : &NONE;
}

static int weight_of(const pl_op *op) {
    if (pl_op_is_shuffle_join(op))
        return 7;
    if (pl_op_is(op, PL_OP_WINDOW) || pl_op_is(op, PL_OP_COGROUP) || pl_op_is(op, PL_OP_USER_CODE))
        return 6;
    if (pl_op_has(op, PL_IS_AGGREGATE))
        return 5;
    if (pl_op_has(op, PL_IS_JOIN) || pl_op_is(op, PL_OP_PYTHON_UDF) || pl_op_is(op, PL_OP_ARROW_UDF))
        return 4;
    if (pl_op_is(op, PL_OP_SORT) || pl_op_is(op, PL_OP_WRITE))
        return 3;
    if (pl_op_is(op, PL_OP_SCAN) || pl_op_is(op, PL_OP_CACHE_SCAN))
        return 2;
    return !pl_op_has(op, PL_IS_PLUMBING);
}

pl_op *pl_stage_subject(const pl_lint *lint, const pl_stage *stage) {
    const pl_ops *ops = pl_stage_ops(lint, stage);
    pl_op *subject = NULL;
    PL_EACH (i, *ops)
        if (weight_of(ops->items[i]) && (!subject || weight_of(ops->items[i]) >= weight_of(subject)))
            subject = ops->items[i];
    return subject ? subject : pl_stage_shuffle(lint, stage);
}

pl_op *pl_stage_shuffle(const pl_lint *lint, const pl_stage *stage) {
    const pl_ops *read = pl_map_get(&lint->stage_ops, ~(uint64_t)(uintptr_t)stage);
    pl_op *largest = NULL;
    for (size_t i = 0; read && i < read->count; i++)
        if (!largest || read->items[i]->measured->bytes > largest->measured->bytes)
            largest = read->items[i];
    return largest;
}

const char *pl_name_stage(pl_arena *arena, const pl_stage *stage, pl_op *op) {
    const char *number = pl_stage_number(arena, stage);
    if (pl_op_has(op, PL_IS_JOIN) && op->id != PL_UNKNOWN && pl_op_options(op)->join_type)
        return pl_format(arena, "%.*s %s (%d), stage %s", PL_STR_ARG(op->name),
                         pl_join_type_name(pl_op_options(op)->join_type), op->id, number);
    if (op)
        return pl_format(arena, "%s, stage %s", pl_op_title(op), number);
    return *stage->name ? pl_format(arena, "stage %s (%s)", number, pl_shorten(arena, pl_str_of(stage->name), 60))
                        : pl_format(arena, "stage %s", number);
}

const char *pl_name_stage_inline(pl_arena *arena, const pl_stage *stage, pl_op *op) {
    return pl_format(arena, "%s%s", pl_name_stage(arena, stage, op), op ? "," : "");
}

const char *pl_name_cache(pl_arena *arena, const pl_cache *cache) {
    pl_str name = pl_str_of(cache->name);
    // Spark names a DataFrame's cache by its plan, or "In-memory table t".
    pl_str scanned = pl_str_trim(pl_str_after(pl_str_before(pl_str_after(name, "FileScan "), "["), " "));
    pl_str path = pl_str_after_last(pl_str_before(pl_str_after(name, " paths)["), "]"), '/');
    if (pl_str_eat(&name, "In-memory table "))
        return pl_str_copy(arena, name);
    if (scanned.len || (path.len && !pl_str_has(path, "...")))
        return pl_shorten(arena, scanned.len ? scanned : path, 60);
    pl_buf text = {.arena = arena};
    pl_buf_add_without_ids(&text, name);
    return pl_format(arena, "\"%s\"", pl_shorten(arena, pl_buf_str(&text), 60));
}

const char *pl_stage_share(const pl_lint *lint, const pl_stage *stage) {
    double whole = (double)(stage->query ? stage->query->total : lint->app->total).run_ms;
    return pl_format(lint->arena, "the stage is %.0f%% of the %s",
                     whole > 0 ? 100 * (double)stage->total.run_ms / whole : 0, stage->query ? "query" : "run");
}

double pl_floor_for_all_cores(const pl_stage *stage) {
    return 1000 * (double)stage->cores;
}

double pl_measured_rows(const pl_lint *lint, const pl_op *op) {
    if (op && op->measured && op->measured->rows >= 0)
        return op->measured->rows;
    const pl_statistics *stats = pl_statistics_of(lint->analysis, op);
    return stats->rows_are_exact ? stats->max_rows : PL_UNKNOWN;
}

const char *pl_size_setting(pl_arena *arena, double bytes) {
    double mebibytes = bytes < PL_MIB ? 1 : bytes < 0x1p60 ? (double)(int64_t)(bytes / PL_MIB) : 0x1p40;
    return (int64_t)mebibytes % 1024 ? pl_format(arena, "%.0fm", mebibytes)
                                     : pl_format(arena, "%.0fg", mebibytes / 1024);
}

static const char *advise_scan_tasks(const pl_lint *lint, const pl_stage *stage, double count) {
    const char *name = "spark.sql.files.maxPartitionBytes";
    double split = pl_app_setting_number(lint->app, stage->query, name, 128 * PL_MIB);
    double tasks = (double)stage->tasks.count;
    double read = (double)stage->query->file_bytes;
    if (count > tasks && read > 0 && read / tasks < split)
        split = read / tasks;
    double wanted = split * tasks / count;
    const char *set =
        pl_format(lint->arena, "set %s=%s", name, pl_size_setting(lint->arena, wanted < PL_GIB ? wanted : PL_GIB));
    if (count <= tasks)
        return set;
    // A split that holds the middle of no row group is empty, so the splits are already smaller than the row groups.
    const char *repartition = pl_format(lint->arena, "call .repartition(%.0f) right after reading", count);
    return stage->total.input_rows && !stage->read_rows.p25
               ? repartition
               : pl_format(lint->arena, "%s; if the files' row groups are larger than that, %s", set, repartition);
}

// AQE only ever merges the partitions that spark.sql.shuffle.partitions makes.
static const char *advise_shuffle_tasks(const pl_lint *lint, const pl_stage *stage, pl_op *shuffle, double count) {
    const pl_app *app = lint->app;
    const char *initial = "spark.sql.adaptive.coalescePartitions.initialPartitionNum";
    bool uses_aqe = pl_app_uses_aqe(app, stage->query);
    const char *name =
        uses_aqe && pl_app_setting(app, stage->query, initial) ? initial : "spark.sql.shuffle.partitions";
    double made = shuffle ? pl_shuffle_partitioning(shuffle).count : PL_UNKNOWN;
    made = made > 0 ? made : pl_app_setting_number(app, stage->query, name, 200);
    const char *partitions = pl_format(lint->arena, "%s=%.0f", name, count);
    if (!uses_aqe || (double)stage->partitions >= made || count <= (double)stage->partitions)
        return pl_format(lint->arena, "set %s", partitions);
    const char *advisory = pl_format(lint->arena, "spark.sql.adaptive.advisoryPartitionSizeInBytes=%s",
                                     pl_size_setting(lint->arena, (double)stage->total.shuffle_read_bytes / count));
    return count > made ? pl_format(lint->arena, "set %s and %s", partitions, advisory)
                        : pl_format(lint->arena, "set %s, so that AQE merges fewer partitions", advisory);
}

const char *pl_advise_task_count(const pl_lint *lint, const pl_stage *stage, double count) {
    pl_op *shuffle = pl_stage_shuffle(lint, stage);
    const pl_ops *ops = pl_stage_ops(lint, stage);
    bool wants_more = count > (double)stage->tasks.count;
    bool scans_files = false;
    PL_EACH (i, *ops) {
        if (wants_more && pl_op_is(ops->items[i], PL_OP_COALESCE))
            return pl_format(lint->arena, "replace the .coalesce(...) with .repartition(%.0f)", count);
        scans_files |= ops->items[i]->measured->files > 0;
    }
    if (shuffle && pl_op_options(shuffle)->origin == PL_ORIGIN_REPARTITION_BY_NUMBER)
        return pl_format(lint->arena, "change the count in %s to %.0f", pl_name_repartition(lint->analysis, shuffle),
                         count);
    if (shuffle && pl_shuffle_partitioning(shuffle).kind == PL_SINGLE_PARTITION)
        return "give the window or aggregate a key to partition by, so that its rows do not all meet in one task";
    if (stage->total.shuffle_read_bytes)
        return stage->query ? advise_shuffle_tasks(lint, stage, shuffle, count)
                            : pl_format(lint->arena, "pass numPartitions=%.0f to the operation that shuffles", count);
    if (stage->job && pl_str_starts(pl_str_of(stage->job->description), "Listing leaf files"))
        return pl_format(lint->arena,
                         "these tasks list folders: set spark.sql.sources.parallelPartitionDiscovery.parallelism=%.0f, "
                         "or read the table through a catalog",
                         count);
    if (scans_files && stage->query)
        return advise_scan_tasks(lint, stage, count);
    return pl_format(lint->arena, "call .%s(%.0f) on the input", wants_more ? "repartition" : "coalesce", count);
}

double pl_executor_cores(const pl_app *app) {
    return app->executors.count && PL_LAST(app->executors)->cores ? (double)PL_LAST(app->executors)->cores : 1;
}

bool pl_app_is_local(const pl_app *app) {
    pl_str master = pl_str_of(pl_app_setting(app, NULL, "spark.master"));
    return pl_str_is(master, "local") || pl_str_starts(master, "local[");
}

const char *pl_heap_setting(const pl_app *app) {
    return pl_app_is_local(app) ? "spark.driver.memory" : "spark.executor.memory";
}

double pl_heap_bytes(const pl_app *app) {
    double value = pl_app_setting_number(app, NULL, pl_heap_setting(app), PL_GIB);
    return value <= 0 ? PL_GIB : value < PL_MIB ? value * PL_MIB : value; // a bare number counts MiB
}
