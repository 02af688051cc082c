#include "cli/recorded_logs.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/path.h"
#include "cli/child.h"
#include "cli/stored.h"

enum {
    WAIT_MS = 10 * 1000,
    POLL_MS = 50
};

typedef struct search {
    const pl_recording *recording;
    pl_arena *arena;
    pl_recorded_logs found;
    pl_map paths;
    pl_names explained; // the applications whose plans the recorder wrote down itself
} search;

// Spark names a log "ID", "ID.CODEC", "ID_ATTEMPT" or "eventlog_v2_ID".
static bool is_log_of(const char *name, pl_str id) {
    pl_str rest = pl_str_of(name);
    pl_str_eat(&rest, "eventlog_v2_");
    return pl_str_equal(pl_str_take(rest, id.len), id) && strchr("._", name[strlen(name) - rest.len + id.len]);
}

static void add(search *self, const char *folder, const char *name, bool may_be_foreign) {
    // A local Spark Connect server has a log too, of the same queries and without their lines.
    for (size_t i = 0; i < self->explained.count && !pl_str_ends(pl_str_of(name), ".plan"); i++)
        if (is_log_of(name, pl_str_of(self->explained.items[i])))
            return;
    const char *path = pl_real_path(self->arena, folder, name);
    void **seen = pl_map_slot(self->arena, &self->paths, pl_hash_str(0, pl_str_of(path)));
    if (!*seen)
        PL_PUSH(self->arena, self->found, (pl_recorded_log){path, may_be_foreign});
    *seen = self;
}

// The recorder lists each application as "FOLDER/ID".
static void add_listed(search *self) {
    const char *path = pl_format(self->arena, "%s/.applications", self->recording->folder);
    const pl_source *list = pl_stored_read(self->arena, &self->recording->request->settings, path, path)->source;
    for (pl_str rest = list ? list->file : (pl_str){0}; rest.len;) {
        pl_str line = pl_str_split(&rest, '\n');
        const char *folder = pl_str_copy(self->arena, pl_path_parent(line));
        pl_names names = pl_list_folder(self->arena, folder);
        PL_EACH (i, names)
            if (is_log_of(names.items[i], pl_str_after_last(line, '/')))
                add(self, folder, names.items[i], false);
    }
}

static pl_recorded_logs find(const pl_recording *recording, pl_arena *arena) {
    search self = {recording, arena};
    pl_names own = pl_list_folder(arena, recording->folder);
    PL_EACH (i, own)
        if (pl_str_ends(pl_str_of(own.items[i]), ".plan"))
            PL_PUSH(arena, self.explained, pl_str_copy(arena, pl_str_before(pl_str_of(own.items[i]), ".plan")));
    PL_EACH (i, own)
        add(&self, recording->folder, own.items[i], false);
    add_listed(&self);
    PL_EACH (folder, recording->watched) {
        const pl_watched_folder *watched = &recording->watched.items[folder];
        pl_names names = pl_list_folder(arena, watched->path);
        PL_EACH (i, names)
            if (!pl_map_get(&watched->earlier, pl_hash_str(0, pl_str_of(names.items[i]))))
                add(&self, watched->path, names.items[i], true);
    }
    return self.found;
}

static bool is_any_in_progress(const pl_recording *recording) {
    pl_arena scratch = {0};
    pl_recorded_logs logs = find(recording, &scratch);
    bool is_found = false;
    PL_EACH (log, logs) {
        pl_names names = pl_list_folder(&scratch, logs.items[log].path);
        PL_PUSH(&scratch, names, logs.items[log].path);
        PL_EACH (i, names)
            is_found |= pl_str_ends(pl_str_of(names.items[i]), ".inprogress");
    }
    pl_arena_free(&scratch);
    return is_found;
}

pl_recorded_logs pl_find_recorded_logs(const pl_recording *recording) {
    for (int waited = 0; waited < WAIT_MS && !pl_caught_signal() && is_any_in_progress(recording); waited += POLL_MS)
        nanosleep(&(struct timespec){0, POLL_MS * 1000000L}, NULL);
    return find(recording, recording->request->arena);
}

static bool copy_file(const char *from, const char *to) {
    FILE *in = fopen(from, "re"), *out = in ? fopen(to, "we") : NULL;
    char piece[1 << 16];
    bool is_whole = out;
    while (is_whole && !feof(in)) {
        size_t count = fread(piece, 1, sizeof piece, in);
        is_whole = !ferror(in) && fwrite(piece, 1, count, out) == count;
    }
    if (in)
        (void)fclose(in);
    return out && fclose(out) == 0 && is_whole;
}

const char *pl_keep_log(const pl_recording *recording, const char *path) {
    pl_arena *arena = recording->request->arena;
    const char *copy = pl_real_path(arena, recording->kept, pl_str_after_last(pl_str_of(path), '/').ptr);
    if (strcmp(copy, path) == 0)
        return NULL;
    pl_names parts = pl_list_folder(arena, path);
    bool is_copied = parts.count ? mkdir(copy, 0770) == 0 : copy_file(path, copy);
    for (size_t i = 0; is_copied && i < parts.count; i++)
        is_copied =
            copy_file(pl_path_absolute(arena, path, parts.items[i]), pl_path_absolute(arena, copy, parts.items[i]));
    return is_copied ? NULL : pl_format(arena, "--keep-logs: cannot copy %s: %s", path, strerror(errno));
}
