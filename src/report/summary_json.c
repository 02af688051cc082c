// `summary --format json`. Lists are written an entry at a time, since a run can have very many stages.
#include "app/line_costs.h"
#include "app/stream.h"
#include "base/calendar.h"
#include "report/formats.h"
#include "report/json_output.h"
#include "report/listing.h"

static void set_int(json_t *object, const char *key, int64_t value) {
    json_object_set_new(object, key, json_integer(value));
}

static void set_text(pl_arena *arena, json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, text && *text ? pl_json_text(arena, text) : json_null());
}

static void set_execution(json_t *object, const pl_query *query) {
    json_object_set_new(object, "execution", query ? json_integer(query->id) : json_null());
}

static void set_metrics(json_t *object, const pl_metrics *total) {
    set_int(object, "run_ms", total->run_ms);
    set_int(object, "cpu_ms", (int64_t)pl_cpu_ms(total));
    set_int(object, "gc_ms", total->gc_ms);
    set_int(object, "fetch_wait_ms", total->fetch_wait_ms);
    set_int(object, "scheduler_delay_ms", total->delay_ms);
    set_int(object, "input_bytes", total->input_bytes);
    set_int(object, "output_bytes", total->output_bytes);
    set_int(object, "shuffle_read_bytes", total->shuffle_read_bytes);
    set_int(object, "shuffle_write_bytes", total->shuffle_write_bytes);
    set_int(object, "memory_spill_bytes", total->memory_spill_bytes);
    set_int(object, "disk_spill_bytes", total->disk_spill_bytes);
}

// What queries, jobs and stages have in common.
static json_t *new_entry(pl_arena *arena, int64_t id, pl_outcome outcome, const char *error, int64_t elapsed) {
    json_t *entry = json_object();
    set_int(entry, "id", id);
    set_text(arena, entry, "status", pl_outcome_name(outcome));
    set_text(arena, entry, "error", error);
    set_int(entry, "duration_ms", elapsed);
    return entry;
}

static json_t *settings_json(pl_arena *arena, const pl_conf *settings) {
    json_t *object = json_object();
    PL_EACH (i, *settings)
        set_text(arena, object, settings->items[i].name, settings->items[i].value);
    return object;
}

static json_t *query_json(pl_arena *arena, const pl_app *app, size_t i) {
    const pl_query *query = app->queries.items[i];
    json_t *entry =
        new_entry(arena, query->id, query->outcome, query->error, pl_app_elapsed(app, query->start, query->end));
    set_text(arena, entry, "description", query->description);
    set_text(arena, entry, "writes", query->target);
    set_text(arena, entry, "stream", query->stream ? query->stream->id : NULL);
    set_int(entry, "scanned_file_bytes", query->file_bytes);
    set_metrics(entry, &query->total);
    json_object_set_new(entry, "settings", settings_json(arena, &query->settings));
    return entry;
}

static json_t *stream_json(pl_arena *arena, const pl_app *app, size_t i) {
    const pl_stream *stream = app->streams.items[i];
    pl_stream_totals totals = pl_stream_totals_of(arena, stream);
    json_t *entry =
        new_entry(arena, 0, stream->outcome, stream->error, pl_app_elapsed(app, stream->start, stream->end));
    set_text(arena, entry, "id", stream->id);
    set_text(arena, entry, "name", stream->name);
    set_text(arena, entry, "source", stream->source);
    set_text(arena, entry, "sink", stream->sink);
    set_int(entry, "batches", (int64_t)stream->batches.count);
    set_int(entry, "input_rows", totals.input_rows);
    set_int(entry, "median_batch_ms", totals.median_batch_ms);
    set_int(entry, "max_batch_ms", totals.longest_batch_ms);
    set_int(entry, "state_rows", totals.last.state_rows);
    set_int(entry, "state_bytes", totals.last.state_bytes);
    set_text(arena, entry, "watermark", totals.last.watermark ? pl_format_instant(arena, totals.last.watermark) : NULL);
    set_metrics(entry, &stream->total);
    return entry;
}

static json_t *job_json(pl_arena *arena, const pl_app *app, size_t i) {
    const pl_job *job = app->jobs.items[i];
    json_t *entry = new_entry(arena, job->id, job->outcome, job->error, pl_app_elapsed(app, job->start, job->end));
    set_text(arena, entry, "name", job->name);
    set_execution(entry, job->query);
    set_int(entry, "run_ms", job->run_ms);
    return entry;
}

static json_t *stage_json(pl_arena *arena, const pl_app *app, size_t i) {
    const pl_stage *stage = app->stages.items[i];
    json_t *entry =
        new_entry(arena, stage->id, stage->outcome, stage->error, pl_app_elapsed(app, stage->start, stage->end));
    set_int(entry, "attempt", stage->attempt);
    set_text(arena, entry, "name", stage->name);
    set_execution(entry, stage->query);
    set_int(entry, "tasks", (int64_t)stage->tasks.count);
    set_int(entry, "failed_tasks", stage->failed_tasks);
    set_int(entry, "killed_tasks", stage->killed_tasks);
    set_metrics(entry, &stage->total);
    set_int(entry, "min_task_ms", (int64_t)stage->run_ms.min);
    set_int(entry, "p25_task_ms", (int64_t)stage->run_ms.p25);
    set_int(entry, "median_task_ms", (int64_t)stage->run_ms.median);
    set_int(entry, "p75_task_ms", (int64_t)stage->run_ms.p75);
    set_int(entry, "max_task_ms", (int64_t)stage->run_ms.max);
    return entry;
}

static json_t *executor_json(pl_arena *arena, const pl_app *app, size_t i) {
    const pl_executor *executor = app->executors.items[i];
    json_t *entry = json_object();
    set_text(arena, entry, "id", executor->id);
    set_text(arena, entry, "host", executor->host);
    set_int(entry, "cores", executor->cores);
    set_int(entry, "duration_ms", pl_app_elapsed(app, executor->added, executor->removed));
    json_object_set_new(entry, "lost", json_boolean(executor->lost));
    set_text(arena, entry, "removed_reason", executor->removed_reason);
    set_int(entry, "tasks", executor->tasks);
    set_int(entry, "failed_tasks", executor->failed_tasks);
    set_metrics(entry, &executor->total);
    return entry;
}

static json_t *cache_json(pl_arena *arena, const pl_app *app, size_t i) {
    const pl_cache *cache = app->caches.items[i];
    json_t *entry = json_object();
    bool known = app->has_block_updates;
    set_int(entry, "rdd", cache->rdd);
    set_text(arena, entry, "name", cache->name);
    set_int(entry, "partitions", cache->partitions);
    set_int(entry, "reads", cache->reads);
    json_object_set_new(entry, "cached_partitions", known ? json_integer(cache->cached_partitions) : json_null());
    json_object_set_new(entry, "memory_bytes", known ? json_integer(cache->memory_bytes) : json_null());
    json_object_set_new(entry, "disk_bytes", known ? json_integer(cache->disk_bytes) : json_null());
    return entry;
}

static json_t *line_json(pl_arena *arena, const pl_line_cost *cost) {
    json_t *entry = json_object();
    set_text(arena, entry, "file", cost->call->file);
    set_int(entry, "line", (int64_t)cost->call->line);
    set_text(arena, entry, "function", cost->call->function);
    set_int(entry, "stages", cost->stages);
    set_metrics(entry, &cost->total);
    return entry;
}

static void add_lines(pl_buf *out, pl_arena *arena, const pl_app *app) {
    pl_line_costs lines = pl_costs_by_line(arena, app);
    pl_buf_puts(out, ",\n \"lines\": [");
    PL_EACH (i, lines) {
        json_t *entry = line_json(arena, lines.items[i]), *callers = json_array();
        set_text(arena, entry, "action", lines.items[i]->call->method);
        PL_EACH (caller, lines.items[i]->callers)
            json_array_append_new(callers, line_json(arena, lines.items[i]->callers.items[caller]));
        json_object_set_new(entry, "callers", callers);
        pl_json_add(out, i ? ",\n  " : "\n  ", entry);
    }
    pl_buf_puts(out, "]");
}

static void add_list(pl_buf *out, const pl_checked *checked, const char *key, size_t count,
                     json_t *(*entry)(pl_arena *arena, const pl_app *app, size_t i)) {
    pl_buf_printf(out, ",\n \"%s\": [", key);
    for (size_t i = 0; i < count; i++)
        pl_json_add(out, i ? ",\n  " : "\n  ", entry(checked->arena, checked->app, i));
    pl_buf_puts(out, "]");
}

static json_t *application_json(const pl_checked *checked) {
    pl_arena *arena = checked->arena;
    const pl_app *app = checked->app;
    json_t *application = json_object();
    json_t *notes = json_array();
    bool is_complete = !checked->results->errors.count;
    PL_EACH (i, checked->results->unchecked) {
        json_array_append_new(notes, pl_json_text(arena, checked->results->unchecked.items[i].reason));
        is_complete &= checked->results->unchecked.items[i].is_note;
    }
    set_text(arena, application, "file", checked->path);
    set_text(arena, application, "name", app->name);
    set_text(arena, application, "id", app->id);
    set_text(arena, application, "spark", app->spark_version);
    set_text(arena, application, "platform", pl_platform_name(arena, &app->platform));
    json_object_set_new(application, "complete", json_boolean(is_complete));
    json_object_set_new(application, "notes", notes);
    set_int(application, "duration_ms", pl_app_elapsed(app, app->start, 0));
    set_int(application, "busy_ms", app->busy_ms);
    set_metrics(application, &app->total);
    set_int(application, "executions", (int64_t)app->queries.count);
    json_object_set_new(application, "settings", settings_json(arena, &app->settings));
    return application;
}

static void begin(const pl_style *style, pl_buf *out) {
    (void)style;
    pl_buf_puts(out, "{\"version\": 1,\n\"applications\": [");
}

static void render(const pl_style *style, const pl_checked *checked, pl_output *output) {
    (void)style;
    pl_buf *out = &output->channels[PL_MAIN];
    const pl_app *app = checked->app;
    pl_json_add_errors(checked, output);
    if (checked->listing)
        pl_add_listing_json(out, checked->listing);
    if (!app)
        return;
    pl_json_add(out, ",\n", application_json(checked));
    out->len--; // opens the object again
    add_lines(out, checked->arena, app);
    add_list(out, checked, "queries", app->queries.count, query_json);
    add_list(out, checked, "streams", app->streams.count, stream_json);
    add_list(out, checked, "jobs", app->jobs.count, job_json);
    add_list(out, checked, "stages", app->stages.count, stage_json);
    add_list(out, checked, "executors", app->executors.count, executor_json);
    add_list(out, checked, "caches", app->caches.count, cache_json);
    pl_buf_puts(out, "}");
}

const pl_reporter pl_summary_json_reporter = {"json", ",\n", begin, render, pl_json_end_with_errors};
