// Runs the rules over an application, one query at a time, and keeps of each query only its findings and its digest.
#ifndef PL_LINT_LINTER_H
#define PL_LINT_LINTER_H

#include "lint/merge.h"
#include "lint/sources.h"

typedef struct pl_linter {
    const pl_settings *settings;
    pl_results *results;
    const pl_app *app;
    pl_merger merger;
    pl_findings unconfirmed, judged;
    pl_sources sources;
    struct pl_reasons *reasons;
} pl_linter;

// Plans that last as long as the results can go on being pointed at.
pl_linter pl_start_linter(const pl_settings *settings, pl_results *results, const pl_app *app, bool plans_last);

// `plan` is NULL when there is none to read, and `unread` may then say why. `scratch` may be freed afterwards.
void pl_lint_query(pl_linter *linter, pl_arena *scratch, pl_query *query, pl_plan *plan, const char *unread);

// Checks what lies outside and across the queries, and adds the findings that matter to the results, unsorted.
void pl_lint_finish(pl_linter *linter);

// Both steps for a plan that comes without a log: an application of one query, with no measurements.
void pl_lint_plan(const pl_settings *settings, pl_plan *plan, pl_results *results);

#endif
