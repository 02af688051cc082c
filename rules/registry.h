// Every rule. Each folder's meson.build lists its own, and make_registry.py writes the table from their pages.
#ifndef PL_RULES_REGISTRY_H
#define PL_RULES_REGISTRY_H

#include "lint/rule.h"

extern const pl_registry pl_all_rules;

#endif
