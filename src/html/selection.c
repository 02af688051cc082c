#include "html/selection.h"

#include "base/ranking.h"

static void include(pl_arena *arena, pl_map *set, const void *item) {
    *pl_map_slot(arena, set, (uintptr_t)item) = arena;
}

static void include_failures(pl_arena *arena, pl_map *set, const pl_app *app) {
    for (size_t i = app->stages.count, count = 0; i-- > 0 && count < PL_HTML_ROWS;) {
        if (app->stages.items[i]->outcome != PL_SUCCEEDED) {
            include(arena, set, app->stages.items[i]);
            include(arena, set, app->stages.items[i]->job);
            count++;
        }
    }
}

pl_html_selection pl_html_select(const pl_checked *checked) {
    pl_arena *arena = checked->arena;
    const pl_app *app = checked->app;
    pl_html_selection selection = {0};
    for (size_t i = 0; checked->document && i < checked->document->plans.count; i++) {
        include(arena, &selection.drawn, checked->document->plans.items[i]->query);
        include(arena, &selection.notable, checked->document->plans.items[i]->query);
    }
    PL_EACH (i, checked->results->findings) {
        const pl_finding *finding = checked->results->findings.items[i];
        include(arena, &selection.notable, finding->stage);
        PL_EACH (j, finding->stages)
            include(arena, &selection.notable, finding->stages.items[j]);
    }
    include_failures(arena, &selection.notable, app);
    pl_ranking stages = {0};
    PL_EACH (i, app->stages)
        pl_offer(arena, &stages, app->stages.items[i], app->stages.items[i]->total.run_ms);
    pl_rank(&stages);
    for (size_t i = 0; i < stages.count && i < PL_HTML_ROWS; i++)
        include(arena, &selection.heavy, stages.items[i].item);
    return selection;
}
