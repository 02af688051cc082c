// One finding for each cause: an exception, the loss of executors with all that follows from it, or a failed job.
#include "base/text.h"
#include "base/units.h"
#include "lint/runtime.h"

typedef struct remedy {
    const char *sign;  // in the message
    bool of_executors; // it means nothing in the message of an exception, which can quote anything
    const char *likely_cause;
    const char *fix; // NULL for a larger heap
} remedy;

#define KILLED_CAUSE "the executor passed its container's memory limit and was killed"
#define KILLED_FIX                                                                                                     \
    "raise spark.executor.memoryOverhead, which also covers Python workers, or lower spark.executor.cores"
#define BROADCAST_FIX "remove the broadcast hint, or lower spark.sql.autoBroadcastJoinThreshold"
#define CHANGED_CAUSE "the files changed after Spark had listed them"
#define CHANGED_FIX "run REFRESH TABLE, and do not overwrite what the query reads"

static const remedy REMEDIES[] = {
    {"code 137", true, KILLED_CAUSE, KILLED_FIX},
    {"code: 137", true, KILLED_CAUSE, KILLED_FIX},
    {"code is 137", true, KILLED_CAUSE, KILLED_FIX},
    {"status: 137", true, KILLED_CAUSE, KILLED_FIX},
    {"OOMKilled", true, NULL, KILLED_FIX},
    {"exceeding", true, NULL, KILLED_FIX},
    {"code 52", true, "the executor's heap ran out", NULL},
    {"OOM", true, NULL, NULL},
    {"heartbeat", true, "the executor stalled, most often in garbage collection", NULL},
    {"preempt", true, NULL, "run the executors on nodes, or in a queue, where they are not preempted"},
    {"maxResultSize", false, NULL,
     "write the result with .write in place of .collect(), or raise spark.driver.maxResultSize"},
    {"execute broadcast", false, NULL, BROADCAST_FIX},
    {"broadcast the table", false, NULL, BROADCAST_FIX},
    {"OutOfMemory", false, NULL, NULL},
    {"No space left", false, NULL, "point spark.local.dir at larger disks, or shuffle and spill less"},
    {"FileNotFoundException", false, CHANGED_CAUSE, CHANGED_FIX},
    {"FILE_NOT_EXIST", false, CHANGED_CAUSE, CHANGED_FIX},
    {"Python worker exited", false, "a Python worker crashed or ran out of memory",
     "set spark.python.worker.faulthandler.enabled=true to see a crash; for memory, give the stage more and smaller "
     "partitions"},
};

static void advise(pl_lint *lint, pl_finding *finding, const char *message, bool of_executor, const char *otherwise) {
    finding->fix.text = otherwise;
    for (size_t i = 0; i < PL_COUNT(REMEDIES); i++) {
        if ((of_executor || !REMEDIES[i].of_executors) && strstr(message, REMEDIES[i].sign)) {
            finding->likely_cause = REMEDIES[i].likely_cause;
            finding->fix.text = REMEDIES[i].fix
                                    ? REMEDIES[i].fix
                                    : pl_format(lint->arena, "raise %s, or give the stage more and smaller partitions",
                                                pl_heap_setting(lint->app));
            return;
        }
    }
}

// AQE and `take` cancel jobs that they no longer need, and so do people.
static bool has_failed(const pl_job *job) {
    return job && job->outcome == PL_FAILED &&
           !(strstr(job->error, "cancelled") && !strstr(job->error, "stage failure"));
}

// Spark tells a query that its job failed before it logs the job's end, so the query's end can come first.
static bool failed_for_good(const pl_stage *stage) {
    bool failed_query = stage->query && stage->query->outcome == PL_FAILED && stage->job->outcome == PL_UNFINISHED;
    return stage->outcome != PL_SUCCEEDED && (has_failed(stage->job) || failed_query);
}

// Retries that cost next to nothing are still worth knowing about.
static void weigh(pl_finding *finding, double ms, bool is_fatal) {
    finding->task_ms = ms;
    finding->severity = is_fatal ? PL_ERROR : PL_WARNING;
    finding->keeps_severity = is_fatal;
}

static void check_stage(pl_lint *lint, const pl_stage *stage) {
    pl_arena *arena = lint->arena;
    PL_EACH (i, stage->failures) {
        const pl_failure *failure = &stage->failures.items[i];
        if (failure->kind == PL_FAILURE_FETCH || failure->kind == PL_FAILURE_EXECUTOR_LOST)
            continue;
        bool is_fatal = failed_for_good(stage);
        pl_op *op = pl_stage_subject(lint, stage);
        const pl_ops *ops = pl_stage_ops(lint, stage);
        PL_EACH (j, *ops)
            if (pl_op_is(ops->items[j], PL_OP_PYTHON_UDF) || pl_op_is(ops->items[j], PL_OP_ARROW_UDF))
                op = ops->items[j];
        pl_finding *finding = pl_report(lint, op, pl_str_copy(arena, pl_str_before(pl_str_of(failure->cause), ":")));
        finding->message =
            pl_format(arena, "%s of %s failed%s: %s", pl_format_plural(arena, (double)failure->tasks, "task"),
                      pl_name_stage_inline(arena, stage, op), is_fatal ? ", and so did the job" : "", failure->cause);
        finding->cost =
            pl_format(arena, "the failed attempts took %s%s", pl_format_millis(arena, (double)failure->held_ms),
                      stage->outcome == PL_SUCCEEDED ? "; the retries succeeded" : "");
        advise(lint, finding, failure->cause, false,
               is_fatal
                   ? "correct the code or the data that raises this error"
                   : "catch and retry this error inside the task, so that Spark does not run the whole task again");
        weigh(finding, (double)failure->held_ms, is_fatal);
    }
}

// What losing executors or shuffle files cost the run.
typedef struct losses {
    double executors, tasks, fetches, reruns, ms;
    const pl_executor *first_lost;
    const pl_stage *first_stage;
    const pl_failure *first_fetch;
    bool is_fatal;
} losses;

static losses count_losses(const pl_app *app) {
    losses all = {0};
    PL_EACH (i, app->executors) {
        const pl_executor *executor = app->executors.items[i];
        all.executors += executor->lost;
        if (executor->lost && (!all.first_lost || (executor->removed && executor->removed < all.first_lost->removed)))
            all.first_lost = executor;
    }
    PL_EACH (i, app->stages) {
        const pl_stage *stage = app->stages.items[i];
        all.reruns += stage->attempt > 0;
        all.ms += stage->attempt > 0 && stage->total.shuffle_write_bytes ? (double)stage->total.held_ms : 0;
        PL_EACH (j, stage->failures) {
            const pl_failure *failure = &stage->failures.items[j];
            if (failure->kind != PL_FAILURE_FETCH && failure->kind != PL_FAILURE_EXECUTOR_LOST)
                continue;
            *(failure->kind == PL_FAILURE_FETCH ? &all.fetches : &all.tasks) += (double)failure->tasks;
            all.ms += (double)failure->held_ms;
            all.first_stage = all.first_stage ? all.first_stage : stage;
            all.first_fetch = all.first_fetch || failure->kind != PL_FAILURE_FETCH ? all.first_fetch : failure;
            all.is_fatal |= failed_for_good(stage);
        }
    }
    return all;
}

static const char *reason_for_loss(const losses *all) {
    if (*all->first_lost->removed_reason || !all->first_stage)
        return all->first_lost->removed_reason;
    return all->first_stage->failures.items[0].cause;
}

static void report_losses(pl_lint *lint, const losses *all) {
    pl_arena *arena = lint->arena;
    pl_finding *finding = pl_report(lint, NULL, all->first_lost ? "executor lost" : "fetch failure");
    pl_place_at_stage(finding, all->first_stage);
    const char *fatal = all->is_fatal ? ", and a job failed" : "";
    if (all->first_lost) {
        const char *reason = *reason_for_loss(all) ? reason_for_loss(all) : "no reason was logged";
        finding->message = all->executors > 1
                               ? pl_format(arena, "%.0f executors were lost%s; the first, %s: %s", all->executors,
                                           fatal, all->first_lost->id, reason)
                               : pl_format(arena, "executor %s was lost%s: %s", all->first_lost->id, fatal, reason);
        advise(lint, finding, reason, true,
               pl_app_setting_is(lint->app, NULL, "spark.shuffle.service.enabled", "true")
                   ? "read the end of that executor's log"
                   : "read the end of that executor's log; to keep its shuffle files, set "
                     "spark.shuffle.service.enabled=true");
    } else {
        finding->message = pl_format(arena, "%s in %s%s: %s", pl_format_plural(arena, all->fetches, "fetch failure"),
                                     pl_name_stage(arena, all->first_stage, NULL), fatal, all->first_fetch->cause);
        double retries = pl_app_setting_number(lint->app, NULL, "spark.shuffle.io.maxRetries", 3);
        finding->fix.text = pl_format(
            arena,
            "set spark.shuffle.io.maxRetries=%.0f, and check the executors that serve the blocks for long GC pauses",
            retries > 5 ? 2 * retries : 10);
    }
    finding->cost =
        pl_format(arena, "%s lost, %s and %s run again: %s of task time", pl_format_plural(arena, all->tasks, "task"),
                  pl_format_plural(arena, all->fetches, "fetch failure"), pl_format_plural(arena, all->reruns, "stage"),
                  pl_format_millis(arena, all->ms));
    weigh(finding, all->ms, all->is_fatal);
    if (!all->tasks && !all->fetches)
        finding->cost = "no task or shuffle file was lost in this run";
    else if (all->first_lost)
        finding->keeps_severity = true; // the next one may cost far more
}

// The start of an error, which stays the same when it happens again to another job or stage.
static const char *without_numbers(pl_arena *arena, const char *error) {
    return pl_str_copy(arena, pl_str_take(pl_without_digits(arena, pl_str_of(error)), 60));
}

static void report_error(pl_lint *lint, const pl_query *query, const char *what, const char *error, int64_t ms) {
    pl_finding *finding = pl_report(lint, NULL, without_numbers(lint->arena, error));
    finding->query = query;
    finding->message = pl_format(lint->arena, "%s failed: %s", what, error);
    finding->cost = pl_format(lint->arena, "no task failed, but %s of task time went to waste",
                              pl_format_millis(lint->arena, (double)ms));
    advise(lint, finding, error, false, "correct what this error names; the driver's log has its stack trace");
    weigh(finding, (double)ms, true);
}

// Jobs and queries that failed although none of their tasks did.
static void report_driver_failures(pl_lint *lint) {
    const pl_app *app = lint->app;
    pl_map explained = {0};

    PL_EACH (i, app->stages) {
        pl_stage *stage = app->stages.items[i];
        if (stage->failed_tasks && stage->outcome != PL_SUCCEEDED) {
            *pl_map_slot(lint->arena, &explained, (uintptr_t)stage->job) = stage;
            *pl_map_slot(lint->arena, &explained, (uintptr_t)stage->query) = stage;
        }
    }
    PL_EACH (i, app->jobs) {
        pl_job *job = app->jobs.items[i];
        if (!has_failed(job) || pl_map_get(&explained, (uintptr_t)job))
            continue;
        *pl_map_slot(lint->arena, &explained, (uintptr_t)job->query) = job;
        report_error(lint, job->query, pl_format(lint->arena, "job %lld", (long long)job->id), job->error, job->run_ms);
    }
    PL_EACH (i, app->queries) {
        const pl_query *query = app->queries.items[i];
        if (query->outcome == PL_FAILED && query->stages.count && !strstr(query->error, "cancelled") &&
            !pl_map_get(&explained, (uintptr_t)query))
            report_error(lint, query, "the query", query->error, query->total.run_ms);
    }
}

static void check_application(pl_lint *lint) {
    losses all = count_losses(lint->app);
    if (all.first_lost || all.first_fetch)
        report_losses(lint, &all);
    report_driver_failures(lint);
}

const pl_check pl_check_failed_tasks = {.stage = check_stage, .application = check_application};
