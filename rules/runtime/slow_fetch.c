#include "analysis/stages.h"
#include "base/units.h"
#include "fix/tuning.h"
#include "lint/runtime.h"

#define WAITING_SHARE 0.2
#define SMALL_BLOCK (32 * PL_KIB)
#define DEFAULT_IN_FLIGHT (48 * PL_MIB)

static const char *advise(const pl_lint *lint, const pl_stage *stage, double block) {
    const char *name = "spark.reducer.maxSizeInFlight";
    double in_flight = pl_app_memory_setting(lint->app, name, DEFAULT_IN_FLIGHT);
    if (pl_app_setting(lint->app, NULL, "spark.reducer.maxReqsInFlight") || in_flight < DEFAULT_IN_FLIGHT)
        return pl_format(lint->arena, "remove the limits on fetching, spark.reducer.maxReqsInFlight and %s", name);
    size_t fewer = stage->tasks.count / 4;
    if (block < SMALL_BLOCK && fewer >= (size_t)stage->slots && fewer)
        return pl_format(lint->arena, "make the blocks larger: %s",
                         pl_advise_task_count(lint->arena, lint->app, lint->analysis, stage, (double)fewer));
    return pl_format(lint->arena,
                     "set %s=%s, and check the executors that serve the blocks for long GC pauses and busy disks", name,
                     pl_size_setting(lint->arena, 2 * in_flight));
}

static void report(pl_lint *lint, const pl_stage *stage) {
    pl_arena *arena = lint->arena;
    const pl_metrics *total = &stage->total;
    double waited = (double)total->fetch_wait_ms;
    pl_op *shuffle = pl_stage_shuffle(lint->analysis, stage);
    pl_op *op = shuffle ? shuffle : pl_stage_subject(lint->analysis, stage);
    double block = (double)total->shuffle_read_bytes / (double)(total->shuffle_blocks ? total->shuffle_blocks : 1);
    pl_finding *finding = pl_report(lint, op, pl_identify_work(lint, stage, op));
    finding->message =
        pl_format(arena, "%s spent %.0f%% of its task time waiting for %s", pl_name_stage_inline(arena, stage, NULL),
                  100 * waited / (double)total->run_ms,
                  shuffle ? pl_format(arena, "the blocks of %s", pl_op_title(shuffle)) : "shuffle blocks");
    finding->cost =
        pl_format(arena, "%s for %s, %s of it from other executors, in blocks of %s on average; %s",
                  pl_format_millis(arena, waited), pl_format_bytes(arena, (double)total->shuffle_read_bytes),
                  pl_format_bytes(arena, (double)total->remote_read_bytes), pl_format_bytes(arena, block),
                  pl_stage_share(lint, stage));
    finding->fix.text = advise(lint, stage, block);
    finding->gain = pl_format(arena, "up to %s of task time", pl_format_millis(arena, waited));
    finding->task_ms = waited;
    finding->symptom_of = PL_CAUSE_TINY_TASKS;
}

static void check_stage(pl_lint *lint, const pl_stage *stage) {
    if (stage->total.run_ms && (double)stage->total.fetch_wait_ms >= WAITING_SHARE * (double)stage->total.run_ms)
        report(lint, stage);
}

const pl_check pl_check_slow_fetch = {.reports_effect = true, .stage = check_stage};
