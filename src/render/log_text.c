#include "render/log_text.h"

#include "app/stream.h"
#include "base/text.h"
#include "base/units.h"

const char *pl_describe_query(pl_arena *arena, const pl_query *query) {
    const char *description = pl_shorten(arena, pl_str_of(query->description), 80);
    if (query->stream)
        return pl_format(arena, "in %s", pl_stream_name(arena, query->stream));
    if (!*query->target)
        return description;
    // The bare name of the method, as "parquet", says nothing beside the target.
    return query->is_described ? pl_format(arena, "%s, writes %s", description, query->target)
                               : pl_format(arena, "writes %s", query->target);
}

static const char *describe_totals(pl_arena *arena, const pl_metrics *total) {
    const char *time = pl_format_millis(arena, (double)total->run_ms);
    return total->cpu_ns
               ? pl_format(arena, "%s of task time, %s of CPU", time, pl_format_millis(arena, pl_cpu_ms(total)))
               : pl_format(arena, "%s of task time", time);
}

const char *pl_query_heading(pl_arena *arena, const pl_query *query) {
    const char *description = pl_describe_query(arena, query);
    return pl_format(arena, "query %lld (%s)%s%s", (long long)query->id, describe_totals(arena, &query->total),
                     *description ? ", " : "", description);
}

const char *pl_finding_heading(pl_arena *arena, const pl_app *app, const pl_finding *finding) {
    const pl_stream *stream = finding->stream;
    if (stream)
        return pl_format(arena, "%s (%zu %s, %s)", pl_stream_name(arena, stream), stream->batches.count,
                         stream->batches.count == 1 ? "batch" : "batches", describe_totals(arena, &stream->total));
    return finding->query ? pl_query_heading(arena, finding->query)
                          : pl_format(arena, "the application (%s)", describe_totals(arena, &app->total));
}

const char *pl_query_prefix(pl_arena *arena, const pl_finding *finding) {
    if (finding->stream)
        return pl_format(arena, "%s: ", pl_stream_name(arena, finding->stream));
    return pl_query_is_logged(finding->query) ? pl_format(arena, "query %lld: ", (long long)finding->query->id) : "";
}

static void add_part(pl_buf *text, const char *part, const char *after) {
    pl_buf_printf(text, "%s%s%s", text->len ? ", " : "", part, after);
}

const char *pl_name_setback(pl_outcome outcome, const char *error) {
    if (outcome == PL_FAILED && !pl_is_failure(outcome, error))
        return "cancelled";
    return outcome == PL_SUCCEEDED ? NULL : pl_outcome_name(outcome);
}

const char *pl_describe_tasks(pl_arena *arena, const pl_stage *stage) {
    if (stage->outcome == PL_SUCCEEDED)
        return pl_format_plural(arena, (double)stage->tasks.count, "task");
    pl_buf text = {.arena = arena};
    pl_buf_printf(&text, "%s of %s done", pl_format_count(arena, (double)stage->tasks.count),
                  pl_format_plural(arena, (double)stage->planned_tasks, "task"));
    if (stage->failed_tasks)
        add_part(&text, pl_format_plural(arena, (double)stage->failed_tasks, "attempt"), " failed");
    if (stage->unfinished_tasks && stage->outcome == PL_UNFINISHED)
        add_part(&text, pl_format_count(arena, (double)stage->unfinished_tasks), " running");
    return pl_buf_text(&text);
}

const char *pl_describe_measured(pl_arena *arena, const pl_op *op) {
    const pl_measured *measured = op->measured;
    pl_buf text = {.arena = arena};
    if (!measured || pl_op_has(op, PL_IS_PLUMBING))
        return "";
    if (measured->rows >= 0)
        add_part(&text, pl_format_plural(arena, measured->rows, "row"), "");
    if (measured->files > 0)
        add_part(&text, pl_format_plural(arena, measured->files, "file"), "");
    if (measured->bytes > 0)
        add_part(&text, pl_format_bytes(arena, measured->bytes), "");
    if (measured->shuffle_bytes > 0)
        add_part(&text, pl_format_bytes(arena, measured->shuffle_bytes), " written");
    if (measured->spill_bytes > 0)
        add_part(&text, pl_format_bytes(arena, measured->spill_bytes), " spilled");
    if (measured->millis > 0)
        add_part(&text, pl_format_millis(arena, measured->millis), "");
    const pl_op *above = pl_op_consumer(op);
    while (pl_op_has(above, PL_IS_PLUMBING))
        above = pl_op_consumer(above);
    if (!above || !above->measured || above->measured->stage != measured->stage)
        pl_buf_printf(&text, "%sstage %s: %s, %s", text.len ? "; " : "", pl_stage_number(arena, measured->stage),
                      pl_describe_tasks(arena, measured->stage),
                      pl_format_millis(arena, (double)measured->stage->total.run_ms));
    return pl_buf_text(&text);
}
