// What cartesian-product and nested-loop-join share: they differ only in the operator that Spark chose.
#ifndef PL_RULES_EVERY_PAIR_H
#define PL_RULES_EVERY_PAIR_H

#include "lint/rule.h"

void pl_visit_join_without_keys(pl_lint *lint, pl_op *join);

#endif
