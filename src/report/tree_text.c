// `tree --format text`
#include "analysis/describe.h"
#include "render/drawing.h"
#include "render/log_text.h"
#include "report/formats.h"
#include "report/paint.h"

enum {
    MAX_INDENT = 60 // levels; deeper ones are counted, so that output stays linear in the operators
};

typedef struct drawing {
    const pl_style *style;
    pl_buf *out;
    pl_analysis *analysis;
    const pl_map *findings; // by operator
    size_t depth;
    bool has_more[MAX_INDENT + 1]; // whether the ancestor at each depth has a later sibling
} drawing;

static void add_rails(const drawing *self, size_t depth) {
    for (size_t level = 1; level < depth && level <= MAX_INDENT; level++)
        pl_buf_puts(self->out, self->has_more[level] ? ":  " : "   ");
    if (depth > MAX_INDENT + 1)
        pl_buf_printf(self->out, "[%zu] ", depth);
}

// Children are drawn as they are printed: subqueries and caches, inputs, then the Initial Plan.
static size_t child_count(const pl_op *op) {
    return op->inner.count + op->inputs.count + (op->initial != NULL);
}

static pl_op *child_at(const pl_op *op, size_t index) {
    if (index < op->inner.count)
        return op->inner.items[index];
    return index < op->inner.count + op->inputs.count ? op->inputs.items[index - op->inner.count] : op->initial;
}

static void add_operator(const drawing *self, pl_op *op) {
    pl_arena *arena = self->analysis->arena;
    add_rails(self, self->depth);
    if (self->depth)
        pl_buf_puts(self->out, self->depth <= MAX_INDENT && self->has_more[self->depth] ? ":- " : "+- ");
    if (pl_link_name(op))
        pl_paint_text(self->style, self->out, PL_CYAN, pl_format(arena, "%s: ", pl_link_name(op)));
    pl_paint_text(self->style, self->out, op->superseded || pl_op_has(op, PL_IS_PLUMBING) ? PL_DIM : PL_BOLD,
                  pl_op_is(op, PL_OP_GAP) ? "..." : pl_op_title(op));
    const char *essentials = pl_describe_essentials(self->analysis, op);
    if (*essentials)
        pl_paint_text(self->style, self->out, op->superseded ? PL_DIM : PL_PLAIN, pl_format(arena, "  %s", essentials));
    bool shows_size = pl_op_is(op, PL_OP_SHUFFLE) || pl_op_is(op, PL_OP_BROADCAST) || pl_op_is(op, PL_OP_SCAN);
    const char *size = shows_size && !op->superseded ? pl_describe_size(self->analysis, op) : NULL;
    size = op->measured ? pl_describe_measured(arena, op) : size;
    if (size && *size)
        pl_paint_text(self->style, self->out, PL_GREEN, pl_format(arena, "  [%s]", size));
    pl_buf_puts(self->out, "\n");
    const pl_findings *findings = pl_map_get(self->findings, (uintptr_t)op);
    for (size_t i = 0; findings && i < findings->count; i++) {
        add_rails(self, self->depth + 1);
        pl_buf_puts(self->out, "^ ");
        pl_paint_headline(self->style, self->out, findings->items[i]);
        pl_buf_puts(self->out, "\n");
    }
}

typedef struct visit {
    pl_op *op;
    size_t next_child;
} visit;

static void add_tree(drawing *self, pl_op *root) {
    PL_VEC(visit) path = {0};
    PL_PUSH(self->analysis->arena, path, (visit){root, 0});
    self->depth = 0;
    add_operator(self, root);
    while (path.count) {
        visit *top = &PL_LAST(path);
        if (top->next_child == child_count(top->op)) {
            path.count--;
            continue;
        }
        pl_op *child = child_at(top->op, top->next_child++);
        self->depth = path.count;
        if (self->depth <= MAX_INDENT)
            self->has_more[self->depth] = top->next_child < child_count(top->op);
        add_operator(self, child);
        PL_PUSH(self->analysis->arena, path, (visit){child, 0});
    }
}

static void render(const pl_style *style, const pl_checked *checked, pl_output *output) {
    pl_map findings = pl_findings_by_operator(checked->results);
    for (size_t i = 0; checked->document && i < checked->document->plans.count; i++) {
        pl_plan *plan = checked->document->plans.items[i];
        drawing self = {style, &output->channels[PL_MAIN], pl_analyze(plan, &checked->settings->table_sizes),
                        &findings};
        pl_buf_puts(self.out, i ? "\n" : "");
        pl_add_place(self.out, checked, plan->offset);
        pl_paint_text(style, self.out, PL_PLAIN,
                      pl_query_is_logged(plan->query) ? pl_query_heading(checked->arena, plan->query)
                                                      : pl_format(checked->arena, "%s plan", pl_mode_name(plan->mode)));
        pl_buf_puts(self.out, "\n");
        PL_EACH (index, plan->ops)
            if (!plan->ops.items[index]->parent)
                add_tree(&self, plan->ops.items[index]);
    }
    pl_add_asides(checked, output);
}

const pl_reporter pl_tree_text_reporter = {"text", "\n", .render = render, .draws_plans = PL_KEEPS_ALL_PLANS,
                                           .draws_parts = true};
