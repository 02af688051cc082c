// Lints a long text one window at a time, and hands each over as a part, so that memory does not grow with the text.
#ifndef PL_LOAD_WINDOWS_H
#define PL_LOAD_WINDOWS_H

#include "load/loading.h"
#include "parse/parse.h"

// A remark that waits for the end of the text, with as much of a source as gives its position.
typedef struct pl_held_remark {
    const char *message; // NULL if there is none
    pl_source place;
} pl_held_remark;

typedef struct pl_windows {
    size_t wanted;     // how many bytes the buffer must hold before the next step
    bool is_too_large; // a piece that cannot be cut is past the limit

    pl_loading *loading;
    pl_buf *bytes;
    pl_arena scratch; // for one window
    pl_map earlier;   // how many findings so far have had each first fingerprint
    size_t lines_before;
    bool is_whole; // it is not to be cut
    bool is_dense; // the last window was full of tiny plans
    bool may_lack_plans, has_plans, has_unread_events;
    pl_held_remark absence; // why no plan was found
    pl_held_remark loose_ends[PL_LOOSE_END_COUNT];
} pl_windows;

// For a text that begins with `start` and has `size` bytes, or -1 if that is unknown. The caller adds all of it to
// `bytes`, piece by piece, which lives in the input's arena.
pl_windows pl_windows_open(pl_loading *loading, pl_str start, int64_t size, pl_buf *bytes);

// Takes the plans that are complete out of the buffer, until that holds less than is wanted. False if it is too large.
bool pl_windows_advance(pl_windows *self);

// Loads what is left at the end of the text, as the input's own result.
void pl_windows_finish(pl_windows *self);

void pl_windows_close(pl_windows *self);

#endif
