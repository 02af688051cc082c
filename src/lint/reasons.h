// The reasons why something was not checked. A log can hold thousands of queries, so there each is given once.
#ifndef PL_LINT_REASONS_H
#define PL_LINT_REASONS_H

#include "lint/rule.h"

typedef struct pl_reasons pl_reasons;

// Moves the lint's entries to `results`. `*reasons` is NULL at first.
void pl_keep_reasons(pl_reasons **reasons, pl_results *results, const pl_lint *lint);

// Adds to each entry how many others it stands for.
void pl_count_reasons(const pl_reasons *reasons, pl_results *results);

#endif
