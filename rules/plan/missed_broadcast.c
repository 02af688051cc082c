#include "analysis/describe.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "fix/advice.h"
#include "lint/rule.h"

// A side above the threshold is still worth a look when the other dwarfs it.
#define NEAR_MISS_BYTES (64 * PL_MIB)
enum {
    NEAR_MISS_RATIO = 20,
    NAMED_JOINS = 3
};

typedef struct unjudged {
    pl_ops joins;
    pl_op *unsized; // a source under one of them that Spark cannot size
    pl_op *example; // an input to name in the hint
} unjudged;

static const char *evidence_words(pl_evidence evidence) {
    switch (evidence) {
    case PL_SIZE_ESTIMATE:
        return "by Spark's estimate";
    case PL_SIZE_GIVEN:
        return "by --table-size";
    case PL_SIZE_ROW_BOUND:
        return "of a usual width";
    default:
        return "as measured";
    }
}

static pl_op *shuffle_under(pl_op *input) {
    input = pl_op_skip_down(input);
    input = pl_op_is(input, PL_OP_SORT) ? pl_op_skip_down(pl_op_input(input, 0)) : input;
    return pl_op_is(input, PL_OP_SHUFFLE) || pl_op_is(input, PL_OP_REUSED_EXCHANGE) ? input : NULL;
}

static void report(pl_lint *lint, pl_op *join, size_t side, pl_size size) {
    pl_analysis *analysis = lint->analysis;
    pl_op *small = pl_op_input(join, side), *large = pl_op_input(join, !side);
    pl_finding *finding = pl_report(lint, join, pl_identify_join(analysis, join));
    if (!finding)
        return;
    const char *threshold = pl_format_bytes(lint->arena, lint->settings->broadcast_threshold),
               *keys = pl_describe_join_keys(join);
    bool fits = size.bytes <= lint->settings->broadcast_threshold, is_shuffled = shuffle_under(large) != NULL;
    // Spark's estimate of a join is the product of its inputs, which is no number to show.
    bool is_inflated =
        pl_size_of(analysis, large).evidence == PL_SIZE_ESTIMATE && pl_statistics_of(analysis, large)->is_joined;
    const char *large_rows = is_inflated ? pl_format(lint->arena, "every row of %s", pl_name_rows(analysis, large))
                                         : pl_describe_rows(analysis, large);
    const char *small_rows =
        size.evidence != PL_SIZE_ROW_BOUND && size.is_bound
            ? pl_format(lint->arena, "%s (%s)", pl_name_rows(analysis, small), pl_describe_size(analysis, small))
            : pl_describe_rows(analysis, small);
    finding->message = pl_format(lint->arena, "Spark %s %s to join it with %s, which %s be broadcast",
                                 is_shuffled ? "shuffles" : "reads", large_rows, small_rows, fits ? "could" : "might");
    finding->at.label = *keys ? pl_format(lint->arena, "on %s", keys) : NULL;
    finding->cost = pl_format(lint->arena, "the %s side is %s %s, %s the broadcast threshold of %s",
                              side ? "right" : "left", pl_describe_size(analysis, small), evidence_words(size.evidence),
                              fits ? "within" : "above", threshold);
    finding->fix.text = pl_advise_broadcast(analysis, join, side);
    finding->gain =
        is_shuffled ? pl_format(lint->arena, "no shuffle%s of %s",
                                pl_op_is(join, PL_OP_SORT_MERGE_JOIN) ? " or sort" : "", pl_name_rows(analysis, large))
                    : NULL;
    finding->bytes = is_inflated ? 0 : pl_size_of(analysis, large).bytes;
    if (!fits || !is_shuffled)
        finding->severity = PL_INFO;
    pl_relate(lint, finding, shuffle_under(small), pl_describe_rows(analysis, small));
}

static void remember_unjudged(pl_lint *lint, pl_op *join, pl_op *input) {
    unjudged *state = lint->state = lint->state ? lint->state : PL_NEW(lint->arena, unjudged);
    PL_PUSH(lint->arena, state->joins, join);
    for (size_t side = 0; side < 2 && !state->unsized; side++)
        if (pl_can_broadcast(pl_op_options(join)->join_type, side))
            state->unsized = pl_statistics_of(lint->analysis, pl_op_input(join, side))->unsized;
    if (!state->example && pl_sole_table(lint->analysis, input))
        state->example = input;
}

static void visit(pl_lint *lint, pl_op *join) {
    if (join->lacks_inputs)
        return;
    pl_size sizes[2] = {pl_size_of(lint->analysis, pl_op_input(join, 0)),
                        pl_size_of(lint->analysis, pl_op_input(join, 1))};
    int best = PL_UNKNOWN, sizeless = PL_UNKNOWN;
    for (int side = 0; side < 2; side++) {
        if (!pl_can_broadcast(pl_op_options(join)->join_type, (size_t)side))
            continue;
        if (!sizes[side].evidence)
            sizeless = side;
        else if (best == PL_UNKNOWN || sizes[side].bytes <= sizes[best].bytes)
            best = side;
    }
    // Inputs that are bucketed alike are joined where they lie, which a broadcast would not improve.
    if (!shuffle_under(pl_op_input(join, 0)) && !shuffle_under(pl_op_input(join, 1)) &&
        pl_properties_of(lint->analysis, join)->partitioning.count == PL_UNKNOWN && !pl_size_is_measured(sizes[0]))
        return;
    if (best != PL_UNKNOWN) {
        pl_size small = sizes[best], large = sizes[!best];
        bool is_trusted = large.evidence != PL_SIZE_ROW_BOUND && (!large.is_bound || large.evidence == PL_SIZE_GIVEN) &&
                          (large.evidence != PL_SIZE_ESTIMATE ||
                           !pl_statistics_of(lint->analysis, pl_op_input(join, !best))->is_joined);
        if (small.bytes <= lint->settings->broadcast_threshold ||
            (small.bytes <= NEAR_MISS_BYTES && is_trusted && large.evidence &&
             large.bytes >= NEAR_MISS_RATIO * small.bytes)) {
            report(lint, join, (size_t)best, small);
            return;
        }
    }
    if (sizeless != PL_UNKNOWN)
        remember_unjudged(lint, join, pl_op_input(join, (size_t)sizeless));
}

static void finish(pl_lint *lint) {
    const unjudged *state = lint->state;
    if (!state)
        return;
    pl_buf reason = {.arena = lint->arena};
    size_t count = state->joins.count, named = count > NAMED_JOINS ? NAMED_JOINS : count;
    pl_buf_puts(&reason, "no sizes for ");
    for (size_t i = 0; i < named; i++) {
        pl_op *join = state->joins.items[i];
        pl_buf_list_separator(&reason, i, named + (count > named));
        pl_buf_puts(&reason, pl_op_title(join));
        if (count == 1 || join->id == PL_UNKNOWN)
            pl_buf_printf(&reason, " of %s with %s", pl_name_rows(lint->analysis, pl_op_input(join, 0)),
                          pl_name_rows(lint->analysis, pl_op_input(join, 1)));
    }
    if (count > named)
        pl_buf_printf(&reason, " and %zu more", count - named);
    const char *table = state->example ? pl_sole_table(lint->analysis, state->example) : "TABLE";
    if (state->unsized)
        pl_buf_printf(
            &reason,
            "; Spark itself cannot size %s, so if it is small, wrap it in F.broadcast(...), or lint the plan after it "
            "has run",
            pl_op_scan(state->unsized)->format == PL_FORMAT_JDBC
                ? pl_format(lint->arena, "%s, which it reads over JDBC", pl_name_rows(lint->analysis, state->unsized))
                : "an RDD or createDataFrame input");
    else
        pl_buf_printf(&reason, "; %spass --table-size %s=SIZE, or lint the plan after it has run",
                      lint->analysis->plan->estimates ? "" : "use explain(mode=\"cost\"), ", table);
    pl_report_unchecked(lint, state->joins.items[0], pl_buf_text(&reason));
}

const pl_check pl_check_missed_broadcast = {
    .kinds = {PL_ON_SHUFFLE_JOINS},
    .needs = PL_LACKS_OPERATORS,
    .visit = visit,
    .finish = finish,
};
