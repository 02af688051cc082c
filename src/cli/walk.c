#include "cli/walk.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/file.h"
#include "load/load.h"
#include "load/sniff.h"
#include "secrets/secrets.h"

enum {
    HEAD_BYTES = 64 << 10
};

typedef struct entry {
    const char *path;
    bool is_folder;
    pl_log_parts parts;
    const char *error;
} entry;
typedef PL_VEC(entry) entries;

static int last_first(const void *a, const void *b) {
    return strcmp(((const entry *)b)->path, ((const entry *)a)->path);
}

static bool holds_log(const char *path) {
    pl_arena scratch = {0};
    pl_buf head = {&scratch};
    pl_file file = pl_file_open(&scratch, path);
    bool holds = !pl_file_read(&file, &head, HEAD_BYTES) || pl_starts_event_log(pl_buf_str(&head));
    pl_file_close(&file);
    pl_arena_free(&scratch);
    return holds;
}

// The order of a folder's parts; none if they are only named like parts.
static pl_log_parts find_rolled_log(pl_arena *arena, const char *folder, const char *const *paths, size_t count) {
    pl_log_parts parts = pl_eventlog_parts(arena, paths, count);
    PL_EACH (i, parts.names)
        if (pl_is_named_as_log(folder) || holds_log(parts.names.items[i]))
            return parts;
    return (pl_log_parts){0};
}

// Replaces the files of a rolled event log, among the entries from `start` on, with one entry for their folder.
static void join_rolled_log(pl_arena *arena, const char *folder, entries *pending, size_t start) {
    PL_VEC(const char *) files = {0};
    for (size_t i = start; i < pending->count; i++)
        if (!pending->items[i].is_folder && pl_is_log_part(pending->items[i].path))
            PL_PUSH(arena, files, pending->items[i].path);
    pl_log_parts parts = find_rolled_log(arena, folder, files.items, files.count);
    if (!files.count && pl_str_starts(pl_str_after_last(pl_str_of(folder), '/'), "eventlog_v2_"))
        PL_PUSH(arena, *pending, (entry){folder, .error = "this rolled event log has no events_* files"});
    if (!parts.names.count)
        return;
    size_t end = pending->count;
    pending->count = start;
    for (size_t i = start; i < end; i++)
        if (pending->items[i].is_folder || !pl_is_log_part(pending->items[i].path))
            pending->items[pending->count++] = pending->items[i];
    PL_PUSH(arena, *pending, (entry){folder, .parts = parts});
}

// Pushes the folder's entries so that the first by name is on top. False if it cannot be read.
static bool push_entries(pl_arena *arena, const char *folder, entries *pending) {
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    size_t start = pending->count;
    for (const struct dirent *found; (found = readdir(listing));) {
        if (found->d_name[0] == '.')
            continue;
        pl_buf path = {.arena = arena};
        pl_buf_puts(&path, folder);
        pl_buf_puts(&path, pl_str_ends(pl_str_of(folder), "/") ? "" : "/");
        pl_buf_puts(&path, found->d_name);
        entry next = {pl_buf_text(&path)};
        struct stat status;
        int type = found->d_type;
        if (type == DT_UNKNOWN && lstat(next.path, &status) == 0)
            type = IFTODT(status.st_mode);
        next.is_folder = type == DT_DIR;
        bool is_broken = type == DT_LNK && stat(next.path, &status) != 0;
        bool is_file = type == DT_REG || (type == DT_LNK && !is_broken && S_ISREG(status.st_mode));
        bool is_missed = type == DT_LNK && !is_file &&
                         (pl_is_named_as_plan(next.path) || pl_is_named_as_log(next.path) || pl_is_log_part(next.path));
        if (is_missed)
            next.error = is_broken ? "this link leads nowhere" : "a folder walk follows no link to a folder: name it";
        if (next.is_folder || is_file || is_missed)
            PL_PUSH(arena, *pending, next);
    }
    closedir(listing);
    join_rolled_log(arena, folder, pending, start);
    if (pending->count > start)
        qsort(pending->items + start, pending->count - start, sizeof(entry), last_first);
    return true;
}

pl_input pl_named_input(pl_arena *arena, const char *operand) {
    if (!strstr(operand, "://") || access(operand, F_OK) == 0)
        return (pl_input){operand};
    // The error will name it, and it can hold a password.
    if (!pl_is_address(operand))
        return (pl_input){pl_hide_secrets(arena, pl_str_of(operand)).ptr};
    pl_address *address = PL_NEW(arena, pl_address);
    *address = pl_parse_address(arena, operand);
    return (pl_input){address->name, .address = address};
}

void pl_walk(pl_arena *arena, const char *path, pl_inputs *inputs) {
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        PL_PUSH(arena, *inputs, pl_named_input(arena, path));
        return;
    }
    entries pending = {0};
    PL_PUSH(arena, pending, (entry){path, true});
    while (pending.count) {
        entry next = pending.items[--pending.count];
        if (!next.is_folder)
            PL_PUSH(arena, *inputs, (pl_input){next.path, next.error, path, .parts = next.parts});
        else if (!push_entries(arena, next.path, &pending))
            PL_PUSH(arena, *inputs,
                    (pl_input){next.path, pl_format(arena, "cannot read it: %s", strerror(errno)), path});
    }
    PL_PUSH(arena, *inputs, (pl_input){path, NULL, path, true});
}
