#include "plan/partitioning.h"

#include "base/units.h"

pl_printed_partitioning pl_op_partitioning(pl_op *shuffle) {
    pl_printed_partitioning result = {pl_op_partitioning_kind(shuffle), PL_UNKNOWN};
    if (result.kind == PL_SINGLE_PARTITION) {
        result.count = 1;
        return result;
    }
    const pl_expr *call = pl_op_expr(shuffle, PL_PARTITIONING);
    if (!call || !call->last || !pl_parse_count(call->last->text, &result.count)) {
        result.count = PL_UNKNOWN;
        return result;
    }
    for (const pl_expr *key = call->first; !call->is_partial && key != call->last; key = key->next)
        PL_PUSH(shuffle->plan->arena, result.keys, key);
    return result;
}
