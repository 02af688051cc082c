// Finding rules by name.
#ifndef PL_LINT_REGISTRY_H
#define PL_LINT_REGISTRY_H

#include "lint/rule.h"

// Every rule on, and Spark's default threshold.
pl_settings pl_default_settings(const pl_registry *registry);

// Those that judge sizes and times, of which a test's data says nothing.
pl_rule_set pl_rules_needing_real_data(const pl_registry *registry);

const pl_rule *pl_rule_named(const pl_registry *registry, pl_str name);

// "unknown rule 'x'; did you mean 'y'?"
const char *pl_unknown_rule(pl_arena *arena, const pl_registry *registry, pl_str name);

// Adds the rules of a list such as "a, b" to `set`; "all" names every rule. Returns NULL, or what is wrong.
const char *pl_parse_rules(pl_arena *arena, const pl_registry *registry, pl_str list, pl_rule_set *set);

#endif
