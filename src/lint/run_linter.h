// Runs the rules over an event log, one query at a time, and keeps of each query only its findings.
#ifndef PL_LINT_RUN_LINTER_H
#define PL_LINT_RUN_LINTER_H

#include "app/application.h"
#include "lint/rule.h"

// Set the first three fields, and zero the rest.
typedef struct pl_run_linter {
    const pl_settings *settings;
    pl_results *results;
    bool plans_last;  // as long as the results, so that findings can go on pointing into them
    pl_findings kept; // and not yet judged
    pl_map by_identity, unchecked;
} pl_run_linter;

// `document` is the query's parsed and measured plan. `scratch` may be freed afterwards.
void pl_lint_query(pl_run_linter *linter, pl_arena *scratch, const pl_app *app, const pl_query *query,
                   const pl_document *document);

// Checks what lies outside the queries, and leaves in the results the findings that matter, the worst first.
void pl_lint_run(pl_run_linter *linter, const pl_app *app);

#endif
