#include "analysis/engine.h"

#include "base/text.h"
#include "plan/photon.h"

enum {
    REASON_BYTES = 400
};

static const char *tidy(pl_arena *arena, pl_str text) {
    pl_buf line = {.arena = arena};
    for (text = pl_str_take(text, (size_t)REASON_BYTES * 4); text.len;) {
        pl_str part = pl_str_trim(pl_str_split(&text, '\n'));
        pl_buf_puts(&line, line.len && part.len ? " " : "");
        pl_buf_add_without_ids(&line, part);
    }
    return line.len ? pl_shorten(arena, pl_buf_str(&line), REASON_BYTES) : NULL;
}

static bool is_line_of(pl_str line, const pl_op *op) {
    return pl_str_equal(pl_str_take(line, op->name.len), op->name);
}

// The reason that refers to the operator, or else the first.
static pl_str photon_reason(const pl_photon_explanation *photon, const pl_op *op) {
    PL_EACH (i, photon->reasons)
        if (is_line_of(photon->reasons.items[i].node, op))
            return photon->reasons.items[i].text;
    return photon->reasons.count ? photon->reasons.items[0].text : (pl_str){0};
}

// The engine's operator whose rows it reads, or NULL.
static pl_op *native_input(const pl_op *op) {
    PL_EACH (i, op->inputs) {
        pl_op *below = pl_op_skip_down(op->inputs.items[i]);
        below = below && below->reuses ? below->reuses : below;
        if (below && below->type.engine != PL_ENGINE_SPARK)
            return below;
    }
    return NULL;
}

// Spark runs an exchange itself when it runs the operator that needs it, and then that one is to blame.
static pl_op *blame(pl_op *op) {
    if (!pl_op_has(op, PL_IS_EXCHANGE))
        return op;
    pl_op *user = pl_op_skip_up(pl_op_consumer(op));
    return user && user->type.engine != PL_ENGINE_SPARK ? op : user;
}

// Rows go back to Spark at the end of every plan.
static bool is_usual_end(pl_op *op) {
    bool takes_result = pl_op_is(op, PL_OP_COLLECT_LIMIT) || pl_op_is(op, PL_OP_TOP_N);
    return pl_op_is(op, PL_OP_WRITE) || pl_op_is(op, PL_OP_COMMAND) ||
           (takes_result && !pl_op_skip_up(pl_op_consumer(op)));
}

// The operator that Photon names as unsupported, for a plan in which none reads Photon's rows.
static void add_named_by_photon(pl_analysis *analysis, const pl_photon_explanation *photon, pl_fallbacks *fallbacks) {
    const pl_plan *plan = analysis->plan;
    for (size_t i = plan->ops.count; photon->unsupported_node.len && i-- > 0;) {
        pl_op *op = plan->ops.items[i];
        if (pl_op_runs(op) && is_line_of(photon->unsupported_node, op) && !is_usual_end(op)) {
            PL_PUSH(analysis->arena, *fallbacks,
                    (pl_fallback){op, NULL, PL_ENGINE_PHOTON, tidy(analysis->arena, photon_reason(photon, op))});
            return;
        }
    }
}

static pl_engine engine_of(const pl_plan *plan) {
    pl_engine engine = plan->explanation.len        ? PL_ENGINE_PHOTON
                       : plan->fallback_summary.len ? PL_ENGINE_GLUTEN
                                                    : PL_ENGINE_SPARK;
    for (size_t i = 0; i < plan->ops.count && engine == PL_ENGINE_SPARK; i++)
        engine = plan->ops.items[i]->note.len ? PL_ENGINE_COMET : plan->ops.items[i]->type.engine;
    return engine;
}

pl_fallbacks pl_find_fallbacks(pl_analysis *analysis) {
    const pl_ops *ops = &analysis->plan->ops;
    pl_engine engine = engine_of(analysis->plan);
    pl_fallbacks fallbacks = {0};
    pl_photon_explanation photon = pl_read_photon_explanation(analysis->arena, analysis->plan->explanation);
    if (engine == PL_ENGINE_SPARK || photon.is_fully_supported)
        return fallbacks;
    // By operator index: it is blamed already, or runs on Spark only because something below it does.
    bool *is_explained = PL_NEW_ARRAY(analysis->arena, bool, ops->count);
    for (size_t i = ops->count; i-- > 0;) {
        pl_op *op = ops->items[i];
        if (!pl_op_runs(op) || (op->type.engine != PL_ENGINE_SPARK && !pl_op_has(op, PL_IS_PLUMBING)))
            continue;
        pl_op *native = pl_op_has(op, PL_IS_PLUMBING) ? NULL : native_input(op);
        pl_op *culprit = op->note.len ? op : native && !is_explained[i] ? blame(op) : NULL;
        bool is_new =
            culprit && (culprit->note.len ? culprit == op
                                          : !is_explained[culprit->index] && !is_usual_end(culprit) && !culprit->cut);
        if (is_new) {
            pl_str reason = engine == PL_ENGINE_PHOTON ? photon_reason(&photon, culprit) : culprit->note;
            PL_PUSH(analysis->arena, fallbacks, (pl_fallback){culprit, native, engine, tidy(analysis->arena, reason)});
            is_explained[culprit->index] = true;
        }
        if (is_explained[i] && pl_op_consumer(op))
            is_explained[op->parent->index] = true;
    }
    if (!fallbacks.count)
        add_named_by_photon(analysis, &photon, &fallbacks);
    return fallbacks;
}
