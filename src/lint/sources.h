// Gives each finding the line of the user's program to change, so that no rule needs to know of tracing.
#ifndef PL_LINT_SOURCES_H
#define PL_LINT_SOURCES_H

#include "lint/rule.h"

// What is remembered from one query to the next. It starts zeroed.
typedef struct pl_sources {
    pl_map needed; // the places that the results list as needed
} pl_sources;

// Sets `source` on the lint's findings, gives one that several calls share to each, and drops those that a recorded
// comment silences or that a test's own action brought about. Call it for every query, since one without findings shows
// which calls are needed.
void pl_attach_sources(pl_sources *sources, pl_lint *lint, pl_results *results);

#endif
