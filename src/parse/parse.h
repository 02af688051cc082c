// Plan text to trees.
#ifndef PL_PARSE_PARSE_H
#define PL_PARSE_PARSE_H

#include "plan/plan.h"

// The document points into `text`. One with no plan always has an error that says why.
pl_document *pl_parse(pl_arena *arena, pl_str text);

// Offsets in the text.
typedef struct pl_extent {
    size_t start, end;
} pl_extent;

// What a text can hold that no plan accounts for. Each is damage, and is reported once for a file.
typedef enum pl_loose_end {
    PL_BARE_HEADER,  // no plan follows it
    PL_LONE_LOGICAL, // a logical plan that another follows
    PL_OPEN_LOGICAL, // a logical plan that nothing follows
    PL_LOOSE_END_COUNT
} pl_loose_end;

typedef struct pl_outline {
    // What must be read in one piece: each plan with its comments and logical sections, then what more text could
    // still make into one.
    PL_VEC(pl_extent) extents;
    pl_remark loose_ends[PL_LOOSE_END_COUNT]; // the first of each kind; without a message if there is none
} pl_outline;

// For a part of a longer text. The loose ends are left to the caller, who knows the other parts.
pl_document *pl_parse_part(pl_arena *arena, pl_str text, pl_outline *outline);

// Whether a text that has these loose ends has that of `kind` to report.
bool pl_reports_loose_end(const pl_remark loose_ends[PL_LOOSE_END_COUNT], pl_loose_end kind);

#endif
