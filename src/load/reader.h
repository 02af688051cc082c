// Where an input's bytes come from. A front end fills one in, and the library opens nothing itself.
#ifndef PL_LOAD_READER_H
#define PL_LOAD_READER_H

#include "base/buf.h"

typedef struct pl_reader pl_reader;

struct pl_reader {
    // Adds to `bytes` until it holds `count` or the file ends. Returns NULL, or why it could not.
    const char *(*read)(pl_reader *self, pl_buf *bytes, size_t count);
    // For a rolled event log: moves on to its next part, and says whether there is one. Otherwise NULL.
    bool (*next_part)(pl_reader *self);
    int64_t size;                     // of the file, or -1 when unknown
    const struct pl_log_parts *parts; // with `next_part`

    // The library's own; leave them zero.
    int nesting;      // how many archives lie around the file
    int64_t unpacked; // how many bytes have been unpacked from it
};

typedef struct pl_memory_reader {
    pl_reader reader;
    pl_str rest;
} pl_memory_reader;

pl_memory_reader pl_read_memory(pl_str bytes);

#endif
