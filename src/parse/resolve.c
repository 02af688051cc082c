#include "parse/resolve.h"

#include "base/hash.h"
#include "base/map.h"
#include "parse/damage.h"
#include "parse/tree_line.h"
#include "plan/argument_text.h"

// In Spark 3.0 and 3.1 a cached plan makes different operators share a number, so the name must match too. But other
// engines print a scan's block under Spark's name for it.
static uint64_t detail_key(int id, pl_str name) {
    bool is_scan = pl_str_ends(name, "Scan") && pl_operator_named(name).kind == PL_OP_SCAN;
    return pl_hash_str((uint64_t)id, is_scan ? pl_str_of("Scan") : name);
}

static void attach_details(pl_plan *plan, pl_str text) {
    pl_map details = {0};
    pl_map_reserve(plan->arena, &details, plan->details.count);
    PL_EACH (i, plan->details) {
        pl_detail *detail = plan->details.items[i];
        void **slot = pl_map_slot(plan->arena, &details, detail_key(detail->id, detail->name));
        pl_detail *earlier = *slot;
        if (!earlier)
            *slot = detail;
        else if (!pl_reads_as_prose(detail->label) &&
                 !pl_str_equal(pl_str_between(text.ptr + earlier->offset, text.ptr + earlier->end),
                               pl_str_between(text.ptr + detail->offset, text.ptr + detail->end)))
            earlier->unusable = true;
    }
    PL_EACH (i, plan->ops) {
        pl_op *op = plan->ops.items[i];
        op->detail = op->id == PL_UNKNOWN ? NULL : pl_map_get(&details, detail_key(op->id, op->name));
    }
}

// Auron prints a scan's block under the number of the Spark scan that it wraps, but in its own place: right before
// the block of the operator above it.
static void adopt_misnumbered_details(pl_plan *plan) {
    pl_map preceding = {0};
    PL_EACH (i, plan->ops) {
        pl_op *op = plan->ops.items[i];
        if (op->detail || !pl_op_is(op, PL_OP_SCAN) || op->type.engine != PL_ENGINE_AURON || !op->parent ||
            op->parent->id != op->id + 1)
            continue;
        if (!preceding.count)
            for (size_t next = 1; next < plan->details.count; next++)
                *pl_map_slot(plan->arena, &preceding, (uintptr_t)plan->details.items[next]) =
                    plan->details.items[next - 1];
        pl_detail *detail = pl_map_get(&preceding, (uintptr_t)op->parent->detail);
        op->detail = detail && pl_str_is(detail->name, "Scan") ? detail : NULL;
    }
}

// Gluten gives a reason as "(12) Project: ...".
static void attach_fallback_reasons(pl_plan *plan) {
    pl_map reasons = {0};
    const char *limit = pl_str_end(plan->fallback_summary);
    for (pl_line line = pl_line_at(plan->fallback_summary.ptr, limit); line.kind != PL_LINE_END;
         line = pl_line_after(&line, limit)) {
        if (line.kind != PL_LINE_DETAIL)
            continue;
        pl_str *reason = PL_NEW(plan->arena, pl_str);
        *reason = pl_str_trim(pl_str_after(line.rest, ": "));
        *pl_map_slot(plan->arena, &reasons, detail_key(line.number, pl_scan_operator_name(line.rest))) = reason;
    }
    PL_EACH (i, plan->ops) {
        pl_op *op = plan->ops.items[i];
        const pl_str *reason = pl_map_get(&reasons, detail_key(op->id, op->name));
        op->note = reason ? *reason : op->note;
    }
}

static pl_scope own_scope(const pl_op *op) {
    if (op->scope == PL_SCOPE_LOGICAL || op->link == PL_LINK_INITIAL)
        return op->scope == PL_SCOPE_LOGICAL ? PL_SCOPE_LOGICAL : PL_SCOPE_INITIAL;
    return pl_op_is(op, PL_OP_CACHE) ? PL_SCOPE_CACHED : op->link == PL_LINK_INNER ? PL_SCOPE_SUBQUERY : PL_SCOPE_MAIN;
}

// Sums of label hashes up to each operator, so that any subtree's sum is one subtraction.
static const uint64_t *label_sums(const pl_plan *plan) {
    uint64_t *sums = PL_NEW_ARRAY(plan->arena, uint64_t, plan->ops.count + 1);
    PL_EACH (i, plan->ops)
        sums[i + 1] = sums[i] + pl_hash_str((uint64_t)plan->ops.items[i]->id, plan->ops.items[i]->label);
    return sums;
}

// What a subquery or a cached plan has in common with its other printings.
static uint64_t printing_key(const pl_op *root, const uint64_t **sums) {
    pl_str name = pl_str_before(root->label, ", [id=");
    const char *id = pl_find_column_id(name);
    if (pl_op_is(root, PL_OP_SUBQUERY) && id && id[1] <= '9')
        return pl_hash_str(0, name);
    *sums = *sums ? *sums : label_sums(root->plan);
    // A cached relation gets new column ids at each use, but the plan under it does not.
    return (*sums)[root->end] - (*sums)[root->index + pl_op_is(root, PL_OP_CACHE)];
}

static void assign_scopes(pl_plan *plan) {
    pl_map printed = {0};
    const uint64_t *sums = NULL;
    PL_EACH (i, plan->ops) {
        pl_op *op = plan->ops.items[i];
        const pl_op *parent = op->parent;
        pl_scope scope = own_scope(op);
        op->superseded = (parent && parent->superseded) || scope == PL_SCOPE_INITIAL || scope == PL_SCOPE_LOGICAL;
        op->repeated = (parent && parent->repeated) || pl_op_is(op, PL_OP_PRUNING_SUBQUERY);
        op->scope = parent && parent->scope != PL_SCOPE_MAIN ? parent->scope : scope;
        if (op->link == PL_LINK_INNER && pl_op_runs(op) && !pl_op_is(parent, PL_OP_CACHE) && op->end > op->index + 1) {
            void **slot = pl_map_slot(plan->arena, &printed, printing_key(op, &sums));
            op->repeated = *slot != NULL;
            *slot = op;
        }
    }
}

// A table that CACHE TABLE made is read by "Scan In-memory table NAME".
static void find_named_cache(pl_op *op) {
    if (pl_op_is(op, PL_OP_SCAN) && pl_str_starts(op->label, "Scan In-memory table "))
        op->type = pl_operator_of_kind(PL_OP_CACHE_SCAN);
}

// Photon broadcasts by shuffling to a single partition that every executor reads.
static void find_photon_broadcast(pl_op *op) {
    if (!pl_op_is(op, PL_OP_SHUFFLE) || op->type.engine != PL_ENGINE_PHOTON || !op->parent)
        return;
    const pl_op *user = pl_op_skip_up(op->parent);
    bool is_joined = pl_op_is(user, PL_OP_BROADCAST_HASH_JOIN) || pl_op_is(user, PL_OP_NESTED_LOOP_JOIN);
    if (pl_str_has(pl_op_printed_arguments(op->parent), "EXECUTOR_BROADCAST") ||
        (is_joined &&
         (pl_str_starts(pl_op_printed_arguments(op), "SinglePartition") || !pl_op_printed_arguments(op).len))) {
        op->type = pl_operator_of_kind(PL_OP_BROADCAST);
        op->type.engine = PL_ENGINE_PHOTON;
    }
}

// Formatted mode names the reused exchange by number; the other modes repeat its line.
static uint64_t reuse_key(const pl_op *op) {
    bool is_reuser = pl_op_is(op, PL_OP_REUSED_EXCHANGE);
    if (op->plan->mode != PL_MODE_FORMATTED)
        return pl_hash_str(0, is_reuser ? pl_str_after(op->label, "], ") : op->label);
    int64_t id = is_reuser ? PL_UNKNOWN - 1 : op->id;
    if (is_reuser && op->detail)
        pl_str_to_int(pl_str_before(pl_str_after(op->detail->label, "[Reuses operator id: "), "]"), &id);
    return (uint64_t)id;
}

static void link_reused_exchanges(pl_plan *plan) {
    pl_map targets = {0};
    pl_op ambiguous = {0};
    bool has_reuse = false;
    PL_EACH (i, plan->ops)
        has_reuse |= pl_op_is(plan->ops.items[i], PL_OP_REUSED_EXCHANGE);
    for (size_t i = 0; has_reuse && i < plan->ops.count; i++) {
        pl_op *op = plan->ops.items[i];
        if (pl_op_runs(op) && (pl_op_has(op, PL_IS_EXCHANGE) || op->type.engine == PL_ENGINE_PHOTON)) {
            void **slot = pl_map_slot(plan->arena, &targets, reuse_key(op));
            *slot = *slot ? &ambiguous : op;
        }
    }
    PL_EACH (i, plan->ops) {
        pl_op *op = plan->ops.items[i];
        pl_op *target =
            pl_op_is(op, PL_OP_REUSED_EXCHANGE) ? pl_op_skip_down(pl_map_get(&targets, reuse_key(op))) : NULL;
        // An exchange cannot reuse what it is part of.
        if (pl_op_has(target, PL_IS_EXCHANGE) && (op->index < target->index || op->index >= target->end)) {
            op->reuses = target;
            if (pl_op_runs(op))
                PL_PUSH(plan->arena, target->reusers, op);
        }
        bool is_lost_reader = pl_op_is(op, PL_OP_REUSED_EXCHANGE) && !op->reuses && !pl_str_has(op->label, "Broadcast");
        plan->may_hide_reuse |=
            pl_op_runs(op) && (is_lost_reader || op->lacks_inputs || (op->cut && !pl_op_is(op, PL_OP_SCAN)));
    }
}

void pl_resolve(pl_plan *plan, pl_str text) {
    PL_EACH (i, plan->ops)
        find_named_cache(plan->ops.items[i]);
    attach_details(plan, text);
    adopt_misnumbered_details(plan);
    if (plan->fallback_summary.len)
        attach_fallback_reasons(plan);
    assign_scopes(plan);
    pl_find_damage(plan, text);
    PL_EACH (i, plan->ops)
        find_photon_broadcast(plan->ops.items[i]);
    link_reused_exchanges(plan);
}
