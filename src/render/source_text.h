// Words for the lines of the user's program.
#ifndef PL_RENDER_SOURCE_TEXT_H
#define PL_RENDER_SOURCE_TEXT_H

#include "lint/finding.h"

// "etl/silver.py:52:41", or without the column if that is not known.
const char *pl_describe_call(pl_arena *arena, const pl_call *call);

// "etl/silver.py:50 in run, main.py:20 in main"; NULL if it has no callers.
const char *pl_describe_callers(pl_arena *arena, const pl_call *call);

// Says that the line is only the action's, where that is so; else NULL.
const char *pl_describe_fallback(const pl_source_line *source);

typedef struct pl_source_excerpt {
    pl_str before, name, after; // the line, around the name of the call; all empty if the text is not known
} pl_source_excerpt;

// Without the line's indentation, and cut short where it is long.
pl_source_excerpt pl_excerpt_source(pl_arena *arena, const pl_source_line *source);

// The characters that the name of the call takes; 0 if its column is not known.
size_t pl_call_width(const pl_call *call);

#endif
