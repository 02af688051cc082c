#include "analysis/estimates.h"

#include "base/hash.h"

// A logical join and its physical one test the same columns, though in another order and not equally often.
static uint64_t column_set_key(const pl_exprs *columns) {
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    uint64_t bits = 0;
    PL_EACH (i, *columns) {
        int64_t id = columns->items[i]->id;
        lowest = id < lowest ? id : lowest;
        highest = id > highest ? id : highest;
        bits |= UINT64_C(1) << pl_hash_int(0, (uint64_t)id) % 64;
    }
    return pl_hash_int(pl_hash_int(bits, (uint64_t)lowest), (uint64_t)highest);
}

typedef struct matcher {
    pl_arena *arena;
    pl_map joins, relations, namesakes;
    pl_op ambiguous;
} matcher;

// The joins that test columns of the same names, in printed order.
typedef struct namesakes {
    pl_ops logical, physical;
    bool is_wanted; // one of them has no match by ids
} namesakes;

static namesakes *namesakes_of(matcher *self, const pl_exprs *columns) {
    pl_map seen = {0};
    uint64_t key = 0;
    PL_EACH (i, *columns) {
        uint64_t name = pl_hash_str(0, columns->items[i]->name);
        void **slot = pl_map_slot(self->arena, &seen, name);
        key += *slot ? 0 : name;
        *slot = self;
    }
    void **slot = pl_map_slot(self->arena, &self->namesakes, key);
    return *slot = *slot ? *slot : PL_NEW(self->arena, namesakes);
}

static bool same_sizes(const pl_op *a, const pl_op *b) {
    bool same = a->inputs.count == b->inputs.count && a->stated_bytes == b->stated_bytes;
    for (size_t i = 0; same && i < a->inputs.count; i++)
        same = a->inputs.items[i]->stated_bytes == b->inputs.items[i]->stated_bytes;
    return same;
}

static void remember(matcher *self, pl_map *map, uint64_t key, pl_op *logical) {
    void **slot = pl_map_slot(self->arena, map, key);
    *slot = !*slot || (*slot != &self->ambiguous && same_sizes(*slot, logical)) ? logical : &self->ambiguous;
}

static const pl_op *recall(const matcher *self, const pl_map *map, uint64_t key) {
    const pl_op *logical = pl_map_get(map, key);
    return logical == &self->ambiguous ? NULL : logical;
}

static void index_logical(matcher *self, pl_op *op) {
    pl_exprs columns = {0};
    if (pl_str_is(op->name, "Join") && op->inputs.count == 2) {
        pl_expr_columns(self->arena, pl_op_expr(op, PL_CONDITION), &columns);
        if (!columns.count)
            return;
        remember(self, &self->joins, column_set_key(&columns), op);
        namesakes *group = namesakes_of(self, &columns);
        PL_PUSH(self->arena, group->logical, op);
    } else if (pl_str_is(op->name, "Relation") || pl_str_is(op->name, "RelationV2") ||
               pl_str_is(op->name, "LocalRelation")) {
        pl_expr_columns(self->arena, pl_op_expr(op, PL_OUTPUT), &columns);
        PL_EACH (i, columns)
            remember(self, &self->relations, (uint64_t)columns.items[i]->id, op);
    }
}

static void match_inputs(const pl_op **matches, const pl_op *physical, const pl_op *logical) {
    for (size_t side = 0; logical && side < physical->inputs.count; side++)
        matches[physical->inputs.items[side]->index] = pl_op_input(logical, side);
}

// Spark Connect analyzes a query anew for each explain, so two texts of one query can differ in their column ids.
static void match_by_order(const pl_op **matches, const namesakes *group) {
    for (size_t i = 0; group->logical.count == group->physical.count && i < group->physical.count; i++)
        match_inputs(matches, group->physical.items[i], group->logical.items[i]);
}

const pl_op **pl_match_estimates(pl_analysis *analysis) {
    const pl_plan *plan = analysis->plan;
    if (!plan->estimates || (plan->lacks & PL_LACKS_COLUMN_IDS))
        return NULL;
    matcher self = {.arena = analysis->arena};
    PL_EACH (i, plan->estimates->ops)
        index_logical(&self, plan->estimates->ops.items[i]);
    const pl_op **matches = PL_NEW_ARRAY(self.arena, const pl_op *, plan->ops.count);
    PL_VEC(const namesakes *) wanted = {0};
    PL_EACH (i, plan->ops) {
        pl_op *op = plan->ops.items[i];
        pl_exprs columns = {0};
        if (pl_op_has(op, PL_IS_JOIN)) {
            pl_expr_columns(self.arena, pl_op_expr(op, PL_LEFT_KEYS), &columns);
            pl_expr_columns(self.arena, pl_op_expr(op, PL_RIGHT_KEYS), &columns);
            pl_expr_columns(self.arena, pl_op_expr(op, PL_CONDITION), &columns);
            const pl_op *join = recall(&self, &self.joins, column_set_key(&columns));
            match_inputs(matches, op, join);
            namesakes *group = namesakes_of(&self, &columns);
            if (op->scope == PL_SCOPE_MAIN)
                PL_PUSH(self.arena, group->physical, op);
            if (!join && !group->is_wanted)
                PL_PUSH(self.arena, wanted, group);
            group->is_wanted |= !join;
        } else if ((pl_op_is(op, PL_OP_SCAN) || pl_op_is(op, PL_OP_LOCAL_TABLE)) && !matches[i]) {
            pl_expr_columns(self.arena, pl_op_expr(op, PL_OUTPUT), &columns);
            for (size_t column = 0; column < columns.count && !matches[i]; column++)
                matches[i] = recall(&self, &self.relations, (uint64_t)columns.items[column]->id);
        }
    }
    PL_EACH (i, wanted)
        match_by_order(matches, wanted.items[i]);
    return matches;
}
