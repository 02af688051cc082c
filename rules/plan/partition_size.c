#include "analysis/describe.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "fix/advice.h"
#include "lint/rule.h"

#define GOOD_BYTES (128 * PL_MIB)
#define LARGE_BYTES (2 * GOOD_BYTES)

typedef struct oversized {
    pl_op *shuffle;
    pl_op *read; // by AQE, or NULL
    double bytes, count;
} oversized;

// Shuffles that take their count from the session have one fix, so they make one finding.
typedef PL_VEC(oversized) oversized_shuffles;

// Enough for partitions of 128 MiB, rounded up to two digits.
static double good_count(double bytes) {
    double count = bytes / GOOD_BYTES, step = 1;
    while (count / step > 100)
        step *= 10;
    double whole = (double)(int64_t)(count / step);
    return (whole + (whole < count / step)) * step;
}

static pl_finding *report(pl_lint *lint, const oversized *found, const char *setting) {
    pl_arena *arena = lint->arena;
    const char *tables = pl_name_rows(lint->analysis, found->shuffle);
    pl_finding *finding = pl_report(lint, found->shuffle, pl_format(arena, "%s|%s", setting, tables));
    if (!finding)
        return NULL;
    finding->message = pl_format(arena, "this shuffle of %s has partitions of %s on average", tables,
                                 pl_format_bytes(arena, found->bytes / found->count));
    finding->cost =
        pl_format(arena, "%s, before compression, go to %s; a task that gets far more than 128 MiB is likely to spill",
                  pl_format_bytes(arena, found->bytes), pl_format_plural(arena, found->count, "partition"));
    finding->gain = pl_format(arena, "partitions of about %s, if the keys are many and even",
                              pl_format_bytes(arena, found->bytes / good_count(found->bytes)));
    finding->bytes = found->bytes;
    return finding;
}

static void report_repartition(pl_lint *lint, const oversized *found) {
    const char *call = pl_name_repartition(found->shuffle);
    pl_finding *finding = report(lint, found, call);
    if (finding)
        finding->fix.text =
            pl_format(lint->arena, "change the %.0f in %s to %.0f", found->count, call, good_count(found->bytes));
}

static void visit(pl_lint *lint, pl_op *shuffle) {
    pl_op *stage = pl_op_is(shuffle->parent, PL_OP_SHUFFLE_STAGE) ? shuffle->parent : NULL;
    double bytes = shuffle->measured && shuffle->measured->bytes >= 0 ? shuffle->measured->bytes
                   : stage                                            ? stage->stated_bytes
                                                                      : PL_UNKNOWN;
    if (bytes < LARGE_BYTES)
        return;
    pl_partitioning made = pl_shuffle_partitioning(shuffle);
    pl_op *read = stage && pl_op_is(stage->parent, PL_OP_SHUFFLE_READ) ? stage->parent : NULL;
    pl_origin origin = pl_op_options(shuffle)->origin;
    bool is_numbered =
        origin == PL_ORIGIN_REPARTITION_BY_NUMBER || (made.kind == PL_ROUND_ROBIN_PARTITIONING && !origin);
    // One partition is the business of single-partition. A split or local read does not follow the partitions.
    if (made.kind == PL_SINGLE_PARTITION || made.count < 1 + is_numbered || bytes / made.count < LARGE_BYTES ||
        origin == PL_ORIGIN_REBALANCE ||
        (read &&
         (!pl_op_options(read)->is_coalesced || pl_op_options(read)->is_skewed || pl_op_options(read)->is_local)))
        return;
    oversized found = {shuffle, read, bytes, made.count};
    if (is_numbered) {
        report_repartition(lint, &found);
        return;
    }
    oversized_shuffles *all = lint->state = lint->state ? lint->state : PL_NEW(lint->arena, oversized_shuffles);
    PL_PUSH(lint->arena, *all, found);
}

static void finish(pl_lint *lint) {
    const oversized_shuffles *all = lint->state;
    if (!all)
        return;
    const oversized *largest = all->items;
    PL_EACH (i, *all)
        largest = all->items[i].bytes > largest->bytes ? &all->items[i] : largest;
    pl_finding *finding = report(lint, largest, "spark.sql.shuffle.partitions");
    if (!finding)
        return;
    finding->fix.text = pl_format(lint->arena,
                                  "set spark.sql.shuffle.partitions=%.0f, or "
                                  "spark.sql.adaptive.coalescePartitions.initialPartitionNum if that is set%s",
                                  good_count(largest->bytes),
                                  largest->read ? "; AQE merged partitions by their compressed size, so also lower "
                                                  "spark.sql.adaptive.advisoryPartitionSizeInBytes"
                                                : "");
    PL_EACH (i, *all)
        pl_relate(lint, finding, all->items[i].shuffle,
                  pl_format(lint->arena, "%s a partition",
                            pl_format_bytes(lint->arena, all->items[i].bytes / all->items[i].count)));
}

const pl_check pl_check_partition_size = {
    .kinds = {PL_ON(PL_OP_SHUFFLE)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS,
    .visit = visit,
    .finish = finish,
};
