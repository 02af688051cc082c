#include "compare/kept_plans.h"

#include <ctype.h>

#include "app/digest.h"
#include "base/hash.h"
#include "plan/scan.h"

enum {
    ROOM = 12 << 20,       // for plan text; past it, only that of slow queries is kept
    SLOW_QUERY_MS = 10000, // which are few in any log
    LEAST_ID_LENGTH = 4,   // in hex digits: "a3f9" is an id, and the "e2" of "stage2" is not
};

pl_str pl_find_dated_part(pl_str text) {
    for (size_t start = 0, end = 0; start < text.len; start = end + 1) {
        bool has_digit = false;
        for (end = start; end < text.len && isxdigit((unsigned char)text.ptr[end]); end++)
            has_digit |= isdigit((unsigned char)text.ptr[end]) != 0;
        bool is_word = !(start && isalpha((unsigned char)text.ptr[start - 1])) &&
                       !(end < text.len && isalpha((unsigned char)text.ptr[end]));
        bool is_in_uuid = start && text.ptr[start - 1] == '-' && end < text.len && text.ptr[end] == '-';
        if (is_word && end - start >= LEAST_ID_LENGTH && (has_digit || is_in_uuid))
            return (pl_str){text.ptr + start, end - start};
        if (!has_digit)
            continue;
        while (!isdigit((unsigned char)text.ptr[start]))
            start++;
        for (end = start; end < text.len && isdigit((unsigned char)text.ptr[end]);)
            end++;
        return (pl_str){text.ptr + start, end - start};
    }
    return (pl_str){pl_str_end(text), 0};
}

uint64_t pl_hash_undated(pl_str text) {
    uint64_t hash = 0;
    while (text.len) {
        pl_str dated = pl_find_dated_part(text);
        hash = pl_hash_str(hash, pl_str_between(text.ptr, dated.ptr));
        text = pl_str_between(pl_str_end(dated), pl_str_end(text));
    }
    return hash;
}

static pl_kept_plan outline_of(const pl_plan *plan) {
    pl_kept_plan kept = {0};
    PL_EACH (i, plan->ops) {
        pl_op *op = plan->ops.items[i];
        if (!pl_op_runs(op) || pl_op_has(op, PL_KEEPS_ROWS))
            continue;
        uint64_t table = pl_op_is(op, PL_OP_SCAN) ? pl_hash_undated(pl_op_scan(op)->table) : 0;
        kept.outline = pl_hash_int(kept.outline, op->type.kind + table);
        kept.tables += table;
    }
    return kept;
}

void pl_keep_plan(void *plans, pl_plan *plan, pl_str text) {
    pl_kept_plans *self = plans;
    const pl_query *query = plan->query;
    if (!query->stages.count || query->is_internal)
        return;
    pl_kept_plan kept = outline_of(plan);
    uint64_t shape = query->digest ? query->digest->shape : kept.outline;
    void **like =
        pl_map_slot(self->arena, &self->by_shape, pl_hash_int(shape, pl_hash_undated(pl_str_of(query->target))));
    if (!*like) {
        if (self->bytes < ROOM || query->end - query->start >= SLOW_QUERY_MS)
            kept.text = (pl_str){pl_str_copy(self->arena, text), text.len};
        self->bytes += kept.text.len;
        *like = memcpy(PL_NEW(self->arena, pl_kept_plan), &kept, sizeof kept);
    }
    *pl_map_slot(self->arena, &self->by_query, (uintptr_t)query) = *like;
}

const pl_kept_plan *pl_kept_plan_of(const pl_kept_plans *self, const pl_query *query) {
    return pl_map_get(&self->by_query, (uintptr_t)query);
}
