#include "eventlog/spread.h"

// Says whether `c` is kept. Text between events is, so that it counts as damage.
static bool passes(pl_spread_events *self, char c) {
    bool was_in_string = self->is_in_string;
    if (c == '\n' || c == '\r') // a string holds neither, so a cut one ends here
        was_in_string = self->is_in_string = false;
    else if (c == '"' && !self->is_escaped)
        self->is_in_string = !was_in_string;
    self->is_escaped = was_in_string && c == '\\' && !self->is_escaped;
    return was_in_string || !((unsigned char)c <= ' ' || (!self->depth && (c == '[' || c == ']' || c == ',')));
}

pl_str pl_join_spread_events(pl_spread_events *self, pl_str piece) {
    self->lines.len = 0;
    char *start = pl_buf_reserve(&self->lines, 2 * piece.len), *out = start;
    for (size_t i = 0; i < piece.len; i++) {
        char c = piece.ptr[i];
        if (!passes(self, c))
            continue;
        if (c == '{' && !self->is_in_string && !self->depth++)
            *out++ = '\n';
        *out++ = c;
        if (c == '}' && !self->is_in_string && self->depth && !--self->depth)
            *out++ = '\n';
    }
    return pl_str_between(start, out);
}
