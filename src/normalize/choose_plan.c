#include "normalize/choose_plan.h"

#include "base/brackets.h"
#include "base/map.h"
#include "plan/subquery.h"

typedef struct line {
    pl_op *op;
    size_t depth; // in cells
    bool is_last, is_inner, parent_has_inputs;
} line;
typedef PL_VEC(line) lines;

typedef struct tree {
    pl_op *root;
    const pl_op *host; // of a subquery
    lines lines;
    pl_ops numbered;
} tree;

typedef struct printer {
    pl_buf *out;
    const pl_plan *plan;
    pl_str text;
    bool is_initial, is_formatted, is_adaptive;
    pl_map subqueries, printed; // their roots, by id
    int *numbers;               // by operator index
    int count;
    pl_buf scratch;
} printer;

static pl_ops inputs_of(const printer *self, pl_op *op) {
    return self->is_initial && op->initial ? (pl_ops){&op->initial, 1} : op->inputs;
}

static bool is_in_tree(const printer *self, const pl_op *inner) {
    return !self->is_formatted || !pl_is_subquery_root(inner);
}

static void list_lines(printer *self, tree *into) {
    pl_arena *arena = self->out->arena;
    lines pending = {0};
    PL_PUSH(arena, pending, (line){into->root});
    while (pending.count) {
        line next = pending.items[--pending.count];
        PL_PUSH(arena, into->lines, next);
        pl_ops inputs = inputs_of(self, next.op);
        // These two print as the opposite of what they are.
        bool inputs_are_inner = pl_op_is(next.op, PL_OP_COMMAND_RESULT);
        bool inner_is_inner = !pl_op_is(next.op, PL_OP_EMPTY);
        for (size_t i = inputs.count; i-- > 0;)
            PL_PUSH(
                arena, pending,
                (line){inputs.items[i], next.depth + 1 + inputs_are_inner, i + 1 == inputs.count, inputs_are_inner});
        size_t before = pending.count;
        for (size_t i = next.op->inner.count; i-- > 0;)
            if (is_in_tree(self, next.op->inner.items[i]))
                PL_PUSH(arena, pending,
                        (line){next.op->inner.items[i], next.depth + 1 + inner_is_inner, pending.count == before,
                               inner_is_inner, inputs.count > 0});
    }
}

static void give_number(printer *self, tree *in, pl_op *op) {
    if (op->id != PL_UNKNOWN && !self->numbers[op->index]) {
        self->numbers[op->index] = ++self->count;
        PL_PUSH(self->out->arena, in->numbered, op);
    }
}

// As Spark does: each after its inputs, but a cache's reader before the cached plan.
static void number_lines(printer *self, tree *in) {
    lines open = {0};
    for (size_t i = 0; i <= in->lines.count; i++) {
        const line *next = i < in->lines.count ? &in->lines.items[i] : NULL;
        while (open.count && (!next || PL_LAST(open).depth >= next->depth))
            give_number(self, in, open.items[--open.count].op);
        if (next && open.count && next->is_inner && !next->parent_has_inputs)
            give_number(self, in, PL_LAST(open).op);
        if (next)
            PL_PUSH(self->out->arena, open, *next);
    }
}

static void add_as_planned(const printer *self, const pl_op *op, pl_str text) {
    bool is_undone = self->is_initial && op->initial && pl_str_has(text, "isFinalPlan=true");
    pl_buf_add(self->out, is_undone ? pl_str_before(text, "isFinalPlan=true") : text);
    if (is_undone)
        pl_buf_printf(self->out, "isFinalPlan=false%.*s", PL_STR_ARG(pl_str_after(text, "isFinalPlan=true")));
}

static void add_number(const printer *self, const pl_op *op) {
    if (op && self->numbers[op->index])
        pl_buf_printf(self->out, "%d", self->numbers[op->index]);
    else
        pl_buf_puts(self->out, "unknown");
}

static void add_lines(const printer *self, const tree *in) {
    pl_buf rails = {.arena = self->out->arena};
    PL_EACH (i, in->lines) {
        const line *next = &in->lines.items[i];
        if (next->depth) {
            rails.len = 3 * (next->depth - 1 - next->is_inner);
            pl_buf_puts(&rails, !next->is_inner ? "" : next->parent_has_inputs ? ":  " : "   ");
            pl_buf_add(self->out, pl_buf_str(&rails));
            pl_buf_puts(self->out, next->is_last ? "+- " : ":- ");
            pl_buf_puts(&rails, next->is_last ? "   " : ":  ");
        }
        add_as_planned(self, next->op, next->op->label);
        if (self->is_formatted) {
            pl_buf_puts(self->out, " (");
            add_number(self, next->op);
            pl_buf_puts(self->out, ")");
        }
        pl_str rest = pl_str_drop(self->text, next->op->offset + next->op->length);
        pl_buf_add(self->out, pl_str_split(&rest, '\n'));
        pl_buf_puts(self->out, "\n");
    }
}

static pl_str block_of(const printer *self, const pl_op *op) {
    const pl_detail *detail = op->detail;
    return detail ? pl_str_between(pl_str_end(detail->label), self->text.ptr + detail->end) : (pl_str){0};
}

static void add_block(const printer *self, pl_op *op) {
    pl_str label = pl_str_before(op->detail->label, " [codegen id : "), block = block_of(self, op);
    pl_buf_printf(self->out, "\n(%d) ", self->numbers[op->index]);
    pl_buf_add(self->out, pl_str_before(label, " [Reuses operator id: "));
    if (pl_op_is(op, PL_OP_REUSED_EXCHANGE)) {
        pl_buf_puts(self->out, " [Reuses operator id: ");
        add_number(self, op->reuses);
        pl_buf_puts(self->out, "]");
    }
    // Up to Spark 3.5 a cache's block holds a dump of its plan, in whichever state that is.
    bool has_dump = pl_op_is(op, PL_OP_CACHE) && pl_str_has(block, "CachedRDDBuilder(");
    add_as_planned(self, op, has_dump ? pl_str_before(block, "CachedRDDBuilder(") : block);
    if (has_dump)
        pl_buf_printf(self->out, "StorageLevel%.*s", PL_STR_ARG(pl_bracket_group(pl_str_after(block, "StorageLevel"))));
    pl_buf_puts(self->out, "\n");
}

typedef PL_VEC(tree) trees;

// Subqueries are hosted by the final plan's operators, so they are found again by the ids in the blocks.
static void add_subqueries(printer *self, size_t index, trees *all) {
    lines hosts = all->items[index].lines;
    PL_EACH (i, hosts) {
        pl_volatiles ids = {0};
        if (self->subqueries.count)
            pl_scan_volatiles(&self->scratch, block_of(self, hosts.items[i].op), &ids);
        PL_EACH (each, ids) {
            uint64_t id = pl_subquery_key(&ids.items[each]);
            pl_op *root = id ? pl_map_get(&self->subqueries, id) : NULL;
            if (root && !pl_map_get(&self->printed, id)) {
                *pl_map_slot(self->out->arena, &self->printed, id) = root;
                PL_PUSH(self->out->arena, *all, (tree){root, hosts.items[i].op});
            }
        }
    }
}

// False if a subquery could not be found again.
static bool index_subqueries(printer *self) {
    const pl_ops *ops = &self->plan->ops;
    for (size_t i = ops->count; self->is_formatted && i-- > 0;) {
        if (!pl_is_subquery_root(ops->items[i]))
            continue;
        pl_subquery subquery = pl_subquery_at(ops->items[i]);
        if (subquery.hosting.len && !subquery.key)
            return false;
        // Running the query replaces a pruning subquery, and the join shows the same plan.
        if (!self->is_initial || !subquery.is_pruning || !self->is_adaptive)
            *pl_map_slot(self->out->arena, &self->subqueries, subquery.key) = ops->items[i];
    }
    return true;
}

static void add_plan(printer *self) {
    const pl_plan *plan = self->plan;
    trees all = {0};
    PL_PUSH(self->out->arena, all, (tree){plan->ops.items[0]});
    PL_EACH (i, all) {
        list_lines(self, &all.items[i]);
        number_lines(self, &all.items[i]);
        add_subqueries(self, i, &all);
    }
    pl_buf_puts(self->out, "== Physical Plan ==\n");
    PL_EACH (i, all) {
        const tree *next = &all.items[i];
        if (next->host) {
            pl_buf_printf(self->out,
                          "%s\nSubquery:%zu Hosting operator id = ", i == 1 ? "\n===== Subqueries =====\n" : "", i);
            add_number(self, next->host);
            pl_buf_printf(self->out, " Hosting Expression = %.*s\n", PL_STR_ARG(pl_subquery_at(next->root).hosting));
        }
        add_lines(self, next);
        pl_buf_puts(self->out, "\n");
        PL_EACH (each, next->numbered)
            if (next->numbered.items[each]->detail)
                add_block(self, next->numbered.items[each]);
    }
    if (plan->explanation.len)
        pl_buf_printf(self->out, "\n== Photon Explanation ==\n%.*s\n", PL_STR_ARG(plan->explanation));
}

void pl_choose_plan(pl_buf *out, const pl_document *document, pl_str text, bool is_initial) {
    size_t end = 0;
    PL_EACH (i, document->plans) {
        const pl_plan *plan = document->plans.items[i];
        printer self = {out,
                        plan,
                        text,
                        is_initial,
                        plan->mode == PL_MODE_FORMATTED,
                        .numbers = PL_NEW_ARRAY(out->arena, int, plan->ops.count),
                        .scratch = {.arena = out->arena}};
        bool has_two_plans = false;
        PL_EACH (each, plan->ops) {
            const pl_op *op = plan->ops.items[each];
            has_two_plans |= op->initial != NULL;
            self.is_adaptive |= pl_op_is(op, PL_OP_ADAPTIVE) && op->scope == PL_SCOPE_MAIN;
        }
        if (plan->damage.count || !(self.is_adaptive || has_two_plans) || !index_subqueries(&self))
            continue;
        pl_buf_add(out, pl_str_drop(pl_str_take(text, plan->offset), end));
        add_plan(&self);
        for (pl_str rest = pl_str_drop(pl_str_take(text, plan->end), plan->offset); rest.len;) {
            pl_str old_line = pl_str_split(&rest, '\n');
            if (pl_str_starts(old_line, "# "))
                pl_buf_printf(out, "\n%.*s\n", PL_STR_ARG(old_line));
        }
        end = plan->end;
    }
    pl_buf_add(out, pl_str_drop(text, end));
}
