// Leaves out long stretches with no trace of a plan, so that a driver log costs one scan and no copy.
#include "input/passes.h"
#include "input/scan.h"

enum {
    LONG_STRETCH = 256 << 10,
    MARGIN_LINES = 500,
};

// The "+-" or ":-" of a tree or the dash of a retyped one, the "Plan" of a header, the "planlint:" of a directive, the
// "2]:" of a field, or a column's id.
PL_INLINE pl_lanes may_be_trace(pl_lanes first, pl_lanes second, pl_lanes third) {
    return (((first == '+') | (first == ':')) & (second == '-')) | (first == (signed char)0xE2) |
           (((first | ' ') == 'p') & (second == 'l') & (third == 'a')) | ((first == ']') & (second == ':')) |
           ((first == '#') & (second >= '0') & (second <= '9'));
}

static pl_str next_trace(pl_str text) {
    for (; (text = pl_find_lanes(text, may_be_trace)).len; text = pl_str_drop(text, 1))
        if (pl_is_one_of(text.ptr[0], "+:#\xe2") || pl_str_starts(text, "Plan ") || pl_str_starts(text, "Plan\xc2") ||
            pl_str_starts(text, "planlint:") || pl_str_starts(text, "]: [") || pl_str_starts(text, "]:\xc2"))
            break;
    return text;
}

static pl_str without_margins(pl_str stretch) {
    for (int i = 0; i < MARGIN_LINES; i++)
        pl_str_split(&stretch, '\n');
    for (int i = 0; i < MARGIN_LINES && stretch.len; i++)
        stretch = pl_str_between(stretch.ptr, pl_line_holding(stretch, pl_str_end(stretch) - 1).ptr);
    return stretch;
}

bool pl_excerpt_plans(pl_source *source) {
    pl_edit edit = pl_edit_start(source);
    PL_VEC(pl_str) stretches = {0};
    size_t total = 0;
    for (pl_str rest = source->text; rest.len > LONG_STRETCH;) {
        pl_str trace = next_trace(rest), stretch = pl_str_between(rest.ptr, trace.ptr);
        if (stretch.len > LONG_STRETCH) {
            PL_PUSH(source->arena, stretches, without_margins(stretch));
            total += PL_LAST(stretches).len;
        }
        rest = pl_str_drop(trace, LONG_STRETCH / 4);
    }
    if (total > source->text.len / 2) // or else copying the rest costs more than it saves
        PL_EACH (i, stretches)
            pl_edit_drop(&edit, stretches.items[i]);
    return pl_edit_finish(&edit);
}
