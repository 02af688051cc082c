#include "fix/advice.h"

#include "analysis/describe.h"
#include "analysis/statistics.h"
#include "analysis/tables.h"

const char *pl_advise_broadcast(pl_analysis *analysis, pl_op *join, size_t side) {
    const char *table = pl_sole_table(analysis, pl_op_input(join, side)),
               *other = pl_sole_table(analysis, pl_op_input(join, !side));
    // After a groupBy or a limit, it is the result that is small and not the table.
    const pl_statistics *stats = pl_statistics_of(analysis, pl_op_input(join, side));
    if (table && !stats->is_aggregated && !stats->is_limited && !(other && strcmp(table, other) == 0))
        return pl_format(analysis->arena,
                         "join with F.broadcast(%s), or in SQL /*+ BROADCAST(%s) */, in place of any other join hint",
                         table, table);
    return pl_format(analysis->arena,
                     "wrap the join's %s side in F.broadcast(...), or in SQL put /*+ BROADCAST(its_alias) */, in place "
                     "of any other join hint",
                     side ? "right" : "left");
}

const char *pl_quote_keys(pl_arena *arena, const pl_exprs *keys) {
    pl_buf text = {.arena = arena};
    PL_EACH (i, *keys)
        pl_buf_printf(&text, keys->items[i]->kind == PL_EXPR_COLUMN ? "%s\"%s\"" : "%s%s", i ? ", " : "",
                      pl_expr_show(arena, keys->items[i]));
    return pl_buf_text(&text);
}

const char *pl_name_repartition(pl_op *shuffle) {
    pl_arena *arena = shuffle->plan->arena;
    pl_partitioning partitioning = pl_shuffle_partitioning(shuffle);
    pl_origin origin = pl_op_options(shuffle)->origin;
    if (origin == PL_ORIGIN_REBALANCE)
        return "the REBALANCE hint";
    pl_buf call = {.arena = arena};
    const char *separator = "";
    pl_buf_puts(&call, partitioning.kind == PL_RANGE_PARTITIONING ? ".repartitionByRange(" : ".repartition(");
    if (partitioning.count >= 0 && (origin == PL_ORIGIN_REPARTITION_BY_NUMBER || !partitioning.keys.count)) {
        pl_buf_printf(&call, "%.0f", partitioning.count);
        separator = ", ";
    }
    if (partitioning.keys.count)
        pl_buf_printf(&call, "%s%s", separator, pl_quote_keys(arena, &partitioning.keys.items[0]));
    pl_buf_puts(&call, *separator || partitioning.keys.count ? ")" : "...)");
    return pl_buf_text(&call);
}

const char *pl_identify_join(pl_analysis *analysis, pl_op *join) {
    return pl_format(analysis->arena, "%s|%s|%s|%s", pl_join_type_name(pl_op_options(join)->join_type),
                     pl_describe_join_keys(join), pl_identify_rows(analysis, pl_op_input(join, 0)),
                     pl_identify_rows(analysis, pl_op_input(join, 1)));
}

bool pl_can_broadcast(pl_join_type type, size_t side) {
    if (type == PL_JOIN_INNER || type == PL_JOIN_CROSS)
        return true;
    return type != PL_JOIN_UNKNOWN && type != PL_JOIN_FULL_OUTER && side == (type != PL_JOIN_RIGHT_OUTER);
}
