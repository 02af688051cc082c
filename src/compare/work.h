// The parts of a run that are compared: a query with those that it started, a loop, a stream, or jobs outside SQL.
#ifndef PL_COMPARE_WORK_H
#define PL_COMPARE_WORK_H

#include "compare/kept_plans.h"
#include "lint/results.h"

// One side of a comparison.
typedef struct pl_run {
    const char *path;
    const pl_app *app;
    const pl_results *results;
    const pl_kept_plans *plans;
} pl_run;

// Totals; of a stream, those of one batch.
typedef struct pl_amounts {
    double elapsed_ms;
    double driver_ms; // the part of it in which none of its stages ran
    double task_ms, cpu_ms, gc_ms, held_ms;
    double input_bytes, input_rows, shuffle_bytes, shuffle_rows, spill_bytes;
    double failed_tasks, lost_ms;
    double slots; // that its stages could use, weighted by their task time
} pl_amounts;

typedef struct pl_run_part {
    pl_queries queries;
    PL_VEC(const pl_job *) jobs; // outside SQL
    pl_stages stages;
    const pl_stream *stream;
    size_t rounds;            // how often it ran: more than once in a loop or a stream
    const pl_query *lead;     // the query that names it; NULL for jobs, and for a stream without a batch
    const pl_query *main;     // the one whose plan does its work
    const pl_kept_plan *plan; // of that one; may be NULL
    const char *target;       // empty when it writes nothing
    pl_outcome outcome;
    pl_amounts amounts;
    struct pl_run_part *partner; // in the other run, or NULL
} pl_run_part;
typedef PL_VEC(pl_run_part *) pl_run_parts;

// Its queries and loops in the order in which they started, then its streams, then its other jobs.
pl_run_parts pl_split_run(pl_arena *arena, const pl_run *run);

// The time in which the application ran no query and no job.
double pl_time_outside_work(pl_arena *arena, const pl_app *app);

// Where its action stands, as "count at job.py:12", without folders; only "count" where Spark does not know.
const char *pl_site_of(pl_arena *arena, const pl_run_part *part);

// Without a job description of the user's, Spark describes a query by its call site.
bool pl_has_own_description(const pl_query *query);

#endif
