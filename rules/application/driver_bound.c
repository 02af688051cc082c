#include "analysis/tables.h"
#include "base/units.h"
#include "fix/tuning.h"
#include "lint/runtime.h"

// A cold JVM takes a few seconds over any query, so a wait counts from here, and waits are reported from the floor.
#define MIN_WAIT_MS 3000
#define FLOOR_MS 10000
#define WARM_UP_MS 30000 // that loading Spark's classes can add to the first query on a busy machine
#define QUERY_SHARE 0.3
enum {
    MANY_FILES = 1000,
    MANY_OPERATORS = 300
};

typedef enum phase {
    PLANNING, // before its first job, and between jobs, where AQE plans again
    COMMITTING,
} phase;

typedef struct wait {
    phase phase;
    double ms, elapsed_ms;
    pl_op *scan; // that lists many files, or NULL
    double written_files;
    size_t operators;
} wait;

static void survey_plan(const pl_plan *plan, wait *found) {
    PL_EACH (i, plan->ops) {
        pl_op *op = plan->ops.items[i];
        found->operators += pl_op_runs(op);
        if (!op->measured || !pl_op_runs(op))
            continue;
        if (op->measured->written.files > found->written_files)
            found->written_files = op->measured->written.files;
        if (pl_op_is(op, PL_OP_SCAN) &&
            op->measured->files >= (found->scan ? found->scan->measured->files : MANY_FILES))
            found->scan = op;
    }
}

static bool is_first_to_run(const pl_query *query) {
    PL_EACH (i, query->app->stages)
        if (query->app->stages.items[i]->query)
            return query->app->stages.items[i]->query == query;
    return false;
}

static bool is_warm_up(const pl_query *query, const wait *found) {
    return found->phase == PLANNING && !found->scan && found->operators < MANY_OPERATORS && found->ms < WARM_UP_MS &&
           is_first_to_run(query);
}

static bool find_wait(const pl_lint *lint, const pl_query *query, wait *found) {
    // A stream's driver time is its batch time. After the last job of a query that writes nothing, the rows go to the
    // program, which also decides when the next job of an iterator starts.
    bool writes = *query->target;
    double planning = (double)(query->idle_before_ms + (writes ? query->idle_between_ms : 0));
    double committing = writes ? (double)query->idle_after_ms : 0;
    *found = (wait){planning >= committing ? PLANNING : COMMITTING, planning >= committing ? planning : committing,
                    (double)pl_app_elapsed(lint->app, query->start, query->end)};
    if (query->stream || query->outcome != PL_SUCCEEDED || found->ms < MIN_WAIT_MS ||
        found->ms < QUERY_SHARE * found->elapsed_ms)
        return false;
    if (lint->analysis)
        survey_plan(lint->analysis->plan, found);
    return !is_warm_up(query, found);
}

static void explain_commit(pl_lint *lint, pl_finding *finding, const wait *found) {
    const char *committer = pl_advise_committer(lint->arena, lint->app, lint->query);
    if (found->written_files > 0)
        finding->likely_cause =
            pl_format(lint->arena, "the driver moves %s into place and registers their partitions, one by one",
                      pl_format_plural(lint->arena, found->written_files, "file"));
    finding->fix.text = committer
                            ? committer
                            : "write fewer files and partition folders: repartition by the partition columns first, "
                              "or partition by a column with fewer values";
    finding->symptom_of = PL_CAUSE_SMALL_OUTPUT;
    finding->table = lint->query->target;
}

static void explain_planning(pl_lint *lint, pl_finding *finding, const wait *found) {
    pl_arena *arena = lint->arena;
    if (found->scan) {
        const char *table = pl_name_rows(lint->analysis, found->scan);
        finding->likely_cause = pl_format(arena, "the driver lists and splits the %s of %s",
                                          pl_format_plural(arena, found->scan->measured->files, "file"), table);
        finding->fix.text = pl_format(arena, "compact %s, or filter on its partition columns", table);
    } else if (found->operators >= MANY_OPERATORS) {
        finding->likely_cause = pl_format(arena, "the plan has %s to optimize and compile",
                                          pl_format_plural(arena, (double)found->operators, "operator"));
        finding->fix.text =
            "make the plan smaller: read many paths in one call in place of a union of reads, and cut a "
            "loop's lineage with .checkpoint(), after spark.sparkContext.setCheckpointDir(...)";
    } else {
        finding->fix.text =
            "take a thread dump of the driver during the wait, in the Executors tab of the Spark UI; an "
            "overwrite deletes the old files then, and a wide select is compiled";
    }
}

static void report(pl_lint *lint, const pl_query *query, const wait *found) {
    pl_arena *arena = lint->arena;
    pl_finding *finding =
        pl_report(lint, NULL, pl_format(arena, "%d|%s", (int)found->phase, pl_identify_query(lint, query)));
    finding->message = pl_format(arena, "no task ran for %s while the driver %s", pl_format_millis(arena, found->ms),
                                 found->phase == COMMITTING ? "committed this write" : "prepared this query");
    finding->cost = pl_format(arena, "that is %.0f%% of the query's %s, with %s waiting",
                              100 * found->ms / found->elapsed_ms, pl_format_millis(arena, found->elapsed_ms),
                              pl_format_plural(arena, (double)query->stages.items[0]->slots, "task slot"));
    (found->phase == COMMITTING ? explain_commit : explain_planning)(lint, finding, found);
    finding->gain = pl_format(arena, "up to %s", pl_format_millis(arena, found->ms));
    finding->wall_ms = found->ms;
    finding->root_cause = PL_CAUSE_DRIVER;
    finding->floor_ms = FLOOR_MS;
}

static void check_query(pl_lint *lint, const pl_query *query) {
    wait found;
    if (find_wait(lint, query, &found))
        report(lint, query, &found);
}

const pl_check pl_check_driver_bound = {.reports_effect = true, .query = check_query};
