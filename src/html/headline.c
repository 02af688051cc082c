// What an engineer on call asks first: did it finish, and if not, where did it stop?
#include "app/stream.h"
#include "base/calendar.h"
#include "base/text.h"
#include "base/units.h"
#include "html/markup.h"
#include "html/parts.h"
#include "render/log_text.h"
#include "render/summary.h"

enum {
    MAX_ERROR = 400
};

// Where the application stopped, or where the log does. Each part may be NULL.
typedef struct ending {
    const pl_stream *stream;
    const pl_query *query;
    const pl_job *job;
    const pl_stage *stage;
} ending;

// The last one.
static ending find_failure(const pl_app *app) {
    ending end = {0};
    PL_EACH (i, app->streams)
        if (app->streams.items[i]->outcome == PL_FAILED)
            return (ending){app->streams.items[i]};
    PL_EACH (i, app->queries)
        if (pl_is_failure(app->queries.items[i]->outcome, app->queries.items[i]->error))
            end.query = app->queries.items[i];
    PL_EACH (i, app->jobs) {
        const pl_job *job = app->jobs.items[i];
        if (pl_is_failure(job->outcome, job->error) && (!end.query || job->start >= end.query->start))
            end = (ending){.query = job->query, .job = job};
    }
    PL_EACH (i, app->stages) {
        const pl_stage *stage = app->stages.items[i];
        if (end.job && stage->job == end.job && pl_is_failure(stage->outcome, stage->error))
            end.stage = stage;
    }
    return end;
}

// Whether the application went on after the failure, which then is not why it ended.
static bool went_on(const pl_app *app, ending end) {
    int64_t failed_at = end.query ? end.query->end : end.job ? end.job->end : 0;
    return failed_at && app->jobs.count && PL_LAST(app->jobs) != end.job && PL_LAST(app->jobs)->start >= failed_at;
}

// The stage that has been running for longest, or else a query or a stream that has not ended.
static ending find_unfinished(const pl_app *app) {
    PL_EACH (i, app->stages) {
        const pl_stage *stage = app->stages.items[i];
        if (stage->outcome == PL_UNFINISHED && (!stage->job || stage->job->outcome == PL_UNFINISHED))
            return (ending){stage->query ? stage->query->stream : NULL, stage->query, stage->job, stage};
    }
    PL_EACH (i, app->streams)
        if (app->streams.items[i]->outcome == PL_UNFINISHED)
            return (ending){app->streams.items[i]};
    const pl_query *last = app->queries.count ? PL_LAST(app->queries) : NULL;
    return (ending){.query = last && last->outcome == PL_UNFINISHED ? last : NULL};
}

// " in stage 6 of query 3"
static const char *describe_place(pl_arena *arena, ending end) {
    const char *whole = end.stream  ? pl_stream_name(arena, end.stream)
                        : end.query ? pl_format(arena, "query %lld", (long long)end.query->id)
                        : end.job   ? pl_format(arena, "job %lld", (long long)end.job->id)
                                    : NULL;
    if (!end.stage)
        return whole ? pl_format(arena, " in %s", whole) : "";
    return pl_format(arena, " in stage %s%s%s", pl_stage_number(arena, end.stage), whole ? " of " : "",
                     whole ? whole : "");
}

static const char *describe_error(pl_arena *arena, const pl_app *app, ending end) {
    const char *error = end.stream ? end.stream->error : end.job ? end.job->error : end.query ? end.query->error : "";
    if (*error)
        return pl_shorten(arena, pl_str_of(error), MAX_ERROR);
    return app->exit_code ? pl_format(arena, "exit code %lld", (long long)app->exit_code) : NULL;
}

static const char *describe_progress(pl_arena *arena, const pl_app *app, const pl_stage *stage) {
    if (!stage)
        return NULL;
    return pl_format(arena, "After %s in that stage: %s.",
                     pl_format_millis(arena, (double)pl_app_elapsed(app, stage->start, stage->end)),
                     pl_describe_tasks(arena, stage));
}

static const char *describe_setbacks(pl_arena *arena, const pl_app *app) {
    double jobs = 0, lost = 0, tasks = 0;
    PL_EACH (i, app->jobs)
        jobs += pl_is_failure(app->jobs.items[i]->outcome, app->jobs.items[i]->error);
    PL_EACH (i, app->executors)
        lost += app->executors.items[i]->lost;
    PL_EACH (i, app->stages)
        tasks += (double)app->stages.items[i]->failed_tasks;
    if (jobs)
        return pl_format(arena, ", though %s failed", pl_format_plural(arena, jobs, "job"));
    if (lost)
        return pl_format(arena, ", though it lost %s", pl_format_plural(arena, lost, "executor"));
    return tasks ? pl_format(arena, ", though %s failed", pl_format_plural(arena, tasks, "task attempt")) : "";
}

static void add_outcome(pl_buf *out, const pl_app *app, pl_outcome outcome) {
    pl_arena *arena = out->arena;
    const char *elapsed = pl_format_millis(arena, (double)pl_app_elapsed(app, app->start, 0));
    if (outcome == PL_SUCCEEDED) {
        const char *setbacks = describe_setbacks(arena, app);
        ending end = find_failure(app);
        pl_html_add_element(out, "p", *setbacks ? "outcome setback" : "outcome",
                            pl_format(arena, "Succeeded in %s%s", elapsed, setbacks));
        if (end.job) // without the place's leading space
            pl_html_add_element(out, "p", "exception",
                                pl_format(arena, "%s: %s", describe_place(arena, end) + 1,
                                          pl_shorten(arena, pl_str_of(end.job->error), MAX_ERROR)));
    } else if (outcome == PL_FAILED) {
        ending end = find_failure(app);
        end = app->exit_code && went_on(app, end) ? (ending){0} : end;
        pl_html_add_element(out, "p", "outcome",
                            pl_format(arena, "Failed after %s%s", elapsed, describe_place(arena, end)));
        pl_html_add_element(out, "p", "exception", describe_error(arena, app, end));
    } else {
        ending end = find_unfinished(app);
        pl_html_add_element(
            out, "p", "outcome",
            pl_format(arena, "Unfinished: the log ends after %s%s", elapsed, describe_place(arena, end)));
        pl_html_add_element(out, "p", "progress", describe_progress(arena, app, end.stage));
    }
}

static void add_figure(pl_buf *out, const char *name, const char *value) {
    pl_buf_puts(out, "<div>");
    pl_html_add_element(out, "dt", "measure", name);
    pl_html_add_element(out, "dd", "value", value);
    pl_buf_puts(out, "</div>");
}

static void add_figures(pl_buf *out, const pl_app *app) {
    pl_arena *arena = out->arena;
    const pl_metrics *total = &app->total;
    pl_buf_puts(out, "<dl class=\"figures\">");
    add_figure(out, "elapsed", pl_time_cell(arena, pl_app_elapsed(app, app->start, 0)).text);
    add_figure(out, "task time", pl_time_cell(arena, total->run_ms).text);
    add_figure(out, "CPU", pl_cpu_cell(arena, total).text);
    add_figure(out, pl_input_verb(app), pl_format_bytes(arena, pl_app_input_bytes(app)));
    add_figure(out, "shuffled", pl_format_bytes(arena, (double)total->shuffle_write_bytes));
    add_figure(out, "spilled", pl_format_bytes(arena, (double)total->disk_spill_bytes));
    add_figure(out, "written", pl_format_bytes(arena, (double)total->output_bytes));
    pl_buf_puts(out, "</dl>");
}

void pl_html_add_headline(pl_buf *out, const pl_app *app) {
    pl_arena *arena = out->arena;
    pl_outcome outcome = pl_app_outcome(app);
    pl_buf_printf(out, "<header class=\"headline\" data-outcome=\"%s\">", pl_outcome_name(outcome));
    pl_html_add_element(out, "h2", "application", *app->name ? app->name : "an unnamed application");
    const char *facts[] = {app->id, pl_describe_platform(arena, app),
                           app->start ? pl_format(arena, "started %s", pl_format_instant(arena, app->start)) : ""};
    for (size_t i = 0; i < PL_COUNT(facts); i++)
        pl_html_add_element(out, "span", "fact", *facts[i] ? facts[i] : NULL);
    add_outcome(out, app, outcome);
    add_figures(out, app);
    pl_buf_puts(out, "</header>\n");
}
