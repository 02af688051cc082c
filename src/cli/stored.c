#include "cli/stored.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "cli/file.h"

enum {
    MAX_LINKS = 40
};

pl_checked *pl_stored_read(pl_arena *arena, const pl_settings *settings, const char *path, const char *shown_path) {
    pl_checked *checked = pl_new_checked(arena, shown_path, settings);
    struct stat status;
    // Opening a pipe would wait for ever.
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        pl_results_add_error(checked->results, PL_NOWHERE, "this is not a regular file");
        return checked;
    }
    pl_buf bytes = {.arena = arena};
    pl_source *source = PL_NEW(arena, pl_source);
    pl_file file = pl_file_open(arena, path);
    const char *error =
        pl_file_read_text(&file, &bytes) ? pl_source_decode(source, arena, pl_buf_str(&bytes)) : file.error;
    pl_file_close(&file);
    if (error)
        pl_results_add_error(checked->results, PL_NOWHERE, error);
    else
        checked->source = source;
    return checked;
}

const char *pl_real_path(pl_arena *arena, const char *working_folder, const char *path) {
    char found[PATH_MAX];
    pl_str whole = pl_str_of(path[0] == '/' ? path : pl_format(arena, "%s/%s", working_folder, path)), known = whole;
    for (int links = 0; known.len > 1;) {
        const char *start = pl_str_copy(arena, known);
        pl_str rest = pl_str_drop(whole, known.len);
        if (realpath(start, found))
            return pl_path_absolute(arena, found, pl_format(arena, "./%.*s", PL_STR_ARG(rest)));
        ssize_t length = links < MAX_LINKS ? readlink(start, found, sizeof found) : -1;
        known = pl_path_parent(known);
        if (length > 0) {
            pl_str folder = pl_str_take(known, found[0] == '/' ? 0 : known.len);
            known = whole =
                pl_str_of(pl_format(arena, "%.*s/%.*s%.*s", PL_STR_ARG(folder), (int)length, found, PL_STR_ARG(rest)));
            links++;
        }
    }
    return pl_path_absolute(arena, "/", pl_str_copy(arena, whole));
}

bool pl_may_read(const pl_request *request, const char *path) {
    char real[PATH_MAX];
    bool exists = request->is_confined && realpath(path, real);
    PL_EACH (i, request->roots)
        if (exists && pl_path_is_within(pl_str_of(real), pl_str_of(request->roots.items[i])))
            return true;
    return !request->is_confined;
}

static bool write_all(int descriptor, pl_str rest) {
    while (rest.len) {
        ssize_t written = write(descriptor, rest.ptr, rest.len);
        if (written < 0 && errno != EINTR)
            return false;
        rest = pl_str_drop(rest, written < 0 ? 0 : (size_t)written);
    }
    return true;
}

static bool inherit_permissions(int descriptor, const char *path) {
    struct stat earlier;
    if (stat(path, &earlier) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        return fchmod(descriptor, 0666 & ~mask) == 0;
    }
    // Only root can give a file away, but any member can keep its group.
    if (fchown(descriptor, earlier.st_uid, earlier.st_gid) != 0 && fchown(descriptor, (uid_t)-1, earlier.st_gid) != 0 &&
        errno != EPERM && errno != EINVAL)
        return false;
    return fchmod(descriptor, earlier.st_mode & 0777) == 0;
}

// False with errno.
static bool replace(pl_arena *arena, const char *path, pl_str content) {
    // A rename would replace even a read-only file.
    if (access(path, W_OK) != 0 && errno != ENOENT)
        return false;
    char *temporary = pl_str_copy(
        arena, pl_str_of(pl_format(arena, "%.*s/.planlint-XXXXXX", PL_STR_ARG(pl_path_parent(pl_str_of(path))))));
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return false;
    bool is_replaced = write_all(descriptor, content) && inherit_permissions(descriptor, path) &&
                       fsync(descriptor) == 0 && rename(temporary, path) == 0;
    int reason = errno;
    close(descriptor);
    if (!is_replaced)
        unlink(temporary);
    errno = reason;
    return is_replaced;
}

// A file that would not change keeps its time, and may be read-only.
static bool already_holds(pl_arena *arena, const char *path, pl_str content) {
    const pl_source *source = pl_stored_read(arena, NULL, path, path)->source;
    return source && pl_str_equal(source->file, content);
}

static const char *cannot_write(pl_arena *arena, const char *noun) {
    return pl_format(arena, "cannot write the %s: %s", noun, strerror(errno));
}

const char *pl_stored_update(pl_arena *arena, const char *path, const char *noun, pl_content_maker make,
                             const void *context) {
    int folder = open(pl_str_copy(arena, pl_path_parent(pl_str_of(path))), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return cannot_write(arena, noun);
    // pre-commit, xargs and pytest share work among processes, which must not undo each other's updates. The lock is on
    // the folder because the file is replaced. Some file systems can neither lock nor sync one, which is no failure.
    (void)flock(folder, LOCK_EX);
    pl_buf content = {.arena = arena};
    const char *error = make(context, &content);
    if (!error && !already_holds(arena, path, pl_buf_str(&content)) && !replace(arena, path, pl_buf_str(&content)))
        error = cannot_write(arena, noun);
    (void)fsync(folder);
    close(folder);
    return error;
}
