// Compares two runs of a job.
#ifndef PL_COMPARE_COMPARE_H
#define PL_COMPARE_COMPARE_H

#include "compare/causes.h"
#include "compare/settings.h"

typedef enum pl_run_verdict {
    PL_SAME,
    PL_SLOWER,
    PL_FASTER,
    PL_ADDED,
    PL_REMOVED,
} pl_run_verdict;

typedef struct pl_compared {
    const pl_run_part *old, *new; // one is NULL for what was added or removed
    pl_run_verdict verdict;
    double delta_ms;         // what it added to the new run, or took from it
    pl_plan_changes changes; // whatever the verdict
    pl_causes causes;        // of one that is slower or faster, or that failed
    size_t order;
} pl_compared;

typedef struct pl_run_comparison {
    pl_run old, new;
    pl_run_verdict verdict;
    // What the verdict rests on: the applications' elapsed times, or where those say nothing, that of their common
    // work.
    double old_ms, new_ms;
    bool is_by_common_work;
    double old_outside_ms, new_outside_ms; // in no query and no job
    pl_run_verdict outside;
    PL_VEC(pl_compared) parts; // those that differ first, by how much
    pl_changed_settings settings;
    pl_findings new_findings, gone_findings;
} pl_run_comparison;

pl_run_comparison pl_compare(pl_arena *arena, pl_run old, pl_run new);

const char *pl_run_verdict_name(pl_run_verdict verdict);

#endif
