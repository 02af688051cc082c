#include "analysis/condition.h"
#include "analysis/describe.h"
#include "analysis/replan.h"
#include "analysis/tables.h"
#include "app/application.h"
#include "base/text.h"
#include "base/units.h"
#include "html/markup.h"
#include "html/parts.h"
#include "render/drawing.h"
#include "render/log_text.h"

// Of each line of an operator's text. Many operators can share one long detail block.
enum {
    MAX_LINE_BYTES = 2000,
    MAX_FIELDS = 24
};

static void add_line(pl_buf *out, pl_str text) {
    pl_html_add_text(out, pl_str_of(pl_shorten(out->arena, text, MAX_LINE_BYTES)));
}

static void add_printed_text(pl_buf *out, pl_op *op) {
    add_line(out, op->detail ? op->detail->label : op->label);
    size_t count = 0;
    for (const pl_field *field = op->detail ? op->detail->fields : NULL; field; field = field->next) {
        pl_buf_puts(out, "\n");
        if (count++ == MAX_FIELDS) {
            pl_buf_puts(out, "...");
            break;
        }
        pl_str key = pl_str_take(field->key, MAX_LINE_BYTES),
               value = pl_str_take(field->value, 2 * (size_t)MAX_LINE_BYTES);
        add_line(out, pl_str_of(pl_format(out->arena, "%.*s%s%.*s", PL_STR_ARG(key), key.len && value.len ? ": " : "",
                                          PL_STR_ARG(value))));
    }
    if (op->note.len) {
        pl_buf_puts(out, "\n");
        add_line(out, op->note);
    }
}

// Whether the plan reads as well without it: plumbing, column lists, and what Spark adds to prepare a join.
static bool is_routine(pl_op *op) {
    if (op->inputs.count != 1)
        return false;
    if (pl_op_is(op, PL_OP_SORT))
        return pl_op_is(pl_op_skip_up(pl_op_consumer(op)), PL_OP_SORT_MERGE_JOIN);
    if (pl_op_is(op, PL_OP_WRITE))
        return pl_op_is(pl_op_consumer(op), PL_OP_COMMAND);
    if (pl_op_is(op, PL_OP_FILTER))
        return pl_drops_only_nulls(op);
    return pl_op_is(op, PL_OP_PROJECT) || (pl_op_has(op, PL_IS_PLUMBING) && !pl_arguments_of(op)->is_skewed);
}

// Many operators are a command, a write or user code, so those say which.
static const char *essentials_of(pl_analysis *analysis, pl_op *op) {
    const char *essentials = pl_describe_essentials(analysis, op);
    if (*essentials || !pl_op_has(op, PL_SPREADS_WORK))
        return essentials;
    pl_str label = op->label;
    return pl_shorten(analysis->arena, pl_str_eat(&label, "Execute ") ? pl_str_before(label, " ") : op->name, 80);
}

static const char *role_of(const pl_op *op) {
    if (pl_op_has(op, PL_IS_EXCHANGE) || pl_op_is(op, PL_OP_REUSED_EXCHANGE))
        return "exchange";
    if (pl_op_is(op, PL_OP_UNKNOWN) || pl_op_is(op, PL_OP_GAP))
        return "unknown";
    if (pl_op_is(op, PL_OP_REUSED_SUBQUERY) || pl_op_is(op, PL_OP_CACHE))
        return NULL;
    return op->type.inputs == 0 ? "source" : pl_op_has(op, PL_IS_JOIN) ? "join" : NULL;
}

static void add_reference(pl_buf *out, const char *name, const pl_op *other) {
    pl_html_add_number(out, name, other ? (double)other->index : PL_UNKNOWN);
}

static void add_measures(pl_buf *out, pl_arena *arena, const pl_op *op) {
    pl_html_add_data(out, "stage", pl_stage_number(arena, op->measured->stage));
    pl_html_add_data(out, "measured", pl_describe_measured(arena, op));
    if (op->measured->millis > 0) {
        pl_html_add_number(out, "millis", op->measured->millis);
        pl_html_add_data(out, "time", pl_format_millis(arena, op->measured->millis));
    }
}

static void add_change(pl_buf *out, pl_analysis *analysis, pl_op *op, bool is_removed) {
    pl_op *other = pl_changed_join(analysis, op);
    add_reference(out, "changed", other);
    if (other) {
        pl_html_add_data(
            out, "change",
            pl_format(analysis->arena, "%s as a %s", op->superseded ? "ran" : "planned", pl_plain_words(other)));
        pl_html_add_data(out, "why", pl_explain_join_change(analysis, op->superseded ? other : op));
    } else if (is_removed) {
        pl_html_add_data(out, "change", "removed by AQE");
        pl_html_add_data(out, "why",
                         "AQE drops a join once a finished stage settles its result, as an empty input does");
    }
}

static void add_operator(pl_buf *out, const pl_checked *checked, pl_analysis *analysis, pl_op *op,
                         const pl_op *original, bool is_removed) {
    pl_buf_puts(out, "<li");
    add_reference(out, "parent", op->parent);
    pl_html_add_data(out, "link", pl_link_name(op));
    pl_html_add_data(out, "scope", op->initial && op->scope != PL_SCOPE_MAIN ? pl_scope_name(op->scope) : NULL);
    pl_html_add_flag(out, "running", op->initial && pl_arguments_of(op)->final_plan == PL_FLAG_FALSE);
    pl_html_add_data(out, "title", pl_op_title(op));
    pl_html_add_data(out, "words", pl_plain_words(op));
    pl_html_add_data(out, "essentials", essentials_of(analysis, op));
    pl_html_add_data(out, "table", pl_op_is(op, PL_OP_SCAN) ? pl_name_rows(analysis, op) : NULL);
    pl_html_add_data(out, "role", role_of(op));
    pl_html_add_flag(out, "routine", is_routine(op));
    pl_html_add_flag(out, "superseded", op->superseded);
    pl_html_add_flag(out, "repeated", op->repeated);
    pl_html_add_flag(out, "cut", op->cut || op->lacks_inputs);
    size_t line = pl_locate(checked, op->offset).line;
    pl_html_add_number(out, "line", line ? (double)line : PL_UNKNOWN);
    add_reference(out, "reuses", original);
    add_change(out, analysis, op, is_removed);
    pl_flow flow = pl_flow_of(analysis, op);
    pl_html_add_data(out, "flow", flow.label);
    pl_html_add_number(out, "rows", flow.rows);
    pl_html_add_number(out, "bytes", flow.bytes);
    if (op->measured)
        add_measures(out, analysis->arena, op);
    pl_buf_puts(out, ">");
    add_printed_text(out, op);
    pl_buf_puts(out, "</li>\n");
}

double pl_html_plan_key(const pl_plan *plan) {
    return pl_query_is_logged(plan->query) ? (double)plan->query->id : (double)plan->offset;
}

void pl_html_add_plan(pl_buf *out, const pl_checked *checked, pl_plan *plan) {
    pl_analysis *analysis = pl_analyze(plan, &checked->settings->table_sizes);
    const pl_op **originals = pl_find_originals(plan);
    const bool *is_removed = pl_find_removed_joins(analysis);
    pl_buf_puts(out, "<template class=\"plan\"");
    pl_html_add_number(out, "plan", pl_html_plan_key(plan));
    pl_html_add_data(out, "title",
                     pl_query_is_logged(plan->query)
                         ? pl_query_heading(checked->arena, plan->query)
                         : pl_format(checked->arena, "line %zu", pl_locate(checked, plan->offset).line));
    pl_buf_puts(out, ">\n");
    PL_EACH (i, plan->ops)
        add_operator(out, checked, analysis, plan->ops.items[i], originals[i], is_removed[i]);
    pl_buf_puts(out, "</template>\n");
}
