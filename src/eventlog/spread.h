// Puts events back on a line each, after a tool pretty-printed them, put them in an array or changed their line ends.
#ifndef PL_EVENTLOG_SPREAD_H
#define PL_EVENTLOG_SPREAD_H

#include "base/buf.h"

// Set `lines.arena`, and zero the rest.
typedef struct pl_spread_events {
    pl_buf lines;
    size_t depth; // of braces
    bool is_in_string, is_escaped;
} pl_spread_events;

// Takes the next piece of the text. The result lasts until the next call.
pl_str pl_join_spread_events(pl_spread_events *self, pl_str piece);

#endif
