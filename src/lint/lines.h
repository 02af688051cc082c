// One line of the user's program is one finding, however many queries, plans and applications pass through it.
#ifndef PL_LINT_LINES_H
#define PL_LINT_LINES_H

#include "lint/rule.h"

// Gives the text of a call's line, or NULL.
typedef struct pl_line_reader {
    const char *(*read)(const struct pl_line_reader *self, pl_arena *arena, const pl_call *call);
} pl_line_reader;

// Over all the results together: merges the findings of one line, drops those that its comment silences, takes back
// the advice to remove a call that another query needs, and adds the lines' texts. `reader` may be NULL.
void pl_settle_lines(const pl_registry *registry, const pl_line_reader *reader, pl_results *const *all, size_t count);

#endif
