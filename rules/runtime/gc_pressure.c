#include "analysis/stages.h"
#include "base/units.h"
#include "fix/tuning.h"
#include "lint/runtime.h"

#define SHARE 0.1               // of a stage
#define SHARE_OF_AMPLE_HEAP 0.2 // no setting helps then, and it takes more to be worth rewriting code
#define AMPLE_HEAP (4 * PL_GIB) // for each core

static bool has_ample_heap(const pl_app *app) {
    return pl_heap_bytes(app) / pl_executor_cores(app) >= AMPLE_HEAP;
}

static bool is_under_pressure(const pl_app *app, const pl_stage *stage) {
    double gc = (double)stage->total.gc_ms, all = (double)stage->total.run_ms;
    // Spark also counts the pauses while a task is unpacked, which is no part of its task time.
    return gc <= all &&
           gc > (has_ample_heap(app) ? SHARE_OF_AMPLE_HEAP : SHARE) * (all + (double)stage->total.setup_ms);
}

static const char *advise(pl_arena *arena, const pl_app *app) {
    if (has_ample_heap(app))
        return "the heap is ample, so make fewer objects: use built-in functions in place of RDDs, typed maps and "
               "collect_list, and cache serialized";
    const char *larger = pl_advise_larger_heap(arena, app), *fewer = pl_advise_fewer_tasks_at_once(arena, app);
    return fewer ? pl_format(arena, "%s, or %s", larger, fewer) : larger;
}

static void report(pl_lint *lint, const pl_stage *stage) {
    pl_arena *arena = lint->arena;
    double gc = (double)stage->total.gc_ms, all = (double)stage->total.run_ms;
    pl_op *op = pl_stage_subject(lint->analysis, stage);
    pl_finding *finding = pl_report(lint, op, ""); // all stages share the heap
    finding->message = pl_format(arena, "%s spent %.0f%% of its task time collecting garbage",
                                 pl_name_stage_inline(arena, stage, op), 100 * gc / all);
    finding->cost =
        pl_format(arena, "%s of %s, on a heap of %s; %s", pl_format_millis(arena, gc), pl_format_millis(arena, all),
                  pl_format_bytes(arena, pl_heap_bytes(lint->app)), pl_stage_share(lint, stage));
    finding->fix.text = advise(arena, lint->app);
    finding->gain = pl_format(arena, "up to %s of task time", pl_format_millis(arena, gc));
    finding->task_ms = gc;
    finding->floor_ms = pl_floor_for_all_slots(stage);
    finding->symptom_of = PL_CAUSE_TINY_TASKS | PL_CAUSE_SPILL;
}

static void check_stage(pl_lint *lint, const pl_stage *stage) {
    if (is_under_pressure(lint->app, stage))
        report(lint, stage);
}

const pl_check pl_check_gc_pressure = {.reports_effect = true, .stage = check_stage};
