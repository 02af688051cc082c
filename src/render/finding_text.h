// The lines of a finding, for every format that shows them as text.
#ifndef PL_RENDER_FINDING_TEXT_H
#define PL_RENDER_FINDING_TEXT_H

#include "lint/rule.h"

typedef struct pl_finding_line {
    const char *heading; // "cost", "fix"; empty for a line that goes on from the one before
    const char *text;
    bool is_fix;
} pl_finding_line;
typedef PL_VEC(pl_finding_line) pl_finding_lines;

// The message, and " (3 occurrences)" if it has several.
const char *pl_finding_headline(pl_arena *arena, const pl_finding *finding);

// What follows the headline, with its symptoms last if they are wanted.
pl_finding_lines pl_lines_of(pl_arena *arena, const pl_finding *finding, bool with_symptoms);

// Both, one a line, with control characters spelled out.
const char *pl_finding_text(pl_arena *arena, const pl_finding *finding, bool with_symptoms);

#endif
