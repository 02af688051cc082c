#include "base/units.h"
#include "lint/runtime.h"

#define IDLE_SHARE 0.7
// How long the average core must have idled. Before its first job, every application spends a while starting.
enum {
    FLOOR_MS = 15 * 1000,
    STARTUP_MS = 30 * 1000
};

static const char *advise_release(const pl_app *app) {
    if (pl_app_is_local(app))
        return "move the driver's work into Spark, or run jobs side by side from several threads";
    if (!pl_app_setting_is(app, NULL, "spark.dynamicAllocation.enabled", "true"))
        return "set spark.dynamicAllocation.enabled=true and spark.dynamicAllocation.shuffleTracking.enabled=true, or "
               "call spark.stop() before the driver's own work";
    if (pl_app_setting_number(app, NULL, "spark.dynamicAllocation.minExecutors", 0) > 0)
        return "set spark.dynamicAllocation.minExecutors=0";
    return "lower spark.dynamicAllocation.executorIdleTimeout, and set "
           "spark.dynamicAllocation.cachedExecutorIdleTimeout and spark.dynamicAllocation.shuffleTracking.timeout, "
           "which are unlimited";
}

// The stage that left the most cores waiting.
static const pl_stage *narrowest_stage(const pl_app *app) {
    const pl_stage *worst = NULL;
    double most = 0;
    PL_EACH (i, app->stages) {
        const pl_stage *stage = app->stages.items[i];
        double idle =
            (double)stage->cores * (double)pl_app_elapsed(app, stage->start, stage->end) - (double)stage->total.held_ms;
        if (idle > most) {
            most = idle;
            worst = stage;
        }
    }
    return worst;
}

static void explain(pl_lint *lint, pl_finding *finding, double span, double idle) {
    pl_arena *arena = lint->arena;
    const pl_app *app = lint->app;
    const pl_stage *stage = narrowest_stage(app);
    double between_jobs = span - (double)app->busy_ms;
    if (!stage || between_jobs >= idle / 2) {
        finding->likely_cause =
            pl_format(arena, "no job ran for %s of %s", pl_format_millis(arena, between_jobs > 0 ? between_jobs : 0),
                      pl_format_millis(arena, span));
        finding->fix.text = advise_release(app);
        return;
    }
    finding->likely_cause = pl_format(arena, "%s ran %s on %s for %s", pl_name_stage(arena, stage, NULL),
                                      pl_format_plural(arena, (double)stage->tasks.count, "task"),
                                      pl_format_plural(arena, (double)stage->cores, "core"),
                                      pl_format_millis(arena, (double)pl_app_elapsed(app, stage->start, stage->end)));
    finding->fix.text = pl_format(
        arena, "spread that stage evenly over at least %s, as with .repartition(%lld), or ask for fewer cores",
        pl_format_plural(arena, (double)stage->cores, "task"), (long long)stage->cores);
    PL_EACH (i, *lint->earlier)
        if (lint->earlier->items[i]->stage == stage && lint->earlier->items[i]->root_cause == PL_CAUSE_SKEW)
            finding->folded_into = lint->earlier->items[i];
}

static void check_application(pl_lint *lint) {
    pl_arena *arena = lint->arena;
    const pl_app *app = lint->app;
    double held = 0;
    int64_t first = app->end;
    PL_EACH (i, app->executors) {
        const pl_executor *executor = app->executors.items[i];
        held += pl_executor_core_ms(app, executor);
        first = executor->added && executor->added < first ? executor->added : first;
    }
    double span = (double)(app->end - first);
    double worked = (double)app->total.held_ms * pl_app_setting_number(app, NULL, "spark.task.cpus", 1);
    // Tasks that were still running when a log was cut have left no trace of their work.
    PL_EACH (i, app->stages)
        if (app->stages.items[i]->outcome == PL_UNFINISHED)
            worked += (double)app->stages.items[i]->cores * (double)pl_app_elapsed(app, app->stages.items[i]->start, 0);
    if (!held || !app->jobs.count || held - worked < IDLE_SHARE * held)
        return;
    double idle = span * (held - worked) / held;
    double startup = (double)pl_app_elapsed(app, first, app->jobs.items[0]->start);
    if (idle - (startup < STARTUP_MS ? startup : STARTUP_MS) < FLOOR_MS)
        return;
    pl_finding *finding = pl_report(lint, NULL, "");
    finding->severity = pl_app_is_local(app) ? PL_INFO : PL_WARNING;
    finding->keeps_severity = true;
    finding->message =
        pl_format(arena, "the executors' cores were idle %.0f%% of the time", 100 * (held - worked) / held);
    finding->cost = pl_format(arena, "%s on average were held for %s; tasks used %s of that %s",
                              pl_format_plural(arena, held / span, "core"), pl_format_millis(arena, span),
                              pl_format_millis(arena, worked), pl_format_millis(arena, held));
    explain(lint, finding, span, idle);
}

const pl_check pl_check_idle_executors = {.application = check_application};
