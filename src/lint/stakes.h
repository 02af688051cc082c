// How much of a run's time a finding puts at stake, whether that matters, and which findings explain others.
#ifndef PL_LINT_STAKES_H
#define PL_LINT_STAKES_H

#include "app/application.h"
#include "lint/finding.h"

// Gives the findings of plan rules their stage and the time of the stages that they touch.
void pl_weigh_plan_findings(const pl_app *app, const pl_plan *plan, const pl_findings *findings);

// Sets `folded_into` on the symptoms among one query's findings.
void pl_find_causes(pl_arena *scratch, const pl_findings *findings);

// Lowers a slight finding to info, and says whether to report it at all.
bool pl_judge_by_share(const pl_app *app, pl_finding *finding);

// Lists each symptom under its first cause, or lets it stand alone. A cause that was dropped has no rule.
void pl_fold_symptoms(pl_arena *arena, const pl_findings *findings);

#endif
