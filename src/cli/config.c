#include "cli/config.h"

#include <sys/stat.h>

#include "base/hash.h"
#include "base/path.h"
#include "cli/per_file.h"
#include "cli/rc_file.h"
#include "cli/stored.h"
#include "lint/registry.h"

struct pl_configs {
    pl_arena *arena;
    const pl_request *request;
    pl_map rcs, real_folders, baselines; // by the hash of a path
    pl_rc *without_file;
    size_t rc_count;
};

pl_configs *pl_configs_new(pl_arena *arena, const pl_request *request) {
    pl_configs *self = PL_NEW(arena, pl_configs);
    *self = (pl_configs){arena, request};
    return self;
}

static const pl_baseline_file *baseline_at(pl_configs *self, const char *path) {
    void **slot = pl_map_slot(self->arena, &self->baselines, pl_hash_str(0, pl_str_of(path)));
    return *slot = *slot ? *slot : pl_baseline_open(self->arena, self->request, path);
}

// `path` is NULL for the command line alone.
static pl_rc *new_rc(pl_configs *self, const char *path) {
    const pl_request *request = self->request;
    pl_rc *rc = PL_NEW(self->arena, pl_rc);
    rc->number = self->rc_count++;
    pl_request *options = &rc->options;
    *options = pl_default_request(self->arena, request->settings.registry);
    if (path) {
        pl_checked *file =
            pl_stored_read(self->arena, &request->settings, path, pl_path_relative(self->arena, request->folder, path));
        rc->file = file;
        rc->folder = options->folder = pl_str_copy(self->arena, pl_path_parent(pl_str_of(path)));
        if (file->source)
            pl_rc_apply(file, options);
        if (options->baseline && options->baseline[0] != '/')
            options->baseline = pl_path_relative(self->arena, request->folder,
                                                 pl_path_absolute(self->arena, rc->folder, options->baseline));
    }
    // As in Ruff, --select starts afresh, and --ignore takes away from what the file chose.
    if (!pl_rules_are_empty(request->selected))
        options->selected = options->ignored = (pl_rule_set){0};
    options->folder = request->folder;
    PL_EACH (i, request->given)
        request->given.items[i].option->set(options, request->given.items[i].value);
    options->settings.enabled = pl_chosen_rules(options);
    if (options->settings.is_test_data)
        options->settings.enabled =
            pl_rules_except(options->settings.enabled, pl_rules_needing_real_data(options->settings.registry));
    // A tree is for seeing all that there is.
    if (options->baseline && pl_may_read(request, options->baseline) &&
        !(request->command && request->command->bit == PL_FOR_TREE))
        rc->baseline = baseline_at(self, options->baseline);
    return rc;
}

static pl_rc *without_file(pl_configs *self) {
    return self->without_file = self->without_file ? self->without_file : new_rc(self, NULL);
}

static pl_rc *nearest_rc(pl_configs *self, pl_str start) {
    pl_str folder = start;
    pl_rc *rc;
    while (!(rc = pl_map_get(&self->rcs, pl_hash_str(0, folder)))) {
        const char *path = pl_path_absolute(self->arena, pl_str_copy(self->arena, folder), ".planlintrc");
        struct stat status;
        bool is_there = lstat(path, &status) == 0 && pl_may_read(self->request, path);
        if (is_there || folder.len == 1) {
            rc = is_there ? new_rc(self, path) : without_file(self);
            break;
        }
        folder = pl_path_parent(folder);
    }
    for (pl_str passed = start;; passed = pl_path_parent(passed)) {
        *pl_map_slot(self->arena, &self->rcs, pl_hash_str(0, passed)) = rc;
        if (passed.len == folder.len)
            return rc;
    }
}

const char *pl_name_in_baseline(pl_configs *self, const pl_baseline_file *baseline, const char *path) {
    if (strcmp(path, "-") == 0)
        return path;
    // The links among its folders are followed, so that the name is the same from every working folder.
    pl_str absolute = pl_str_of(pl_path_absolute(self->arena, self->request->folder, path));
    pl_str folder = pl_path_parent(absolute);
    void **real = pl_map_slot(self->arena, &self->real_folders, pl_hash_str(0, folder));
    if (!*real)
        *real = (void *)pl_real_path(self->arena, "/", pl_str_copy(self->arena, folder));
    return pl_path_relative(self->arena, baseline->folder,
                            pl_path_absolute(self->arena, *real, pl_str_after_last(absolute, '/').ptr));
}

pl_config pl_config_for(pl_configs *self, const char *path) {
    const char *absolute = pl_path_absolute(self->arena, self->request->folder, path);
    bool needs_none = self->request->command && self->request->command->bit == PL_FOR_SUMMARY;
    const pl_rc *rc = self->request->is_isolated || needs_none ? without_file(self)
                                                               : nearest_rc(self, pl_path_parent(pl_str_of(absolute)));
    pl_config config = {rc->options.settings, rc->options.fail_on, rc->options.strict, .rc = rc};
    config.settings.enabled =
        pl_rules_except(config.settings.enabled, pl_ignored_for(self->arena, &rc->options, absolute));
    if (rc->file && rc->file->results->errors.count)
        config.fault = rc->file;
    else if (rc->baseline && rc->baseline->fault)
        config.fault = rc->baseline->fault;
    else if (rc->baseline)
        config.name_in_baseline = pl_name_in_baseline(self, rc->baseline, path);
    if (config.name_in_baseline)
        config.accepted = pl_baseline_for(&rc->baseline->content, self->arena, config.name_in_baseline);
    return config;
}
