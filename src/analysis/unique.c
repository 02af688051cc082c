#include "analysis/unique.h"

#include "analysis/joins.h"
#include "analysis/properties.h"

static const pl_exprs NONE = {0};

static const pl_exprs *derived(const pl_analysis *analysis, const pl_op *op) {
    return op ? &analysis->unique_keys[op->index] : &NONE;
}

static bool is_unique_on(const pl_analysis *analysis, const pl_op *op, const pl_exprs *keys) {
    return derived(analysis, op)->count && pl_all_among(derived(analysis, op), keys);
}

static pl_exprs as_output_of(pl_op *op, const pl_exprs *keys) {
    const pl_expr *output = keys->count ? pl_op_expr(op, PL_OUTPUT) : NULL;
    pl_exprs renamed = output ? pl_rename_keys(op->plan->arena, keys, output) : *keys;
    return renamed.count == keys->count ? renamed : NONE;
}

// A side's rows stay unique if each finds at most one partner, and none is made up of NULLs.
static pl_exprs of_join(const pl_analysis *analysis, pl_op *join) {
    pl_join_type type = pl_arguments_of(join)->join_type;
    if (pl_join_only_tests_left(type) || type == PL_JOIN_LEFT_SINGLE)
        return *derived(analysis, pl_op_input(join, 0));
    for (size_t side = 0; side < 2; side++) {
        pl_exprs other_keys = pl_join_keys(join, !side);
        bool is_never_padded = type == PL_JOIN_INNER || type == (side ? PL_JOIN_RIGHT_OUTER : PL_JOIN_LEFT_OUTER);
        if (is_never_padded && derived(analysis, pl_op_input(join, side))->count &&
            is_unique_on(analysis, pl_op_input(join, !side), &other_keys))
            return *derived(analysis, pl_op_input(join, side));
    }
    return NONE;
}

static pl_exprs derive(pl_analysis *analysis, pl_op *op) {
    const pl_op *input = pl_op_input(op, 0);
    if (pl_op_is(op, PL_OP_RANGE))
        return pl_keys_of(analysis->arena, pl_op_expr(op, PL_OUTPUT));
    if (pl_op_has(op, PL_IS_JOIN))
        return of_join(analysis, op);
    if (pl_op_has(op, PL_IS_AGGREGATE)) {
        const pl_distribution *groups = &pl_properties_of(analysis, input)->required;
        return groups->kind == PL_CLUSTERED_DISTRIBUTION ? as_output_of(op, &groups->keys) : NONE;
    }
    if (!pl_op_has(op, PL_ADDS_NO_ROWS) ||
        (pl_op_is(op, PL_OP_SAMPLE) && pl_arguments_of(op)->with_replacement != PL_FLAG_FALSE))
        return NONE;
    return pl_op_is(op, PL_OP_PROJECT) || pl_op_is(op, PL_OP_TOP_N) ? as_output_of(op, derived(analysis, input))
                                                                    : *derived(analysis, input);
}

bool pl_is_unique_on(pl_analysis *analysis, const pl_op *op, const pl_exprs *keys) {
    if (!op || (analysis->plan->lacks & PL_LACKS_COLUMN_IDS))
        return false;
    if (!analysis->unique_keys) {
        const pl_ops *order = pl_bottom_up(analysis);
        analysis->unique_keys = PL_NEW_ARRAY(analysis->arena, pl_exprs, order->count);
        PL_EACH (i, *order)
            analysis->unique_keys[order->items[i]->index] = derive(analysis, order->items[i]);
    }
    return is_unique_on(analysis, op, keys);
}
