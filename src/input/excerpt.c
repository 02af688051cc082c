// Leaves out long stretches with no trace of a plan, so that a driver log costs one scan and no copy.
#include "input/passes.h"
#include "input/scan.h"

enum {
    LONG_STRETCH = 256 << 10,
    MARGIN_LINES = 500,
    PIECE = 16 << 10,
    MAX_TRACE = 16,
};

// The "+-" or ":-" of a tree, the "Plan" of a header, the "planlint:" of a directive, or the "2]:" of a field.
PL_INLINE pl_lanes may_be_trace(pl_lanes first, pl_lanes second, pl_lanes third) {
    return (((first == '+') | (first == ':')) & (second == '-')) |
           (((first | ' ') == 'p') & (second == 'l') & (third == 'a')) | ((first == ']') & (second == ':'));
}

static pl_str next_trace(pl_str text) {
    for (; (text = pl_find_lanes(text, may_be_trace)).len; text = pl_str_drop(text, 1))
        if (text.ptr[0] == '+' || text.ptr[0] == ':' || pl_str_starts(text, "Plan ") ||
            pl_str_starts(text, "Plan\xc2") || pl_str_starts(text, "planlint:") || pl_str_starts(text, "]: [") ||
            pl_str_starts(text, "]:\xc2"))
            break;
    return text;
}

// A retyped tree has no "+-", but it has box characters, long dashes or the ids of columns.
static pl_str before_retyped_tree(pl_str text) {
    text.len -= pl_scan_for(text, '\xe2').len;
    pl_str id = pl_scan_for(text, '#');
    while (id.len > 1 && !pl_is_digit(id.ptr[1]))
        id = pl_scan_for(pl_str_drop(id, 1), '#');
    return pl_str_take(text, text.len - id.len);
}

// The start of `text` that has no trace of a plan. It goes by pieces, each of which is read from memory once.
static pl_str without_trace(pl_str text) {
    size_t length = 0;
    for (size_t clear = PIECE; clear == PIECE; length += clear) {
        pl_str piece = pl_str_take(pl_str_drop(text, length), PIECE + MAX_TRACE);
        clear = pl_str_take(before_retyped_tree(pl_str_take(piece, piece.len - next_trace(piece).len)), PIECE).len;
    }
    return pl_str_take(text, length);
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
        pl_str stretch = without_trace(rest);
        if (stretch.len > LONG_STRETCH) {
            PL_PUSH(source->arena, stretches, without_margins(stretch));
            total += PL_LAST(stretches).len;
        }
        rest = pl_str_drop(rest, stretch.len + LONG_STRETCH / 4);
    }
    if (total > source->text.len / 2) // or else copying the rest costs more than it saves
        PL_EACH (i, stretches)
            pl_edit_drop(&edit, stretches.items[i]);
    return pl_edit_finish(&edit);
}
