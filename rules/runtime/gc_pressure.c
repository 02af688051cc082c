#include "base/units.h"
#include "lint/runtime.h"

#define WARNING_SHARE 0.1       // of a stage
#define ERROR_SHARE 0.2         // of the run
#define AMPLE_HEAP (4 * PL_GIB) // for each core

static const char *advise(pl_arena *arena, const pl_app *app) {
    double heap = pl_heap_bytes(app);
    if (heap / pl_executor_cores(app) >= AMPLE_HEAP)
        return "the heap is ample, so make fewer objects: use built-in functions in place of RDDs, typed maps and "
               "collect_list, and cache serialized";
    return pl_format(arena, "set %s=%s, or run fewer tasks at once with a lower %s", pl_heap_setting(app),
                     pl_size_setting(arena, 2 * heap), pl_app_is_local(app) ? "N in local[N]" : "spark.executor.cores");
}

static void check_stage(pl_lint *lint, const pl_stage *stage) {
    pl_arena *arena = lint->arena;
    double gc = (double)stage->total.gc_ms;
    double all = (double)stage->total.run_ms;
    // Spark also counts the pauses while a task is unpacked, which is no part of its task time.
    if (gc > all || gc <= WARNING_SHARE * (all + (double)stage->total.setup_ms))
        return;
    pl_op *op = pl_stage_subject(lint, stage);
    pl_finding *finding = pl_report(lint, op, ""); // all stages share the heap
    finding->message = pl_format(arena, "%s spent %.0f%% of its task time collecting garbage",
                                 pl_name_stage_inline(arena, stage, op), 100 * gc / all);
    finding->cost =
        pl_format(arena, "%s of %s, on a heap of %s; %s", pl_format_millis(arena, gc), pl_format_millis(arena, all),
                  pl_format_bytes(arena, pl_heap_bytes(lint->app)), pl_stage_share(lint, stage));
    finding->fix.text = advise(arena, lint->app);
    finding->gain = pl_format(arena, "up to %s of task time", pl_format_millis(arena, gc));
    finding->task_ms = gc;
    finding->floor_ms = pl_floor_for_all_cores(stage);
    finding->symptom_of = PL_CAUSE_TINY_TASKS | PL_CAUSE_SPILL;
}

static void raise_to_error(pl_lint *lint) {
    PL_EACH (i, *lint->earlier) {
        pl_finding *finding = lint->earlier->items[i];
        if (finding->rule == lint->rule && finding->task_ms > ERROR_SHARE * (double)lint->app->total.run_ms)
            finding->severity = PL_ERROR;
    }
}

const pl_check pl_check_gc_pressure = {.reports_effect = true, .stage = check_stage, .application = raise_to_error};
