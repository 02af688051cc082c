#include "analysis/place.h"

#include "base/hash.h"

const pl_place *pl_place_of(pl_analysis *analysis, const pl_op *op) {
    const pl_ops *ops = &analysis->plan->ops;
    if (!analysis->places) {
        analysis->places = PL_NEW_ARRAY(analysis->arena, pl_place, ops->count);
        PL_EACH (i, *ops) {
            pl_op *next = ops->items[i];
            pl_place *place = &analysis->places[i];
            if (next->parent)
                *place = analysis->places[next->parent->index];
            if (pl_op_is(next, PL_OP_ADAPTIVE))
                place->adaptive = next;
            else if (pl_op_is(next, PL_OP_CACHE))
                *place = (pl_place){.cache = next};
            else if (pl_op_has(next, PL_IS_EXCHANGE))
                place->exchange = next;
        }
    }
    return &analysis->places[op->index];
}

bool pl_may_be_replanned(pl_analysis *analysis, const pl_op *op) {
    pl_op *adaptive = pl_place_of(analysis, op)->adaptive;
    return adaptive && pl_arguments_of(adaptive)->final_plan != PL_FLAG_TRUE;
}

typedef struct answer {
    bool is_known;
    pl_op *op;
} answer;

static pl_op *search(pl_analysis *analysis, pl_op *start, pl_op_test test, bool ends_at_exchange) {
    void **slot = pl_map_slot(analysis->arena, &analysis->searches, pl_hash_int((uintptr_t)test, ends_at_exchange));
    answer *answers = *slot = *slot ? *slot : PL_NEW_ARRAY(analysis->arena, answer, analysis->plan->ops.count);
    pl_op *end = start;
    for (; end && !answers[end->index].is_known; end = pl_op_consumer(end)) {
        bool is_boundary = ends_at_exchange && pl_op_has(end, PL_IS_EXCHANGE);
        if (is_boundary || test(analysis, end)) {
            answers[end->index] = (answer){true, is_boundary ? NULL : end};
            break;
        }
    }
    answer found = {true, end ? answers[end->index].op : NULL};
    for (const pl_op *op = start; op != end; op = pl_op_consumer(op))
        answers[op->index] = found;
    return found.op;
}

pl_op *pl_find_upward(pl_analysis *analysis, pl_op *start, pl_op_test test) {
    return search(analysis, start, test, false);
}

pl_op *pl_find_between(pl_analysis *analysis, const pl_op *start, const pl_op *end, pl_op_test test) {
    pl_op *found = search(analysis, pl_op_consumer(start), test, true);
    return found && (!end || found->index > end->index) ? found : NULL;
}
