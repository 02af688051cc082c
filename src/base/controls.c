#include "base/controls.h"

#include "base/lanes.h"
#include "base/text.h"

PL_INLINE pl_lanes may_be_control(pl_lanes first, pl_lanes second, pl_lanes third) {
    (void)second, (void)third;
    return ((first < ' ') & (first != '\n') & (first != '\t')) | (first > '~');
}

// Empty, at the end of the text, if there is none.
static pl_str first_control(pl_str rest) {
    while ((rest = pl_find_lanes(rest, may_be_control)).len) {
        const char *start = rest.ptr;
        if (pl_is_control(pl_utf8_next(&rest)))
            return pl_str_between(start, rest.ptr);
    }
    return rest;
}

bool pl_has_controls(pl_str text) {
    return first_control(text).len > 0;
}

void pl_add_without_controls(pl_buf *out, pl_str text) {
    for (pl_str control; (control = first_control(text)).len;) {
        pl_buf_add(out, pl_str_between(text.ptr, control.ptr));
        pl_buf_add_printable(out, control);
        text = pl_str_between(pl_str_end(control), pl_str_end(text));
    }
    pl_buf_add(out, text);
}
