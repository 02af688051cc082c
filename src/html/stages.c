#include "app/application.h"
#include "base/units.h"
#include "html/markup.h"
#include "html/parts.h"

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

static void add_stage(pl_buf *out, pl_arena *arena, const pl_app *app, const pl_stage *stage) {
    double elapsed = (double)pl_app_elapsed(app, stage->start, stage->end), millis = (double)stage->total.run_ms;
    pl_buf_puts(out, "<li");
    pl_html_add_data(out, "stage", pl_stage_number(arena, stage));
    pl_html_add_number(out, "plan", stage->query ? (double)stage->query->id : PL_UNKNOWN);
    pl_html_add_data(out, "outcome", stage->outcome == PL_SUCCEEDED ? NULL : pl_outcome_name(stage->outcome));
    pl_html_add_number(out, "start", stage->start ? (double)stage->start : PL_UNKNOWN);
    pl_html_add_number(out, "elapsed", elapsed);
    pl_html_add_data(out, "duration", pl_format_millis(arena, elapsed));
    pl_html_add_number(out, "millis", millis);
    pl_html_add_data(out, "time", pl_format_millis(arena, millis));
    pl_html_add_data(out, "tasks", pl_format_plural(arena, (double)stage->tasks.count, "task"));
    add_spread(out, arena, stage);
    pl_buf_puts(out, ">");
    pl_html_add_text(out, pl_str_of(stage->name));
    pl_buf_puts(out, "</li>\n");
}

void pl_html_add_run(pl_buf *out, const pl_checked *checked) {
    const pl_app *app = checked->app;
    pl_buf_puts(out, "<template class=\"run\"");
    pl_html_add_data(out, "title",
                     pl_format(checked->arena, "all stages (%s of task time)",
                               pl_format_millis(checked->arena, (double)app->total.run_ms)));
    pl_buf_puts(out, ">\n");
    PL_EACH (i, app->stages)
        add_stage(out, checked->arena, app, app->stages.items[i]);
    pl_buf_puts(out, "</template>\n");
}
