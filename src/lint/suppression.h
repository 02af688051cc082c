// "# planlint: ignore RULE[,RULE]"
#ifndef PL_LINT_SUPPRESSION_H
#define PL_LINT_SUPPRESSION_H

#include "lint/rule.h"

// Adds the rules that the text after "planlint:" names. Returns NULL, or what is wrong.
const char *pl_read_ignore_comment(pl_arena *arena, const pl_registry *registry, pl_str comment, pl_rule_set *rules);

// The rules that the plan's comments name. A comment that cannot be read is an error.
pl_rule_set pl_suppressed_rules(const pl_registry *registry, const pl_plan *plan, pl_results *results);

// Notes each comment that names one of the `idle` rules, which ran and had nothing to say.
void pl_report_idle_suppressions(const pl_registry *registry, const pl_plan *plan, pl_rule_set idle,
                                 pl_results *results);

#endif
