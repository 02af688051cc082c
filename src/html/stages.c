#include "app/application.h"
#include "base/units.h"
#include "html/markup.h"
#include "html/parts.h"
#include "render/log_text.h"

static void add_spread(pl_buf *out, pl_arena *arena, const pl_stage *stage) {
    const pl_quartiles *times = &stage->run_ms;
    if (!stage->tasks.count)
        return;
    pl_html_add_data(
        out, "quartiles",
        pl_format(arena, "%.0f %.0f %.0f %.0f %.0f", times->min, times->p25, times->median, times->p75, times->max));
    pl_html_add_data(out, "spread",
                     stage->tasks.count == 1
                         ? pl_format_millis(arena, times->max)
                         : pl_format(arena, "median %s, slowest %s", pl_format_millis(arena, times->median),
                                     pl_format_millis(arena, times->max)));
}

static void add_stage(pl_buf *out, pl_arena *arena, const pl_app *app, const pl_stage *stage, bool is_listed) {
    double elapsed = (double)pl_app_elapsed(app, stage->start, stage->end), millis = (double)stage->total.run_ms;
    pl_buf_puts(out, "<li");
    pl_html_add_data(out, "stage", pl_stage_number(arena, stage));
    pl_html_add_number(out, "plan", stage->query ? (double)stage->query->id : PL_UNKNOWN);
    pl_html_add_data(out, "outcome", pl_name_setback(stage->outcome, stage->error));
    pl_html_add_flag(out, "listed", is_listed);
    pl_html_add_number(out, "start", stage->start ? (double)stage->start : PL_UNKNOWN);
    pl_html_add_number(out, "elapsed", elapsed);
    pl_html_add_data(out, "duration", pl_format_millis(arena, elapsed));
    pl_html_add_number(out, "millis", millis);
    pl_html_add_data(out, "time", pl_format_millis(arena, millis));
    pl_html_add_data(out, "tasks", pl_describe_tasks(arena, stage));
    add_spread(out, arena, stage);
    pl_buf_puts(out, ">");
    pl_html_add_text(out, pl_str_of(stage->name));
    pl_buf_puts(out, "</li>\n");
}

// Whether the application's own timeline has it. A stream's charts stand for the stages of its batches.
static bool is_listed(const pl_stage *stage, const pl_html_selection *selection) {
    if (stage->query && stage->query->stream)
        return pl_html_has(&selection->drawn, stage->query) || stage->outcome != PL_SUCCEEDED;
    return pl_html_has(&selection->heavy, stage) || pl_html_has(&selection->notable, stage);
}

void pl_html_add_stages(pl_buf *out, const pl_app *app, const pl_html_selection *selection) {
    pl_arena *arena = out->arena;
    pl_stages shown = {0};
    size_t listed = 0;
    PL_EACH (i, app->stages) {
        const pl_stage *stage = app->stages.items[i];
        if (pl_html_has(&selection->heavy, stage) || pl_html_has(&selection->notable, stage) ||
            pl_html_has(&selection->drawn, stage->query)) {
            PL_PUSH(arena, shown, stage);
            listed += is_listed(stage, selection);
        }
    }
    pl_buf_puts(out, "<template class=\"stages\"");
    pl_html_add_data(out, "title",
                     listed < app->stages.count ? pl_format(arena, "%s of %s", pl_format_count(arena, (double)listed),
                                                            pl_format_plural(arena, (double)app->stages.count, "stage"))
                                                : "Stages");
    pl_html_add_number(out, "start", app->start ? (double)app->start : PL_UNKNOWN);
    pl_html_add_number(out, "end", (double)app->end);
    pl_html_add_number(out, "millis", (double)app->total.run_ms);
    pl_buf_puts(out, ">\n");
    PL_EACH (i, shown)
        add_stage(out, arena, app, shown.items[i], is_listed(shown.items[i], selection));
    pl_buf_puts(out, "</template>\n");
}
