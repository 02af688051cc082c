// `summary --format text`
#include "app/line_costs.h"
#include "app/stream.h"
#include "base/calendar.h"
#include "base/text.h"
#include "base/units.h"
#include "lint/runtime.h"
#include "render/log_text.h"
#include "report/formats.h"
#include "report/listing.h"
#include "report/table.h"

enum {
    TOP = 5,
    MAX_NAME = 70
};

// The few heaviest of what it is offered, heaviest first.
typedef struct ranking {
    const void *items[TOP];
    int64_t weights[TOP];
    size_t count;
} ranking;

static void offer(ranking *top, const void *item, int64_t weight) {
    size_t place = top->count < TOP ? top->count++ : TOP;
    for (; place && top->weights[place - 1] < weight; place--) {
        if (place < TOP) {
            top->items[place] = top->items[place - 1];
            top->weights[place] = top->weights[place - 1];
        }
    }
    if (place < TOP) {
        top->items[place] = item;
        top->weights[place] = weight;
    }
}

static const char *number(pl_arena *arena, int64_t value) {
    return pl_format(arena, "%lld", (long long)value);
}

static const char *time_of(pl_arena *arena, int64_t ms) {
    return pl_format_millis(arena, (double)ms);
}

static const char *cpu_of(pl_arena *arena, const pl_metrics *total) {
    return total->cpu_ns ? pl_format_millis(arena, pl_cpu_ms(total)) : "-";
}

static const char *size_of(pl_arena *arena, int64_t bytes) {
    return bytes ? pl_format_bytes(arena, (double)bytes) : "-";
}

static const char *percent(pl_arena *arena, double part, double whole) {
    return whole > 0 ? pl_format(arena, "%.0f%%", 100 * part / whole) : "-";
}

static const char *query_of(pl_arena *arena, const pl_query *query) {
    return query ? number(arena, query->id) : "-";
}

static const char *label(pl_arena *arena, pl_outcome outcome, const char *name) {
    const char *state = outcome == PL_FAILED ? "FAILED: " : outcome == PL_UNFINISHED ? "unfinished: " : "";
    return pl_format(arena, "%s%s", state, pl_shorten(arena, pl_str_of(name), MAX_NAME));
}

static void print_totals(pl_buf *out, pl_arena *arena, const pl_app *app) {
    const pl_metrics *total = &app->total;
    double tasks = 0;
    double failed = 0;
    PL_EACH (i, app->stages) {
        tasks += (double)app->stages.items[i]->tasks.count;
        failed += (double)app->stages.items[i]->failed_tasks;
    }
    pl_buf_printf(out, "  ran for %s, with jobs running for %s\n", time_of(arena, pl_app_elapsed(app, app->start, 0)),
                  time_of(arena, app->busy_ms));
    pl_buf_printf(out, "  %zu %s, %s, %s, %s", app->queries.count, app->queries.count == 1 ? "query" : "queries",
                  pl_format_plural(arena, (double)app->jobs.count, "job"),
                  pl_format_plural(arena, (double)app->stages.count, "stage"), pl_format_plural(arena, tasks, "task"));
    pl_buf_puts(out, failed ? pl_format(arena, " and %s\n", pl_format_plural(arena, failed, "failed task")) : "\n");
    if (!total->run_ms)
        return;
    pl_buf_printf(out, "  %s, %s of it in garbage collection\n", pl_describe_time(arena, total),
                  percent(arena, (double)total->gc_ms, (double)total->run_ms));
    double input = pl_app_input_bytes(app);
    pl_buf_printf(out, "  %s %s, shuffled %s", input > (double)total->input_bytes ? "scanned up to" : "read",
                  pl_format_bytes(arena, input), pl_format_bytes(arena, (double)total->shuffle_write_bytes));
    if (input > 0 && (double)total->shuffle_write_bytes >= input / 100)
        pl_buf_printf(out, " (%.2f times the input)", (double)total->shuffle_write_bytes / input);
    pl_buf_printf(out, ", spilled %s to disk, wrote %s\n", pl_format_bytes(arena, (double)total->disk_spill_bytes),
                  pl_format_bytes(arena, (double)total->output_bytes));
}

static void add_line_row(pl_table *rows, const pl_line_cost *cost, const char *before, const char *after) {
    pl_arena *arena = rows->arena;
    PL_ROW(rows, pl_format_millis(arena, pl_cpu_ms(&cost->total)), time_of(arena, cost->total.run_ms),
           size_of(arena, cost->total.input_bytes), size_of(arena, cost->total.shuffle_write_bytes),
           size_of(arena, cost->total.output_bytes),
           pl_format(arena, "%s%s:%zu %s", before, cost->call->file, cost->call->line, after));
}

static void print_costly_lines(pl_buf *out, pl_arena *arena, const pl_app *app) {
    pl_line_costs lines = pl_costs_by_line(arena, app);
    pl_table rows = {.arena = arena};
    PL_ROW(&rows, "CPU time", "task time", "input", "shuffled", "written", "");
    for (size_t i = 0; i < lines.count && i < TOP; i++) {
        const pl_line_cost *line = lines.items[i];
        add_line_row(&rows, line, "", line->call->method);
        for (size_t caller = 0; line->callers.count > 1 && caller < line->callers.count && caller < TOP; caller++)
            add_line_row(&rows, line->callers.items[caller], "  from ", line->callers.items[caller]->call->function);
    }
    pl_add_table(
        out, lines.count > TOP ? pl_format(arena, "costliest lines (%d of %zu)", TOP, lines.count) : "costliest lines",
        &rows, 0);
}

static void print_queries(pl_buf *out, pl_arena *arena, const pl_app *app) {
    ranking top = {0};
    pl_table rows = {.arena = arena};
    size_t count = 0;
    PL_EACH (i, app->queries) {
        const pl_query *query = app->queries.items[i];
        if (!query->stream)
            offer(&top, query, pl_app_elapsed(app, query->start, query->end));
        count += !query->stream;
    }
    PL_ROW(&rows, "query", "elapsed", "task time", "CPU", "stages", "");
    PL_EACH (i, top) {
        const pl_query *query = top.items[i];
        PL_ROW(&rows, number(arena, query->id), time_of(arena, top.weights[i]), time_of(arena, query->total.run_ms),
               cpu_of(arena, &query->total), number(arena, (int64_t)query->stages.count),
               label(arena, query->outcome, pl_describe_query(arena, query)));
    }
    pl_add_table(out, "slowest queries", &rows, count);
}

static void print_streams(pl_buf *out, pl_arena *arena, const pl_app *app) {
    pl_table rows = {.arena = arena};
    PL_ROW(&rows, "batches", "rows in", "median batch", "longest", "task time", "CPU", "state rows", "watermark", "");
    PL_EACH (i, app->streams) {
        const pl_stream *stream = app->streams.items[i];
        pl_stream_totals totals = pl_stream_totals_of(arena, stream);
        PL_ROW(&rows, pl_format_count(arena, (double)stream->batches.count),
               pl_format_count(arena, (double)totals.input_rows), time_of(arena, totals.median_batch_ms),
               time_of(arena, totals.longest_batch_ms), time_of(arena, stream->total.run_ms),
               cpu_of(arena, &stream->total),
               *stream->state_operator || totals.last.state_rows
                   ? pl_format_count(arena, (double)totals.last.state_rows)
                   : "-",
               totals.last.watermark ? pl_format_instant(arena, totals.last.watermark) : "-",
               label(arena, stream->outcome, pl_stream_name(arena, stream)));
    }
    pl_add_table(out, "streams", &rows, app->streams.count);
}

static void print_jobs(pl_buf *out, pl_arena *arena, const pl_app *app) {
    ranking top = {0};
    pl_table rows = {.arena = arena};
    size_t count = 0;
    PL_EACH (i, app->jobs) {
        const pl_job *job = app->jobs.items[i];
        if (job->query && job->query->stream)
            continue;
        offer(&top, job, pl_app_elapsed(app, job->start, job->end));
        count++;
    }
    PL_ROW(&rows, "job", "query", "elapsed", "task time", "stages", "");
    PL_EACH (i, top) {
        const pl_job *job = top.items[i];
        PL_ROW(&rows, number(arena, job->id), query_of(arena, job->query), time_of(arena, top.weights[i]),
               time_of(arena, job->run_ms), number(arena, job->stages),
               label(arena, job->outcome, *job->error ? job->error : job->name));
    }
    pl_add_table(out, "slowest jobs", &rows, count);
}

static const char *quartile(pl_arena *arena, const pl_stage *stage, double ms) {
    return stage->tasks.count ? pl_format_millis(arena, ms) : "-";
}

static void print_stages(pl_buf *out, pl_arena *arena, const pl_app *app) {
    ranking top = {0};
    pl_table rows = {.arena = arena};
    PL_EACH (i, app->stages)
        offer(&top, app->stages.items[i], app->stages.items[i]->total.run_ms);
    PL_ROW(&rows, "stage", "query", "task time", "CPU", "tasks", "min", "25%", "median", "75%", "max", "GC",
           "shuffle in", "shuffle out", "spill", "");
    PL_EACH (i, top) {
        const pl_stage *stage = top.items[i];
        const pl_metrics *total = &stage->total;
        const pl_quartiles *ms = &stage->run_ms;
        PL_ROW(&rows, pl_stage_number(arena, stage), query_of(arena, stage->query), time_of(arena, total->run_ms),
               cpu_of(arena, total), pl_format_count(arena, (double)stage->tasks.count),
               quartile(arena, stage, ms->min), quartile(arena, stage, ms->p25), quartile(arena, stage, ms->median),
               quartile(arena, stage, ms->p75), quartile(arena, stage, ms->max),
               percent(arena, (double)total->gc_ms, (double)total->run_ms), size_of(arena, total->shuffle_read_bytes),
               size_of(arena, total->shuffle_write_bytes), size_of(arena, total->disk_spill_bytes),
               stage->outcome == PL_SUCCEEDED ? "" : pl_outcome_name(stage->outcome));
    }
    pl_add_table(out, "slowest stages", &rows, app->stages.count);
}

static void print_executors(pl_buf *out, pl_arena *arena, const pl_app *app) {
    ranking top = {0};
    pl_table rows = {.arena = arena};
    size_t lost = 0;
    PL_EACH (i, app->executors) {
        const pl_executor *executor = app->executors.items[i];
        offer(&top, executor, executor->total.run_ms + (executor->lost ? PL_MAX_MEASURE : 0));
        lost += executor->lost;
    }
    PL_ROW(&rows, "executor", "cores", "held", "busy", "tasks", "failed", "task time", "GC", "");
    PL_EACH (i, top) {
        const pl_executor *executor = top.items[i];
        const pl_metrics *total = &executor->total;
        const char *reason = pl_shorten(arena, pl_str_of(executor->removed_reason), MAX_NAME);
        PL_ROW(&rows, executor->id, number(arena, executor->cores),
               time_of(arena, pl_app_elapsed(app, executor->added, executor->removed)),
               percent(arena, (double)total->held_ms, pl_executor_core_ms(app, executor)),
               pl_format_count(arena, (double)executor->tasks), pl_format_count(arena, (double)executor->failed_tasks),
               time_of(arena, total->run_ms), percent(arena, (double)total->gc_ms, (double)total->run_ms),
               executor->lost ? pl_format(arena, "LOST: %s", reason) : reason);
    }
    pl_add_table(out, lost ? pl_format(arena, "executors, %zu lost", lost) : "executors", &rows, app->executors.count);
}

static void print_caches(pl_buf *out, pl_arena *arena, const pl_app *app) {
    ranking top = {0};
    pl_table rows = {.arena = arena};
    PL_EACH (i, app->caches)
        offer(&top, app->caches.items[i], app->caches.items[i]->memory_bytes + app->caches.items[i]->disk_bytes);
    PL_ROW(&rows, "RDD", "partitions", "cached", "in memory", "on disk", "reads", "");
    PL_EACH (i, top) {
        const pl_cache *cache = top.items[i];
        bool known = app->has_block_updates;
        PL_ROW(&rows, number(arena, cache->rdd), number(arena, cache->partitions),
               known ? number(arena, cache->cached_partitions) : "?", known ? size_of(arena, cache->memory_bytes) : "?",
               known ? size_of(arena, cache->disk_bytes) : "?", number(arena, cache->reads),
               pl_name_cache(arena, cache));
    }
    pl_add_table(out, app->has_block_updates ? "caches" : "caches, whose sizes were not logged", &rows,
                 app->caches.count);
}

static void print_line(pl_buf *out, const char *text) {
    pl_buf_add_printable(out, pl_str_of(text));
    pl_buf_puts(out, "\n");
}

static void print_settings(pl_buf *out, pl_arena *arena, const pl_app *app) {
    pl_conf changed = {0};
    PL_EACH (i, app->queries) {
        const pl_conf *settings = &app->queries.items[i]->settings;
        PL_EACH (j, *settings) {
            size_t known = 0;
            while (known < changed.count && strcmp(changed.items[known].name, settings->items[j].name) != 0)
                known++;
            if (known == changed.count &&
                !pl_app_setting_is(app, NULL, settings->items[j].name, settings->items[j].value))
                PL_PUSH(arena, changed,
                        (pl_conf_entry){settings->items[j].name,
                                        pl_format(arena, "%s (in query %lld)", settings->items[j].value,
                                                  (long long)app->queries.items[i]->id)});
        }
    }
    pl_buf_puts(out, app->settings.count || changed.count ? "\nsettings\n" : "");
    for (size_t i = 0; i < app->settings.count + changed.count; i++) {
        pl_conf_entry setting =
            i < app->settings.count ? app->settings.items[i] : changed.items[i - app->settings.count];
        print_line(out, pl_format(arena, "  %s = %s", setting.name, setting.value));
    }
}

static void render(const pl_style *style, const pl_checked *checked, pl_output *output) {
    (void)style;
    pl_buf *out = &output->channels[PL_MAIN];
    pl_arena *arena = checked->arena;
    const pl_app *app = checked->app;
    pl_add_error_lines(&output->channels[PL_STDERR], checked);
    if (checked->listing)
        pl_add_listing_text(out, checked->path, checked->listing);
    if (!app)
        return;
    const char *platform = pl_platform_name(arena, &app->platform);
    print_line(out, pl_format(arena, "%s: %s%s%s%s%s", checked->path, *app->name ? app->name : "an unnamed application",
                              *app->spark_version ? ", Spark " : "", app->spark_version, platform ? ", " : "",
                              platform ? platform : ""));
    PL_EACH (i, checked->results->unchecked)
        print_line(out, pl_format(arena, "  note: %s", checked->results->unchecked.items[i].reason));
    print_totals(out, arena, app);
    print_streams(out, arena, app);
    print_costly_lines(out, arena, app);
    print_queries(out, arena, app);
    print_jobs(out, arena, app);
    print_stages(out, arena, app);
    print_executors(out, arena, app);
    print_caches(out, arena, app);
    print_settings(out, arena, app);
}

const pl_reporter pl_summary_text_reporter = {"text", "\n", .render = render};
