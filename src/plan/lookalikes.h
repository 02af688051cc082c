// Spark quotes no string, so "Brand#23" reads like a column and "runId = 4aba..." like a run's id. This tells them
// apart.
#ifndef PL_PLAN_LOOKALIKES_H
#define PL_PLAN_LOOKALIKES_H

#include "plan/canonical.h"

// Marks the aliases and the lookalikes among the volatiles in an operator's arguments, after those of its inputs.
void pl_find_lookalikes(pl_canonical_op *form, bool inputs_show_all_columns);

// Whether there is a verdict on all of these parts of `text`, or they need none.
bool pl_are_known(const pl_canonical *canonical, pl_str text, pl_volatiles parts);

// Whether a field of formatted mode only lists columns that the operator's arguments can use.
static inline bool pl_lists_input(const pl_field *field) {
    return pl_str_is(field->key, "Input") || pl_str_is(field->key, "Aggregate Attributes");
}

// For a volatile anywhere in `text`: whether an operator's argument has shown it to be a literal.
bool pl_is_lookalike(const pl_canonical *canonical, pl_str text, const pl_volatile *part);

#endif
