// How much of an application's time a finding concerns, and whether that passes the threshold for a reader's attention.
#ifndef PL_LINT_IMPACT_H
#define PL_LINT_IMPACT_H

#include "lint/rule.h"

// Whether its rule has said how much time it costs.
bool pl_is_weighed(const pl_finding *finding);

// Gives the lint's other findings the time of the stages that their operators ran in, and takes out those
// that did not run or that met only a few rows.
void pl_weigh_findings(const pl_lint *lint);

// Lowers a finding under the threshold to info, and says whether to report it at all.
bool pl_apply_threshold(const pl_app *app, pl_finding *finding);

#endif
