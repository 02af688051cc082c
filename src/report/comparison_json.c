#include "report/comparison.h"

#include "render/comparison_text.h"
#include "report/json_output.h"

static json_t *whole(double number) {
    return json_integer((json_int_t)(number < (double)PL_MAX_MEASURE ? number + 0.5 : (double)PL_MAX_MEASURE));
}

static json_t *amounts_json(const pl_amounts *amounts) {
    return json_pack("{so so so so so so so}", "elapsed_ms", whole(amounts->elapsed_ms), "task_ms",
                     whole(amounts->task_ms), "cpu_ms", whole(amounts->cpu_ms), "driver_ms", whole(amounts->driver_ms),
                     "input_bytes", whole(amounts->input_bytes), "shuffle_write_bytes", whole(amounts->shuffle_bytes),
                     "disk_spill_bytes", whole(amounts->spill_bytes));
}

static json_t *totals_json(const pl_app *app) {
    double elapsed = (double)pl_app_elapsed(app, app->start, 0), busy = (double)app->busy_ms;
    return amounts_json(&(pl_amounts){elapsed, elapsed > busy ? elapsed - busy : 0, (double)app->total.run_ms,
                                      pl_cpu_ms(&app->total), .input_bytes = pl_app_input_bytes(app),
                                      .shuffle_bytes = (double)app->total.shuffle_write_bytes,
                                      .spill_bytes = (double)app->total.disk_spill_bytes});
}

static json_t *run_json(pl_arena *arena, const pl_run *run) {
    return json_pack("{so so so ss}", "file", pl_json_text(arena, run->path), "name",
                     pl_json_text(arena, run->app->name), "id", pl_json_text(arena, run->app->id), "outcome",
                     pl_outcome_name(pl_app_outcome(run->app)));
}

static json_t *ids_json(const pl_run_part *side) {
    json_t *ids = json_array();
    for (size_t i = 0; side && i < side->queries.count; i++)
        json_array_append_new(ids, json_integer(side->queries.items[i]->id));
    for (size_t i = 0; side && i < side->jobs.count; i++)
        json_array_append_new(ids, json_integer(side->jobs.items[i]->id));
    return ids;
}

static json_t *texts_json(pl_arena *arena, const char *const *texts, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, pl_json_text(arena, texts[i]));
    return list;
}

static json_t *part_json(pl_arena *arena, const pl_compared *part) {
    json_t *causes = json_array(), *details = json_object();
    PL_EACH (i, part->causes) {
        const pl_cause *cause = &part->causes.items[i];
        json_array_append_new(causes, json_string(pl_cause_name(cause->kind)));
        json_object_set_new(details, pl_cause_name(cause->kind), pl_json_text(arena, cause->text));
    }
    return json_pack("{so so so ss so so so s{so so}}", "name", pl_json_text(arena, pl_name_compared(arena, part)),
                     "old", ids_json(part->old), "new", ids_json(part->new), "verdict",
                     pl_run_verdict_name(part->verdict), "causes", causes, "details", details, "plan_changes",
                     texts_json(arena, part->changes.items, part->changes.count), "totals", "old",
                     part->old ? amounts_json(&part->old->amounts) : json_null(), "new",
                     part->new ? amounts_json(&part->new->amounts) : json_null());
}

static json_t *parts_json(pl_arena *arena, const pl_run_comparison *comparison, bool are_jobs) {
    json_t *list = json_array();
    PL_EACH (i, comparison->parts) {
        const pl_compared *part = &comparison->parts.items[i];
        if (((part->new ? part->new : part->old)->jobs.count > 0) == are_jobs)
            json_array_append_new(list, part_json(arena, part));
    }
    return list;
}

static json_t *settings_json(pl_arena *arena, const pl_changed_settings *settings) {
    json_t *list = json_array();
    PL_EACH (i, *settings)
        json_array_append_new(list, json_pack("{ss so so}", "name", settings->items[i].name, "old",
                                              pl_json_text(arena, settings->items[i].old), "new",
                                              pl_json_text(arena, settings->items[i].new)));
    return list;
}

static json_t *findings_json(pl_arena *arena, const pl_run *run, const pl_findings *findings) {
    json_t *list = json_array();
    PL_EACH (i, *findings)
        json_array_append_new(list,
                              pl_json_finding(&(pl_checked){arena, run->path, .app = run->app}, findings->items[i]));
    return list;
}

void pl_add_comparison_json(pl_buf *out, const pl_run_comparison *comparison) {
    pl_arena *arena = out->arena;
    const pl_run *old = &comparison->old, *new = &comparison->new;
    pl_comparison_notes notes = pl_note_limits(arena, comparison);
    pl_json_add(out, "",
                json_pack("{si s[] ss so so s{so so} s{so so} so so so ss s{so so}}", "version", 1, "errors", "verdict",
                          pl_run_verdict_name(comparison->verdict), "message",
                          pl_json_text(arena, pl_describe_verdict(arena, comparison)), "notes",
                          texts_json(arena, notes.items, notes.count), "runs", "old", run_json(arena, old), "new",
                          run_json(arena, new), "totals", "old", totals_json(old->app), "new", totals_json(new->app),
                          "settings", settings_json(arena, &comparison->settings), "queries",
                          parts_json(arena, comparison, false), "jobs", parts_json(arena, comparison, true),
                          "between_queries", pl_run_verdict_name(comparison->outside), "findings", "new",
                          findings_json(arena, new, &comparison->new_findings), "gone",
                          findings_json(arena, old, &comparison->gone_findings)));
    pl_buf_puts(out, "\n");
}

static void end_errors(const pl_style *style, const pl_totals *totals, const pl_output *kept, pl_buf *out) {
    pl_buf_puts(out, "{\"version\": 1, \"verdict\": null, \"queries\": [");
    pl_json_end_with_errors(style, totals, kept, out);
}

const pl_reporter pl_comparison_json_reporter = {"json", ",\n", .render = pl_json_render_errors, .end = end_errors};
