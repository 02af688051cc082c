// `tree --format json`
#include "analysis/describe.h"
#include "app/application.h"
#include "report/formats.h"
#include "report/json_output.h"

static json_t *measured_object(const pl_measured *measured) {
    return json_pack("{sI so so so so so so}", "stage", (json_int_t)measured->stage->id, "rows",
                     pl_json_at_least(measured->rows, 0), "bytes", pl_json_at_least(measured->bytes, 0),
                     "shuffle_bytes", pl_json_at_least(measured->shuffle_bytes, 0), "spill_bytes",
                     pl_json_at_least(measured->spill_bytes, 0), "files", pl_json_at_least(measured->files, 0),
                     "task_ms", pl_json_at_least(measured->millis, 0));
}

// A stand-in for missing lines is no operator, so it is left out and its children move up.
static json_t *nodes_of(const pl_checked *checked, pl_plan *plan) {
    pl_arena *arena = checked->arena;
    pl_analysis *analysis = pl_analyze(plan, &checked->settings->table_sizes);
    double *places = PL_NEW_ARRAY(arena, double, plan->ops.count);
    json_t *nodes = json_array();
    PL_EACH (i, plan->ops) {
        pl_op *op = plan->ops.items[i];
        double parent = op->parent ? places[op->parent->index] : PL_UNKNOWN;
        places[i] = pl_op_is(op, PL_OP_GAP) ? parent : (double)json_array_size(nodes);
        if (pl_op_is(op, PL_OP_GAP))
            continue;
        pl_str name = plan->mode == PL_MODE_FORMATTED && pl_op_is(op, PL_OP_SCAN) ? op->label : op->name;
        json_t *node =
            json_pack("{so so so ss so so}", "name", pl_json_span(arena, name), "id", pl_json_at_least(op->id, 0),
                      "parent", pl_json_at_least(parent, 0), "scope", pl_scope_name(op->scope), "line",
                      pl_json_at_least((double)pl_locate(checked, op->offset).line, 1), "essentials",
                      pl_json_text(arena, pl_describe_essentials(analysis, op)));
        if (op->measured)
            json_object_set_new(node, "measured", measured_object(op->measured));
        if (json_array_append_new(nodes, node) != 0)
            pl_arena_exhausted(arena);
    }
    return nodes;
}

static void begin(const pl_style *style, pl_buf *out) {
    (void)style;
    pl_buf_puts(out, "{\"version\": 1,\n\"plans\": [");
}

static void render(const pl_style *style, const pl_checked *checked, pl_output *output) {
    (void)style;
    for (size_t i = 0; checked->document && i < checked->document->plans.count; i++) {
        pl_plan *plan = checked->document->plans.items[i];
        json_t *line = pl_json_at_least((double)pl_locate(checked, plan->offset).line, 1);
        pl_json_add(
            &output->channels[PL_MAIN], ",\n",
            json_pack("{so so so ss so}", "file", pl_json_text(checked->arena, checked->path), "line", line,
                      "execution",
                      pl_json_at_least(pl_query_is_logged(plan->query) ? (double)plan->query->id : PL_UNKNOWN, 0),
                      "mode", pl_mode_name(plan->mode), "nodes", nodes_of(checked, plan)));
    }
    pl_json_add_errors(checked, output);
}

const pl_reporter pl_tree_json_reporter = {
    "json", ",\n", begin, render, pl_json_end_with_errors, .draws_plans = true, .draws_parts = true};
