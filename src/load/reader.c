#include "load/reader.h"

static const char *read_memory(pl_reader *reader, pl_buf *bytes, size_t count) {
    pl_memory_reader *self = (pl_memory_reader *)reader;
    pl_str piece = pl_str_take(self->rest, count > bytes->len ? count - bytes->len : 0);
    pl_buf_add(bytes, piece);
    self->rest = pl_str_drop(self->rest, piece.len);
    return NULL;
}

pl_memory_reader pl_read_memory(pl_str bytes) {
    return (pl_memory_reader){{read_memory, .size = (int64_t)bytes.len}, bytes};
}
