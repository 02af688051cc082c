#include "analysis/describe.h"
#include "analysis/replan.h"
#include "analysis/tables.h"
#include "fix/advice.h"
#include "lint/rule.h"
#include "plan/function.h"

static bool is_spread_work(const pl_expr *expr) {
    return pl_is_udf_call(expr) || pl_is_nondeterministic_call(expr);
}

// Whether any layout of its input is one that the user may want: it sets the parallelism of a UDF, or the files of a
// write.
static bool does_spread_work(pl_op *op) {
    static const pl_clause CLAUSES[] = {PL_OUTPUT, PL_CONDITION, PL_FUNCTIONS};
    if (pl_op_has(op, PL_IS_PLUMBING | PL_IS_EXCHANGE))
        return false;
    if (pl_op_has(op, PL_SPREADS_WORK | PL_HIDES_DISTRIBUTION) ||
        (!pl_op_options(op)->known && !pl_op_is(op, PL_OP_UNION) && op->plan->lacks))
        return true;
    for (size_t i = 0; i < PL_COUNT(CLAUSES); i++) {
        const pl_expr *clause = pl_op_clause(op, CLAUSES[i]);
        if (pl_expr_find(clause, is_spread_work) || (clause && clause->is_partial && pl_str_has(clause->text, "UDF")))
            return true;
    }
    return false;
}

// The branches of a union all ask about the same operators.
static bool benefits_from_layout(pl_lint *lint, pl_op *op) {
    enum {
        UNASKED,
        NO,
        YES
    };
    char *answers = lint->state = lint->state ? lint->state : PL_NEW_ARRAY(lint->arena, char, op->plan->ops.count);
    if (answers[op->index] == UNASKED)
        answers[op->index] = does_spread_work(op) ? YES : NO;
    return answers[op->index] == YES;
}

// In a damaged plan, the Initial Plan may be what is missing.
static bool may_be_replanned(pl_lint *lint, const pl_op *join, const pl_op *shuffle) {
    return pl_was_replanned(lint->analysis, join) ||
           (join->plan->damage.count && pl_op_has(shuffle->parent, PL_IS_STAGE) &&
            !pl_counterpart_of(lint->analysis, join));
}

static bool meets_one_row(pl_lint *lint, pl_op *join) {
    return pl_op_is(join, PL_OP_NESTED_LOOP_JOIN) && pl_build_side(join) != PL_UNKNOWN &&
           pl_statistics_of(lint->analysis, pl_op_input(join, (size_t)pl_build_side(join)))->max_rows == 1;
}

static bool ignores_layout(pl_lint *lint, pl_op *op, const pl_op *input, pl_op *shuffle) {
    if (pl_op_is(op, PL_OP_BROADCAST_HASH_JOIN) && may_be_replanned(lint, op, shuffle)) {
        // The sort-merge join that was planned used this shuffle, and without it would have added its own.
        pl_partitioning made = pl_shuffle_partitioning(shuffle);
        pl_exprs keys =
            pl_keys_of(lint->arena, pl_op_clause(op, input == pl_op_input(op, 0) ? PL_LEFT_KEYS : PL_RIGHT_KEYS));
        if (pl_is_hashed_on(&made, &keys))
            return false;
    }
    bool is_light = pl_op_has(op, PL_IS_PLUMBING | PL_IS_AGGREGATE) || pl_op_is(op, PL_OP_PROJECT) ||
                    pl_op_is(op, PL_OP_FILTER) || pl_op_is(op, PL_OP_UNION) || pl_op_is(op, PL_OP_SORT) ||
                    pl_op_is(op, PL_OP_WINDOW_LIMIT) || pl_op_is(op, PL_OP_BROADCAST_HASH_JOIN) ||
                    pl_op_is(op, PL_OP_EXPAND) || pl_op_is(op, PL_OP_LOCAL_LIMIT) || meets_one_row(lint, op);
    return is_light && pl_properties_of(lint->analysis, input)->required.kind == PL_UNSPECIFIED_DISTRIBUTION &&
           !benefits_from_layout(lint, op);
}

// The exchange that moves the rows of `start` again before anything has used their layout, or NULL.
static pl_op *discarded_by(pl_lint *lint, pl_op *start, pl_op *shuffle) {
    const pl_op *input = start;
    pl_op *op = pl_op_consumer(start);
    // A top-N gathers the best rows of each partition in one, with a shuffle that it does not print.
    for (; op && !pl_op_has(op, PL_IS_EXCHANGE) && !pl_op_is(op, PL_OP_TOP_N); input = op, op = pl_op_consumer(op))
        if (!ignores_layout(lint, op, input, shuffle))
            return NULL;
    if (!pl_op_is(op, PL_OP_BROADCAST))
        return op;
    // A broadcast that AQE put on top of a finished shuffle is not the user's doing.
    const pl_op *join = pl_op_consumer(op) ? pl_op_skip_up(pl_op_consumer(op)) : NULL;
    return join && may_be_replanned(lint, join, shuffle) ? NULL : op;
}

static pl_finding *report(pl_lint *lint, pl_op *shuffle, const char *what) {
    const char *call = pl_name_repartition(shuffle), *rows = pl_name_rows(lint->analysis, shuffle);
    pl_finding *finding = pl_report(lint, shuffle, pl_format(lint->arena, "%s|%s", call, rows));
    if (!finding)
        return NULL;
    pl_partitioning made = pl_shuffle_partitioning(shuffle);
    finding->message = pl_format(lint->arena, "%s of %s %s", call + (*call == '.'), rows, what);
    finding->at.label = pl_describe_partitioning(lint->arena, &made);
    finding->cost = pl_format(lint->arena, "it shuffles %s for nothing", pl_describe_rows(lint->analysis, shuffle));
    finding->fix.text = pl_format(lint->arena, "remove %s", call);
    finding->gain = "one shuffle and one stage fewer";
    finding->bytes = pl_size_of(lint->analysis, shuffle).bytes;
    return finding;
}

static void report_discarded(pl_lint *lint, pl_op *shuffle, pl_op *above) {
    bool is_broadcast = pl_op_is(above, PL_OP_BROADCAST);
    pl_finding *finding = report(lint, shuffle,
                                 is_broadcast                   ? "is thrown away by the broadcast after it"
                                 : pl_op_is(above, PL_OP_TOP_N) ? "is thrown away by the sort and limit after it"
                                                                : "is thrown away by the shuffle after it");
    if (!finding)
        return;
    const char *layout = pl_describe_partitioning(lint->arena, &pl_properties_of(lint->analysis, above)->partitioning);
    pl_op *user = pl_op_consumer(above);
    while (pl_op_has(user, PL_IS_PLUMBING) || (pl_op_is(user, PL_OP_SORT) && !pl_op_options(user)->is_true))
        user = pl_op_consumer(user);
    bool is_needed = user && pl_op_has(above, PL_IS_EXCHANGE) &&
                     (is_broadcast || pl_op_options(above)->origin == PL_ORIGIN_REQUIRED);
    pl_relate(lint, finding, above,
              layout && is_needed ? pl_format(lint->arena, "%s for %s", layout, pl_op_title(user)) : layout);
}

static bool feeds_work(pl_lint *lint, pl_op *start) {
    pl_op *op = pl_op_consumer(start);
    for (; op && !pl_op_has(op, PL_IS_EXCHANGE); op = pl_op_consumer(op))
        if (benefits_from_layout(lint, op))
            return true;
    return false;
}

static void check_same_keys(pl_lint *lint, pl_op *shuffle) {
    pl_partitioning made = pl_shuffle_partitioning(shuffle);
    const pl_partitioning *before = &pl_properties_of(lint->analysis, pl_op_input(shuffle, 0))->partitioning;
    if (made.kind != PL_HASH_PARTITIONING || !made.keys.count || (shuffle->plan->lacks & PL_LACKS_COLUMN_IDS) ||
        !pl_is_hashed_on(before, &made.keys.items[0]) || feeds_work(lint, shuffle))
        return;
    PL_EACH (i, shuffle->reusers)
        if (feeds_work(lint, shuffle->reusers.items[i]))
            return;
    // Of two repartitions on the same keys one has to stay, and the first is reported if nothing uses it.
    if (pl_op_is(before->origin, PL_OP_SHUFFLE) && pl_op_options(before->origin)->origin > PL_ORIGIN_REQUIRED &&
        !before->origin->reusers.count && discarded_by(lint, before->origin, before->origin))
        return;
    const char *keys = pl_describe_keys(lint->arena, &made.keys.items[0]);
    pl_finding *finding =
        report(lint, shuffle, pl_format(lint->arena, "shuffles rows that are already hashed on %s", keys));
    if (!finding)
        return;
    pl_relate(lint, finding, before->origin,
              pl_format(lint->arena, "already %s", pl_describe_partitioning(lint->arena, before)));
    if (pl_op_options(shuffle)->origin != PL_ORIGIN_REPARTITION_BY_NUMBER)
        finding->fix.text =
            pl_format(lint->arena, "%s; for fewer partitions, .coalesce(n) needs no shuffle", finding->fix.text);
    else if (before->count >= 0 && made.count > before->count)
        finding->fix.text =
            pl_format(lint->arena,
                      "%s, and have the first shuffle make %.0f partitions (spark.sql.shuffle.partitions); "
                      "coalesce can only lower the count",
                      finding->fix.text, made.count);
    else
        finding->fix.text = pl_format(
            lint->arena, "%s; if you only want fewer partitions, end with .coalesce(%.0f), which needs no shuffle",
            finding->fix.text, made.count);
}

// Spark 2.4 and 3.0 print no origin. There, a shuffle that Spark added is one that the operator above it needs.
static bool may_be_users(pl_op *shuffle) {
    pl_origin origin = pl_op_options(shuffle)->origin;
    if (origin != PL_ORIGIN_UNKNOWN)
        return origin != PL_ORIGIN_REQUIRED;
    pl_partitioning_kind kind = pl_shuffle_partitioning(shuffle).kind;
    return kind == PL_ROUND_ROBIN_PARTITIONING ||
           (kind != PL_UNKNOWN_PARTITIONING && shuffle->type.engine == PL_ENGINE_SPARK &&
            !pl_op_has(shuffle->parent, PL_IS_STAGE));
}

static void visit(pl_lint *lint, pl_op *shuffle) {
    if (!may_be_users(shuffle))
        return;
    pl_op *above = discarded_by(lint, shuffle, shuffle);
    for (size_t i = 0; above && i < shuffle->reusers.count; i++)
        above = discarded_by(lint, shuffle->reusers.items[i], shuffle) ? above : NULL;
    // Keys are there to be used, perhaps by a reader in text that is missing.
    if (above && lint->analysis->plan->may_hide_reuse &&
        pl_shuffle_partitioning(shuffle).kind != PL_ROUND_ROBIN_PARTITIONING)
        return;
    if (above)
        report_discarded(lint, shuffle, above);
    else if (pl_op_options(shuffle)->origin != PL_ORIGIN_UNKNOWN)
        check_same_keys(lint, shuffle);
}

const pl_check pl_check_redundant_exchange = {
    .kinds = {PL_ON(PL_OP_SHUFFLE)},
    .needs = PL_LACKS_OPERATORS | PL_LACKS_ARGUMENTS | PL_LACKS_COLUMN_IDS,
    .visit = visit,
};
