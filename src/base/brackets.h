// Counting brackets. Spark quotes neither names nor strings, so the count can be wrong, and callers must expect that.
#ifndef PL_BASE_BRACKETS_H
#define PL_BASE_BRACKETS_H

#include "base/lanes.h"

static inline int pl_bracket_step(char c) {
    return (c == '(' || c == '[') - (c == ')' || c == ']');
}

PL_INLINE pl_lanes pl_may_change_depth(pl_lanes first, pl_lanes second, pl_lanes third) {
    (void)third;
    return ((first | 1) == ')') | (first == '[') | (first == ']') | ((first == '.') & (second == '.'));
}

// From `index`, skips what holds no bracket and no cut mark, as far as that is quick.
static inline size_t pl_skip_to_bracket(pl_str text, size_t index) {
    return index + pl_skip_lanes((pl_str){text.ptr + index, text.len - index}, pl_may_change_depth);
}

// Whether `text` starts with the "..." by which Spark cuts a value short, leaving its brackets open.
static inline bool pl_is_cut_mark(pl_str text) {
    return pl_str_starts(text, "..., ") || pl_str_is(text, "...") || pl_str_starts(text, "... RuntimeFilters");
}

// How many brackets are open after `text`, given `depth` before it. A cut mark closes all.
int pl_bracket_depth(pl_str text, int depth);

// The group that `text` starts with, brackets included; all of `text` if it never closes.
pl_str pl_bracket_group(pl_str text);

// Takes the text up to the next comma outside brackets off the front of `rest`, and trims it.
pl_str pl_next_argument(pl_str *rest);

// The same in a schema, where angle brackets count too.
pl_str pl_next_type(pl_str *rest);

#endif
