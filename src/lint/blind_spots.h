// What keeps a plan from being checked in full, whatever the rule.
#ifndef PL_LINT_BLIND_SPOTS_H
#define PL_LINT_BLIND_SPOTS_H

#include "lint/results.h"

// Damage, unknown operators and missing metrics.
void pl_report_blind_spots(const pl_plan *plan, bool wants_metrics, pl_results *results);

// An argument that could not be read. Call it after the rules, so that only text which one of them needed is mentioned.
void pl_report_unread_argument(const pl_ops *running, pl_results *results);

#endif
