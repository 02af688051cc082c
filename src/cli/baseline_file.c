#include "cli/baseline_file.h"

#include <errno.h>
#include <unistd.h>

#include "base/path.h"
#include "cli/stored.h"

pl_baseline_file *pl_baseline_open(pl_arena *arena, const pl_request *request, const char *path) {
    pl_baseline_file *file = PL_NEW(arena, pl_baseline_file);
    *file = (pl_baseline_file){pl_real_path(arena, request->folder, path), .shown_path = path, .content = {arena}};
    file->folder = pl_str_copy(arena, pl_path_parent(pl_str_of(file->path)));
    bool is_target = request->write_baseline &&
                     strcmp(file->path, pl_real_path(arena, request->folder, request->write_baseline)) == 0;
    bool is_missing = access(file->path, F_OK) != 0 && errno == ENOENT;
    if (is_missing && is_target)
        return file;
    pl_checked *read = pl_stored_read(arena, &request->settings, file->path, path);
    if (is_missing)
        read->results->errors.items[0].message = "there is no such baseline; --write-baseline makes one";
    if (read->source && (read->source->text.len || !is_target)) {
        pl_remark error = pl_baseline_parse(&file->content, read->source->text);
        if (error.message)
            pl_results_add_error(read->results, error.offset, error.message);
    }
    file->fault = read->results->errors.count ? read : NULL;
    return file;
}

typedef struct pending_write {
    const pl_request *request;
    const pl_baseline_updates *updates;
} pending_write;

// The file is read again, as another process may have written it since the start.
static const char *print_updated(const void *context, pl_buf *text) {
    const pending_write *pending = context;
    const pl_request *request = pending->request;
    pl_baseline_file *file = pl_baseline_open(request->arena, request, request->write_baseline);
    if (file->fault)
        return file->fault->results->errors.items[0].message;
    PL_EACH (i, *pending->updates)
        pl_baseline_apply(&file->content, request->settings.registry, &pending->updates->items[i]);
    pl_baseline_print(&file->content, text);
    return NULL;
}

const char *pl_baseline_write(const pl_request *request, const pl_baseline_file *target,
                              const pl_baseline_updates *updates) {
    return pl_stored_update(request->arena, target->path, "baseline", print_updated,
                            &(pending_write){request, updates});
}
