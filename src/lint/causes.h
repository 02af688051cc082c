// Which findings explain others, so that one cause gives one finding.
#ifndef PL_LINT_CAUSES_H
#define PL_LINT_CAUSES_H

#include "lint/finding.h"

// Sets `folded_into` on the symptoms among one query's findings, while its plan is there.
void pl_link_causes(pl_arena *scratch, const pl_findings *findings);

// The same for what a write did to the readers of its table. Their time counts towards the write's impact.
void pl_link_causes_across_queries(pl_arena *arena, const pl_findings *findings);

// Lists each symptom under its root cause, unless that is less severe or was dropped and so has no occurrences.
void pl_fold_symptoms(pl_arena *arena, const pl_findings *findings);

#endif
