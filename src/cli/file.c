#include "cli/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "cli/terminal.h"

enum {
    PIPE_CHUNK = 64 << 10
};

static const char *cannot_read(pl_arena *arena) {
    return pl_format(arena, "cannot read it: %s", strerror(errno));
}

pl_file pl_file_open(pl_arena *arena, const char *path) {
    bool is_stdin = strcmp(path, "-") == 0;
    pl_file file = {is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY), -1, -1};
    struct stat status;
    if (file.descriptor < 0 || fstat(file.descriptor, &status) != 0)
        file.error = cannot_read(arena);
    else if (S_ISREG(status.st_mode) && status.st_size > 0 && !is_stdin)
        file.size = status.st_size;
    else if (is_stdin && S_ISCHR(status.st_mode))
        file.end_byte = pl_terminal_prepare();
    return file;
}

static void leave_terminal(pl_file *file) {
    if (file->end_byte >= 0)
        pl_terminal_restore();
    file->end_byte = -1;
}

void pl_file_close(pl_file *file) {
    leave_terminal(file);
    if (file->descriptor > STDIN_FILENO)
        close(file->descriptor);
    file->descriptor = -1;
}

bool pl_file_read(pl_file *file, pl_buf *bytes, size_t count) {
    while (!file->error && !file->has_ended && bytes->len < count) {
        // Asking for a byte more than a regular file has shows its end without another call.
        size_t wanted = file->size >= file->taken ? (size_t)(file->size - file->taken) + 1 : PIPE_CHUNK;
        wanted = wanted < count - bytes->len ? wanted : count - bytes->len;
        char *tail = pl_buf_reserve(bytes, wanted);
        ssize_t got = read(file->descriptor, tail, wanted);
        if (got < 0) {
            file->error = errno == EINTR ? NULL : cannot_read(bytes->arena);
            continue;
        }
        const char *end = file->end_byte >= 0 ? memchr(tail, file->end_byte, (size_t)got) : NULL;
        bytes->len += end ? (size_t)(end - tail) : (size_t)got;
        file->taken += got;
        file->has_ended = got == 0 || end || (file->taken == file->size && (size_t)got < wanted);
    }
    if (file->has_ended)
        leave_terminal(file);
    return !file->error;
}

bool pl_file_read_text(pl_file *file, pl_buf *bytes) {
    if (file->size <= PL_MAX_TEXT_BYTES)
        pl_file_read(file, bytes, (size_t)PL_MAX_TEXT_BYTES + 1);
    if (!file->error && (file->size > PL_MAX_TEXT_BYTES || bytes->len > PL_MAX_TEXT_BYTES))
        file->error = PL_TEXT_TOO_LARGE;
    return !file->error;
}
