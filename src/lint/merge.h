// Makes one finding of all the occurrences of a fault in an application.
#ifndef PL_LINT_MERGE_H
#define PL_LINT_MERGE_H

#include "lint/rule.h"

// Set the first two fields, and zero the rest.
typedef struct pl_merger {
    pl_arena *arena;
    bool plans_last;    // as long as the arena, so that findings can go on pointing into them
    pl_findings merged; // in the order of their first occurrences; the caller may empty it
    pl_map by_fault;
} pl_merger;

// Within one plan, marks a fault that occurs again on its first finding, so that no stage counts twice for it.
void pl_gather_repeats(pl_lint *lint);

// Takes over findings that may be in scratch memory, with their links to their causes.
void pl_merge_findings(pl_merger *merger, pl_arena *scratch, const pl_findings *findings);

#endif
