#include "analysis/describe.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "fix/advice.h"
#include "lint/rule.h"

// Passes what stands between a join and the read of its shuffle, in either direction.
static pl_op *beyond_plumbing(pl_op *op, bool upwards) {
    while (!pl_op_is(op, PL_OP_SHUFFLE_READ) && (pl_op_has(op, PL_IS_PLUMBING) || pl_op_is(op, PL_OP_SORT)))
        op = upwards ? pl_op_consumer(op) : pl_op_input(op, 0);
    return op;
}

// The read of this input of a join, if its partitions were split.
static pl_op *split_read(pl_op *join, size_t side) {
    pl_op *op = beyond_plumbing(pl_op_input(join, side), false);
    return pl_op_is(op, PL_OP_SHUFFLE_READ) && pl_op_options(op)->is_skewed ? op : NULL;
}

static const char *advise_finding_keys(pl_arena *arena, const pl_exprs *keys) {
    return pl_format(arena, "find the hot keys with .groupBy(%s).count().orderBy(F.desc(\"count\"))",
                     keys->count ? pl_quote_keys(arena, keys) : "keys");
}

static void check_join(pl_lint *lint, pl_op *join) {
    pl_analysis *analysis = lint->analysis;
    pl_finding *finding =
        pl_op_options(join)->is_skewed ? pl_report(lint, join, pl_identify_join(analysis, join)) : NULL;
    if (!finding)
        return;
    pl_op *reads[2] = {split_read(join, 0), split_read(join, 1)};
    size_t side = !reads[0] && reads[1];
    pl_op *skewed = !reads[0] == !reads[1] ? join : reads[side];
    const char *keys = pl_describe_join_keys(join);
    pl_exprs side_keys = pl_keys_of(lint->arena, pl_op_clause(join, side ? PL_RIGHT_KEYS : PL_LEFT_KEYS));
    finding->message = pl_format(lint->arena, "AQE split oversized partitions of %s in this join%s%s",
                                 pl_name_rows(analysis, skewed), *keys ? " on " : "", keys);
    finding->cost =
        pl_format(lint->arena, "a few keys hold much of the %s, and each piece reads the other side's partition again",
                  pl_size_is_measured(pl_size_of(analysis, skewed))
                      ? pl_format_bytes(lint->arena, pl_size_of(analysis, skewed).bytes)
                      : "data");
    finding->fix.text = pl_format(
        lint->arena,
        "if the join is still slow, %s; drop them if they are placeholders, or broadcast the other side if it is small",
        advise_finding_keys(lint->arena, &side_keys));
    for (size_t i = 0; i < 2; i++)
        pl_relate(lint, finding, reads[i], "split here");
}

static void check_read(pl_lint *lint, pl_op *read) {
    if (!pl_op_options(read)->is_skewed)
        return;
    pl_op *user = beyond_plumbing(pl_op_consumer(read), true);
    if (pl_op_is(user, PL_OP_SHUFFLE_READ) || (pl_op_is_shuffle_join(user) && pl_op_options(user)->is_skewed))
        return;
    pl_op *shuffle = pl_op_skip_down(read);
    shuffle = shuffle && shuffle->reuses ? shuffle->reuses : shuffle;
    pl_partitioning made = pl_op_is(shuffle, PL_OP_SHUFFLE) ? pl_shuffle_partitioning(shuffle) : (pl_partitioning){0};
    const char *keys = made.keys.count ? pl_describe_keys(lint->arena, &made.keys.items[0]) : "",
               *rows = pl_name_rows(lint->analysis, read);
    pl_finding *finding = pl_report(lint, read, pl_format(lint->arena, "%s|%s", keys, rows));
    if (!finding)
        return;
    finding->message =
        pl_format(lint->arena, "AQE split oversized partitions of %s%s%s", rows, *keys ? ", hashed on " : "", keys);
    if (pl_describe_size(lint->analysis, read))
        finding->cost = pl_format(lint->arena, "the shuffle holds %s", pl_describe_size(lint->analysis, read));
    finding->fix.text = made.keys.count
                            ? pl_format(lint->arena, "if the split was not expected, %s",
                                        advise_finding_keys(lint->arena, &made.keys.items[0]))
                            : "to get larger or smaller pieces, set spark.sql.adaptive.advisoryPartitionSizeInBytes";
}

static void visit(pl_lint *lint, pl_op *op) {
    if (pl_op_is(op, PL_OP_SHUFFLE_READ))
        check_read(lint, op);
    else
        check_join(lint, op);
}

const pl_check pl_check_aqe_skew_split = {
    .kinds = {PL_ON_SHUFFLE_JOINS, PL_ON(PL_OP_SHUFFLE_READ)},
    .needs = PL_LACKS_OPERATORS,
    .visit = visit,
};
