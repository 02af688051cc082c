#include "analysis/describe.h"
#include "analysis/place.h"
#include "analysis/replan.h"
#include "analysis/tables.h"
#include "fix/advice.h"
#include "lint/rule.h"

// The shuffle that had already run for this input of the join, or NULL.
static pl_op *paid_shuffle(pl_op *join, size_t side) {
    pl_op *below = pl_op_skip_down(pl_op_input(join, side));
    below = below && below->reuses ? below->reuses : below;
    if (pl_op_is(below, PL_OP_BROADCAST))
        below = pl_op_skip_down(pl_op_input(below, 0));
    below = below && below->reuses ? below->reuses : below;
    return pl_op_is(below, PL_OP_SHUFFLE) ? below : NULL;
}

static const char *advise(pl_lint *lint, pl_op *join) {
    int side = pl_build_side(join);
    if (side == PL_UNKNOWN)
        return "hint the join that ran, as in F.broadcast(small_side)";
    const char *built = pl_name_rows(lint->analysis, pl_op_input(join, (size_t)side));
    if (pl_op_is(join, PL_OP_SHUFFLED_HASH_JOIN))
        return pl_format(lint->arena,
                         "to plan it from the start, add .hint(\"shuffle_hash\") to the side that reads %s", built);
    return pl_format(lint->arena, "if what is read of %s stays this small, %s", built,
                     pl_advise_broadcast(lint->analysis, join, (size_t)side));
}

static void report(pl_lint *lint, pl_op *join) {
    pl_analysis *analysis = lint->analysis;
    pl_finding *finding = pl_report(lint, join, pl_identify_join(analysis, join));
    if (!finding)
        return;
    pl_op *planned = pl_counterpart_of(analysis, join);
    pl_buf paid = {.arena = lint->arena};
    for (size_t side = 0; side < 2; side++) {
        pl_op *shuffle = paid_shuffle(join, side);
        if (!shuffle)
            continue;
        pl_buf_printf(&paid, "%s%s", paid.len ? " and " : "", pl_describe_rows(analysis, shuffle));
        if (shuffle->id != PL_UNKNOWN)
            pl_buf_printf(&paid, " in %s", pl_op_title(shuffle));
        finding->bytes += pl_size_of(analysis, shuffle).bytes;
    }
    finding->message = pl_format(lint->arena, "AQE replaced %s by %s at run time, joining %s to %s",
                                 pl_op_title(planned), pl_op_title(join), pl_name_rows(analysis, pl_op_input(join, 0)),
                                 pl_name_rows(analysis, pl_op_input(join, 1)));
    finding->at.label = "what ran";
    finding->fix.text = advise(lint, join);
    if (paid.len)
        finding->cost = pl_format(lint->arena, "Spark first shuffled %s", pl_buf_text(&paid));
    if (paid.len && pl_op_is(join, PL_OP_BROADCAST_HASH_JOIN))
        finding->gain = "a join that is planned as a broadcast needs no shuffle";
    pl_relate(lint, finding, planned, "what was planned");
}

static bool has_yet_to_run(pl_lint *lint, const pl_op *join) {
    pl_op *adaptive = pl_place_of(lint->analysis, join)->adaptive;
    return adaptive && !pl_op_options(adaptive)->is_true && (pl_op_options(adaptive)->is_false || !adaptive->initial);
}

static void visit(pl_lint *lint, pl_op *join) {
    if (pl_was_replanned(lint->analysis, join)) {
        report(lint, join);
    } else if (!lint->state && pl_op_is_shuffle_join(join) && has_yet_to_run(lint, join)) {
        lint->state = join;
        pl_report_unchecked(lint, join,
                            "this adaptive plan has not run to its end, so AQE may still change its joins; explain "
                            "after collect(), or copy the plan from the SQL tab of the Spark UI");
    }
}

const pl_check pl_check_aqe_join_change = {
    .kinds = {PL_ON_SHUFFLE_JOINS, PL_ON(PL_OP_BROADCAST_HASH_JOIN)},
    .needs = PL_LACKS_OPERATORS,
    .visit = visit,
};
