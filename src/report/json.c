// The formats "json" and "jsonl".
#include "app/stream.h"
#include "base/calendar.h"
#include "report/formats.h"
#include "report/json_output.h"

static json_t *fingerprint_of(pl_arena *arena, const pl_finding *finding) {
    return pl_json_text(arena, finding ? pl_fingerprint_text(arena, finding) : NULL);
}

static void set_operator(json_t *object, const pl_checked *checked, size_t offset, pl_str name, int id) {
    pl_position position = pl_locate(checked, offset);
    json_object_set_new(object, "line", pl_json_at_least((double)position.line, 1));
    json_object_set_new(object, "column", pl_json_at_least((double)position.column, 1));
    json_object_set_new(object, "operator", name.len ? pl_json_span(checked->arena, name) : json_null());
    json_object_set_new(object, "node", pl_json_at_least(id, 0));
}

static void set_place(json_t *object, const pl_checked *checked, const pl_mark *mark) {
    set_operator(object, checked, mark->offset, mark->name, mark->id);
}

static json_t *edit_object(const pl_checked *checked, const pl_fix_edit *edit) {
    json_t *object = json_pack("{ss}", "action", pl_fix_action_name(edit->action));
    set_operator(object, checked, edit->offset, edit->operator_name, edit->id);
    json_object_set_new(object, "input", pl_json_at_least(edit->input, 0));
    json_object_set_new(object, "target", pl_json_text(checked->arena, edit->target));
    json_object_set_new(object, "code", pl_json_text(checked->arena, edit->code));
    return object;
}

static void set_fix(json_t *object, const pl_checked *checked, const pl_fix *fix) {
    json_object_set_new(object, "fix", pl_json_text(checked->arena, fix->text));
    json_object_set_new(object, "applicability", json_string(pl_applicability_name(fix->applicability)));
    json_object_set_new(object, "assumes", pl_json_text(checked->arena, fix->assumes));
    json_object_set_new(object, "rewrite", pl_json_text(checked->arena, fix->rewrite));
    json_t *edits = json_array(), *promises = json_array();
    PL_EACH (i, fix->edits)
        json_array_append_new(edits, edit_object(checked, &fix->edits.items[i]));
    for (unsigned i = 0; i < PL_PROMISE_COUNT; i++)
        if (fix->promises >> i & 1)
            json_array_append_new(promises, json_string(pl_promise_name((pl_promise)(1U << i))));
    json_object_set_new(object, "edits", edits);
    json_object_set_new(object, "promises", promises);
}

static json_t *stage_ids(const pl_stages *stages) {
    json_t *ids = json_array();
    PL_EACH (i, *stages)
        json_array_append_new(ids, json_integer(stages->items[i]->id));
    return ids;
}

static json_t *source_object(pl_arena *arena, const pl_source_line *source) {
    static const char *const KINDS[] = {"call", "action", "fallback"};
    if (!source->call)
        return json_null();
    json_t *stack = json_array();
    for (const pl_call *caller = source->call->caller; caller; caller = caller->caller)
        json_array_append_new(stack,
                              json_pack("{so sI so}", "file", pl_json_text(arena, caller->file), "line",
                                        (json_int_t)caller->line, "function", pl_json_text(arena, caller->function)));
    return json_pack("{so sI so so ss so}", "file", pl_json_text(arena, source->call->file), "line",
                     (json_int_t)source->call->line, "column", pl_json_at_least((double)source->call->column, 1),
                     "stack", stack, "kind", KINDS[source->kind], "test", pl_json_text(arena, source->test));
}

json_t *pl_json_finding(const pl_checked *checked, const pl_finding *finding) {
    pl_arena *arena = checked->arena;
    json_t *object = json_pack("{ss ss so}", "rule", finding->rule->name, "severity",
                               pl_severity_name(finding->severity), "file", pl_json_text(arena, checked->path));
    set_place(object, checked, &finding->at);
    json_object_set_new(object, "source", source_object(arena, &finding->source));
    json_object_set_new(
        object, "execution",
        pl_json_at_least(pl_query_is_logged(finding->query) ? (double)finding->query->id : PL_UNKNOWN, 0));
    json_object_set_new(object, "stage", pl_json_at_least(finding->stage ? (double)finding->stage->id : PL_UNKNOWN, 0));
    json_object_set_new(object, "message", pl_json_text(arena, finding->message));
    json_object_set_new(object, "cost", pl_json_text(arena, finding->cost));
    if (checked->app) {
        json_object_set_new(object, "task_ms", pl_json_at_least(finding->task_ms, 0));
        json_object_set_new(object, "cpu_ms", finding->cpu_ms > 0 ? pl_json_at_least(finding->cpu_ms, 0) : json_null());
        json_object_set_new(object, "time",
                            pl_json_text(arena, finding->instant ? pl_format_instant(arena, finding->instant) : NULL));
        json_object_set_new(object, "stream", pl_json_text(arena, finding->stream ? finding->stream->id : NULL));
        json_object_set_new(object, "stages", stage_ids(&finding->stages));
        json_object_set_new(object, "likely_cause", pl_json_text(arena, finding->likely_cause));
    }
    set_fix(object, checked, &finding->fix);
    json_object_set_new(object, "gain", pl_json_text(arena, finding->gain));
    json_object_set_new(object, "fingerprint", fingerprint_of(arena, finding));
    json_object_set_new(object, "places", json_integer((json_int_t)finding->occurrences));
    json_object_set_new(object, "folded_into", fingerprint_of(arena, finding->folded_into));
    json_t *related = json_array();
    PL_EACH (i, finding->related) {
        json_t *mark = json_object();
        set_place(mark, checked, &finding->related.items[i]);
        json_object_set_new(mark, "message", pl_json_text(arena, finding->related.items[i].label));
        json_array_append_new(related, mark);
    }
    if (json_object_set_new(object, "related", related) != 0)
        pl_arena_exhausted(arena);
    return object;
}

static void begin_json(const pl_style *style, pl_buf *out) {
    (void)style;
    pl_buf_puts(out, "{\"version\": 1,\n\"findings\": [");
}

static void render_json(const pl_style *style, const pl_checked *checked, pl_output *output) {
    (void)style;
    const pl_results *results = checked->results;
    PL_EACH (i, results->findings)
        pl_json_add(&output->channels[PL_MAIN], ",\n", pl_json_finding(checked, results->findings.items[i]));
    PL_EACH (i, results->unchecked) {
        const pl_unchecked *entry = &results->unchecked.items[i];
        pl_json_add(&output->channels[PL_UNCHECKED], ",\n",
                    json_pack("{so so ss? so sb}", "file", pl_json_text(checked->arena, checked->path), "line",
                              pl_json_at_least((double)pl_locate(checked, entry->offset).line, 1), "rule",
                              entry->rule ? entry->rule->name : NULL, "reason",
                              pl_json_text(checked->arena, entry->reason), "damaged", entry->is_damage));
    }
    pl_json_add_errors(checked, output);
}

static void end_json(const pl_style *style, const pl_totals *totals, const pl_output *kept, pl_buf *out) {
    (void)style, (void)totals;
    pl_json_add_list(out, "unchecked", &kept->channels[PL_UNCHECKED]);
    pl_json_add_list(out, "errors", &kept->channels[PL_ERRORS]);
    pl_buf_puts(out, "]}\n");
}

static void render_lines(const pl_style *style, const pl_checked *checked, pl_output *output) {
    (void)style;
    PL_EACH (i, checked->results->findings) {
        pl_json_add(&output->channels[PL_MAIN], "", pl_json_finding(checked, checked->results->findings.items[i]));
        pl_buf_puts(&output->channels[PL_MAIN], "\n");
    }
    pl_add_asides(checked, output);
}

const pl_reporter pl_json_reporter = {"json", ",\n", begin_json, render_json, end_json};
const pl_reporter pl_jsonl_reporter = {"jsonl", .render = render_lines};
