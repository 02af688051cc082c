// What makes two findings the same fault, in this run and in later ones. Baselines store these keys, so how they are
// made must not change.
#ifndef PL_LINT_FAULT_H
#define PL_LINT_FAULT_H

#include "lint/rule.h"

// Sets `fault` on each of the lint's findings.
void pl_key_faults(const pl_lint *lint);

#endif
