#include "analysis/describe.h"
#include "analysis/stages.h"
#include "base/units.h"
#include "fix/skew.h"
#include "lint/runtime.h"

enum {
    TIME_RATIO = 7,
    TIME_RATIO_IF_COALESCED = 3, // the other tasks each do the work of many partitions
    TIME_RATIO_IF_SPLIT = 10,    // AQE has dealt with it, and its pieces are never even
    BUSY_ROUNDS = 3,             // of large tasks in every slot; then none of them holds the stage up
    DATA_RATIO = 5,              // without it, the first tasks of a cold JVM would look like skew
    MIN_ROWS = 10000,
    MIN_STUCK_MS = 5000, // a cold JVM can take nearly as long over one task
};
#define MIN_BYTES PL_MIB
#define MIN_COALESCED_BYTES (16 * PL_MIB) // well over the least that AQE packs into a task
// A split or a coalesced partition has up to half of this, and the remainder beside it can be as small as it likes.
#define LARGER_THAN_A_SPLIT (256 * PL_MIB)

typedef struct skew {
    size_t stragglers;
    double slowest_ms, usual_ms;
    bool is_in_bytes;        // and not in rows
    double read, usual_read; // in that unit
} skew;

static double usual(const pl_stage *stage, const pl_quartiles *quartiles) {
    return stage->tasks.count == 2 ? quartiles->min : quartiles->median;
}

static double times_slower(const skew *found) {
    return found->slowest_ms / (found->usual_ms > 1 ? found->usual_ms : 1);
}

// Whether AQE packed small shuffle partitions into the stage's tasks, aiming at a task or more for each core.
static bool has_coalesced_partitions(const pl_lint *lint, const pl_stage *stage) {
    const pl_ops *ops = pl_stage_ops(lint->analysis, stage);
    bool coalesced = false;
    PL_EACH (i, *ops) {
        const pl_arguments *read = pl_op_is(ops->items[i], PL_OP_SHUFFLE_READ) ? pl_arguments_of(ops->items[i]) : NULL;
        if (read && (read->is_local || read->is_skewed))
            return false;
        coalesced |= read && read->is_coalesced;
    }
    return coalesced && stage->slots > 1 && !stage->total.input_rows &&
           !pl_app_setting_is(lint->app, stage->query, "spark.sql.adaptive.coalescePartitions.parallelismFirst",
                              "false");
}

// The tasks with at least half of each.
static size_t count_alike(const pl_stage *stage, double ms, double bytes, double rows) {
    size_t count = 0;
    PL_EACH (i, stage->tasks) {
        const pl_task *task = &stage->tasks.items[i];
        count += task->run_ms >= ms / 2 && task->read_bytes >= bytes / 2 && task->read_rows >= rows / 2;
    }
    return count;
}

static bool find_skew(const pl_lint *lint, const pl_stage *stage, skew *found) {
    double bytes = (double)(stage->slowest.input_bytes + stage->slowest.shuffle_read_bytes);
    double rows = (double)(stage->slowest.input_rows + stage->slowest.shuffle_read_rows);
    bool by_bytes = bytes >= MIN_BYTES && bytes >= DATA_RATIO * usual(stage, &stage->read_bytes);
    bool by_rows = rows >= MIN_ROWS && rows >= DATA_RATIO * usual(stage, &stage->read_rows);
    if (stage->tasks.count < 2 || !(by_bytes || by_rows))
        return false;
    *found = (skew){0,        stage->run_ms.max,       usual(stage, &stage->run_ms),
                    by_bytes, by_bytes ? bytes : rows, usual(stage, by_bytes ? &stage->read_bytes : &stage->read_rows)};
    pl_op *op = pl_stage_subject(lint->analysis, stage);
    bool coalesced = bytes >= MIN_COALESCED_BYTES && has_coalesced_partitions(lint, stage);
    double enough = pl_op_is_shuffle_join(op) && pl_arguments_of(op)->is_skewed ? TIME_RATIO_IF_SPLIT
                    : coalesced                                                 ? TIME_RATIO_IF_COALESCED
                                                                                : TIME_RATIO;
    if (times_slower(found) < enough || (stage->tasks.count == 2 && !coalesced && bytes < LARGER_THAN_A_SPLIT))
        return false;
    // A split that holds the middle of no row group is empty, which says nothing about the sizes of the others.
    bool has_empty_splits = !stage->total.shuffle_read_bytes && stage->total.input_rows && !stage->read_rows.median;
    size_t large = count_alike(stage, 0, by_rows ? 0 : bytes, by_rows ? rows : 0);
    found->stragglers = count_alike(stage, found->slowest_ms, by_bytes ? bytes : 0, by_rows ? rows : 0);
    return !stage->slots || large < 2 || large < (has_empty_splits ? 1 : BUSY_ROUNDS) * (size_t)stage->slots;
}

// Whether the stage waits only for a few tasks that never finished. What they read was not logged.
static bool is_waiting_for_few(const pl_stage *stage) {
    int64_t done = (int64_t)stage->tasks.count;
    return stage->outcome != PL_SUCCEEDED && stage->unfinished_tasks > 0 && !stage->failed_tasks &&
           done + stage->unfinished_tasks >= stage->planned_tasks && done >= 3 * stage->unfinished_tasks;
}

static bool find_stuck_tasks(const pl_app *app, const pl_stage *stage, skew *found) {
    if (!is_waiting_for_few(stage))
        return false;
    *found = (skew){(size_t)stage->unfinished_tasks, pl_unfinished_task_ms(app, stage), stage->run_ms.median};
    return found->slowest_ms >= MIN_STUCK_MS && times_slower(found) >= TIME_RATIO &&
           found->slowest_ms > stage->run_ms.max;
}

static pl_finding *start_finding(pl_lint *lint, const pl_stage *stage, const skew *found) {
    pl_op *op = pl_stage_subject(lint->analysis, stage);
    pl_finding *finding = pl_report(lint, op, pl_identify_work(lint, stage, op));
    pl_remedy remedy = pl_remedy_for_skew(lint->arena, lint->app, lint->analysis, stage);
    finding->likely_cause = remedy.likely_cause;
    finding->fix.text = remedy.fix;
    finding->task_ms = finding->wall_ms = found->slowest_ms - found->usual_ms;
    finding->root_cause = PL_CAUSE_SKEW;
    return finding;
}

static const char *describe_read(pl_arena *arena, const skew *found, double amount) {
    return found->is_in_bytes ? pl_format_bytes(arena, amount) : pl_format_plural(arena, amount, "row");
}

static void report_skew(pl_lint *lint, const pl_stage *stage, const skew *found) {
    pl_arena *arena = lint->arena;
    pl_finding *finding = start_finding(lint, stage, found);
    const char *ratio = pl_format_count(arena, times_slower(found));
    const char *where = pl_name_stage_inline(arena, stage, finding->at.op);
    finding->message = found->stragglers > 1
                           ? pl_format(arena, "%zu tasks of %s are up to %s times slower than the rest",
                                       found->stragglers, where, ratio)
                           : pl_format(arena, "one task of %s is %s times slower than the rest", where, ratio);
    finding->cost = pl_format(arena, "%s ran %s and read %s; the %s task ran %s and read %s; %s",
                              found->stragglers > 1 ? "the slowest" : "it", pl_format_millis(arena, found->slowest_ms),
                              describe_read(arena, found, found->read), stage->tasks.count == 2 ? "other" : "median",
                              pl_format_millis(arena, found->usual_ms), describe_read(arena, found, found->usual_read),
                              pl_stage_share(lint, stage));
    finding->gain = pl_format(arena, "up to %s", pl_format_millis(arena, finding->wall_ms));
}

static void report_stuck(pl_lint *lint, const pl_stage *stage, const skew *found) {
    pl_arena *arena = lint->arena;
    pl_finding *finding = start_finding(lint, stage, found);
    finding->keeps_severity = true;
    finding->distinction = "stuck";
    finding->message =
        pl_format(arena, "%s is stuck on the last %s of its %s", pl_name_stage_inline(arena, stage, finding->at.op),
                  found->stragglers > 1 ? pl_format_count(arena, (double)found->stragglers) : "one",
                  pl_format_plural(arena, (double)stage->planned_tasks, "task"));
    finding->cost =
        pl_format(arena, "%s had run for %s when %s; the median task ran %s, and the slowest that finished %s",
                  found->stragglers > 1 ? "on average they" : "it", pl_format_millis(arena, found->slowest_ms),
                  stage->end ? "the stage was stopped" : "the log ends", pl_format_millis(arena, found->usual_ms),
                  pl_format_millis(arena, stage->run_ms.max));
    finding->fix.text =
        pl_format(arena,
                  "look at that task in the Spark UI: if it reads no more than the others, take its executor's "
                  "thread dump; otherwise %s",
                  finding->fix.text);
}

static void check_stage(pl_lint *lint, const pl_stage *stage) {
    skew found;
    if (find_stuck_tasks(lint->app, stage, &found))
        report_stuck(lint, stage, &found);
    else if (find_skew(lint, stage, &found))
        report_skew(lint, stage, &found);
}

// A task that hangs logs nothing more, so the log may end long before the present.
static void note_last_tasks(pl_lint *lint) {
    skew found;
    PL_EACH (i, lint->app->stages) {
        const pl_stage *stage = lint->app->stages.items[i];
        if (!lint->app->complete && !stage->end && is_waiting_for_few(stage) &&
            !find_stuck_tasks(lint->app, stage, &found))
            pl_report_unchecked(
                lint, NULL,
                pl_format(lint->arena,
                          "the log ends %s, with %lld of the %lld tasks of %s still running; if that was long ago, "
                          "the job is stuck on them",
                          pl_describe_instant(lint, lint->app->end), (long long)stage->unfinished_tasks,
                          (long long)stage->planned_tasks, pl_name_stage(lint->arena, stage, NULL)));
    }
}

const pl_check pl_check_task_skew = {.reports_effect = true, .stage = check_stage, .application = note_last_tasks};
