#include "base/units.h"
#include "fix/tuning.h"
#include "lint/runtime.h"

#define USED_SHARE 0.3
#define GC_SHARE 0.05
#define HEADROOM 2 // peaks are sampled, and Spark gives tasks and caches only part of the heap
#define MIN_HEAP (4 * PL_GIB)
#define LEAST_ADVISED_GIB 2
#define FLOOR_MS (5 * 60e3) // less is too few samples, and too little to pay for

typedef struct slack {
    double heap_bytes, peak_bytes;
    double executors, held_ms;
} slack;

static bool was_short_of_memory(const pl_app *app) {
    PL_EACH (i, app->executors)
        if (app->executors.items[i]->lost)
            return true;
    PL_EACH (i, app->stages)
        if (app->stages.items[i]->failed_tasks)
            return true;
    return app->total.disk_spill_bytes || (double)app->total.gc_ms > GC_SHARE * (double)app->total.run_ms;
}

static bool find_slack(const pl_app *app, slack *found) {
    // A session's next query may need it all, and the rest of a log that is cut off may have.
    if (app->platform.manager == PL_LOCAL || app->platform.is_interactive || !app->complete ||
        (double)app->busy_ms < FLOOR_MS || was_short_of_memory(app))
        return false;
    *found = (slack){pl_heap_bytes(app)};
    PL_EACH (i, app->executors) {
        const pl_executor *executor = app->executors.items[i];
        // One that was never sampled may be the fullest, and one of another profile has another heap.
        if (executor->tasks && (!executor->peak_heap_bytes || executor->profile))
            return false;
        if ((double)executor->peak_heap_bytes > found->peak_bytes)
            found->peak_bytes = (double)executor->peak_heap_bytes;
        found->executors += executor->tasks > 0;
        found->held_ms += (double)pl_app_elapsed(app, executor->added, executor->removed);
    }
    return found->executors && found->heap_bytes >= MIN_HEAP && found->peak_bytes < USED_SHARE * found->heap_bytes;
}

static void report(pl_lint *lint, const slack *found) {
    pl_arena *arena = lint->arena;
    double gib = (double)(int64_t)(HEADROOM * found->peak_bytes / PL_GIB) + 1;
    double advised = (gib > LEAST_ADVISED_GIB ? gib : LEAST_ADVISED_GIB) * PL_GIB;
    pl_finding *finding = pl_report(lint, NULL, "");
    finding->keeps_severity = true;
    finding->message = pl_format(arena, "no executor used more than %s of its heap of %s",
                                 pl_format_bytes(arena, found->peak_bytes), pl_format_bytes(arena, found->heap_bytes));
    finding->cost =
        pl_format(arena, "%s held that heap for %s in all, and nothing spilled",
                  pl_format_plural(arena, found->executors, "executor"), pl_format_millis(arena, found->held_ms));
    finding->fix.text =
        pl_format(arena, "if the data will not grow much, %s%s", pl_advise_heap(arena, lint->app, advised),
                  lint->app->platform.vendor == PL_DATABRICKS || lint->app->platform.manager == PL_STANDALONE ||
                          pl_app_setting(lint->app, NULL, "spark.executor.memoryOverhead")
                      ? ""
                      : "; set spark.executor.memoryOverhead too, as its default shrinks with the heap");
    finding->gain = pl_format(arena, "%s less for each executor", pl_format_bytes(arena, found->heap_bytes - advised));
}

static void check_application(pl_lint *lint) {
    slack found;
    if (find_slack(lint->app, &found))
        report(lint, &found);
}

const pl_check pl_check_unused_memory = {.application = check_application};
