#include "render/log_text.h"

#include "app/application.h"
#include "base/text.h"
#include "base/units.h"

const char *pl_query_heading(pl_arena *arena, const pl_query *query) {
    pl_buf heading = {.arena = arena};
    pl_buf_printf(&heading, "query %lld (%s of task time)", (long long)query->id,
                  pl_format_millis(arena, (double)query->total.run_ms));
    if (*query->target)
        pl_buf_printf(&heading, ", writes %s", query->target);
    else if (*query->description)
        pl_buf_printf(&heading, ", %s", pl_shorten(arena, pl_str_of(query->description), 80));
    return pl_buf_text(&heading);
}

const char *pl_application_heading(pl_arena *arena, const pl_app *app) {
    return pl_format(arena, "the application (%s of task time)", pl_format_millis(arena, (double)app->total.run_ms));
}

const char *pl_query_prefix(pl_arena *arena, const pl_finding *finding) {
    return pl_query_is_logged(finding->query) ? pl_format(arena, "query %lld: ", (long long)finding->query->id) : "";
}

static void add_part(pl_buf *text, const char *part, const char *after) {
    pl_buf_printf(text, "%s%s%s", text->len ? ", " : "", part, after);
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
                      pl_format_plural(arena, (double)measured->stage->tasks.count, "task"),
                      pl_format_millis(arena, (double)measured->stage->total.run_ms));
    return pl_buf_text(&text);
}
