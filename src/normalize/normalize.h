// Plans in a form that changes only when the plan does. Users store it, so every release must read it.
#ifndef PL_NORMALIZE_NORMALIZE_H
#define PL_NORMALIZE_NORMALIZE_H

#include "plan/plan.h"
#include "plan/volatile.h"

// Adds the plans of `document`, which was parsed from `text`, with their logical sections and comments.
void pl_normalize(pl_buf *out, const pl_document *document, pl_str text, const pl_masks *masks);

static inline bool pl_is_comment(pl_str line) {
    return pl_str_starts(pl_str_trim(line), "#");
}

// Whether it is the title of a section that belongs to the physical plan after it.
static inline bool pl_starts_leading_section(pl_str line) {
    return pl_str_starts(line, "== ") &&
           (pl_str_has(line, " Logical Plan ==") || pl_str_has(line, " Fallback Summary =="));
}

#endif
