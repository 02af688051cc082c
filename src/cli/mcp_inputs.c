#include "cli/mcp_inputs.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/open.h"
#include "cli/policy.h"
#include "cli/progress.h"
#include "cli/source_files.h"
#include "cli/stored.h"

enum {
    SEARCH_SECONDS = 20 // through all the folders; clients give up on a call after a minute
};

// One call's loading.
typedef struct job {
    pl_mcp_inputs *source;
    pl_request request; // in the call's arena
    const pl_load_options *options;
    pl_inputs inputs;
    pl_str text;        // of the one input, if that is no file
    const char *member; // the only path to take from an archive, or NULL
    const bool *has_enough;
    bool is_search;
    pl_policy *policy;
    size_t index, delivered;
} job;

const char *pl_mcp_inputs_open(pl_mcp_inputs *self, const pl_request *request) {
    pl_arena *arena = request->arena;
    *self = (pl_mcp_inputs){*request};
    self->request.is_confined = true;
    PL_EACH (i, request->operands) {
        const char *folder = request->operands.items[i];
        struct stat status;
        if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode))
            return pl_format(arena, "%s is no folder; a History Server goes after --server",
                             pl_named_input(arena, folder).path);
        PL_PUSH(arena, self->request.roots, pl_real_path(arena, request->folder, folder));
    }
    // Desktop clients start their servers in the root, which nobody means to open to an agent.
    if (!request->operands.count && strcmp(request->folder, "/") != 0)
        PL_PUSH(arena, self->request.roots, request->folder);
    if (!request->server)
        return NULL;
    if (!pl_is_address(request->server))
        return "--server: expected an address such as http://history:18080";
    self->server = pl_parse_address(arena, request->server);
    self->server.app = NULL;
    self->server.is_confined = true;
    return self->server.error ? pl_format(arena, "--server: %s", self->server.error) : NULL;
}

static void hand_over(job *self, pl_checked *checked) {
    self->delivered++;
    self->options->on_member(self->options->context, checked);
}

static void fail(job *self, const char *path, const char *error) {
    hand_over(self, pl_unreadable(self->request.arena, path, &self->source->request.settings, error));
}

static void deliver(void *context, pl_checked *checked) {
    job *self = context;
    bool has_errors = checked->results->errors.count;
    if (!checked->source && !checked->app && !checked->listing && !has_errors)
        return;
    if (self->member && strcmp(checked->path, self->member) != 0 &&
        !(has_errors && pl_path_is_within(pl_str_of(self->member), pl_str_of(checked->path))))
        return;
    // `compare`, which keeps its logs, is for seeing all that there is.
    if (self->options->lints && !self->options->keeps_members)
        pl_policy_apply(self->policy, self->index, checked, &(pl_verdict){checked->arena});
    hand_over(self, checked);
}

static void load_input(job *self, const pl_input *input, const pl_config *config) {
    pl_arena *arena = self->request.arena, *scratch = &self->source->scratch;
    pl_arena_reset(scratch);
    scratch->on_exhausted = arena->on_exhausted;
    scratch->context = arena->context;
    arena = self->options->keeps_members ? arena : scratch;
    pl_source_files files = pl_source_files_for(&self->request);
    pl_load_options options = *self->options;
    options.settings = options.settings ? options.settings : &config->settings;
    options.logs = &pl_event_logs;
    options.lines = &files.reader;
    options.on_member = deliver;
    options.context = self;
    pl_memory_reader text = pl_read_memory(self->text);
    deliver(self, self->text.len ? pl_load(arena, input->path, &text.reader, &options)
                                 : pl_load_input(arena, &self->request, input, options));
}

static void load_inputs(job *self) {
    double deadline = pl_seconds() + SEARCH_SECONDS;
    self->policy = PL_NEW(self->request.arena, pl_policy);
    pl_policy_begin(self->policy, &self->request, &self->inputs);
    for (self->index = 0; self->index < self->inputs.count; self->index++) {
        const pl_input *input = &self->inputs.items[self->index];
        const pl_config *config = &self->policy->configs[self->index];
        if (input->ends_folder || (self->has_enough && *self->has_enough))
            continue;
        if (config->fault && self->options->lints) {
            hand_over(self, (pl_checked *)config->fault);
            return;
        }
        if (self->is_search && pl_seconds() > deadline) {
            fail(self, NULL,
                 pl_format(self->request.arena,
                           "after %d s, the oldest %s in the folders were left unread; name one by its path",
                           SEARCH_SECONDS,
                           pl_format_plural(self->request.arena, (double)(self->inputs.count - self->index), "file")));
            return;
        }
        load_input(self, input, config);
    }
}

// From the working folder if it lies there, so that answers are short. It cannot be taken for standard input.
static const char *shown_path(const pl_request *request, const char *path) {
    const char *relative = pl_path_relative(request->arena, request->folder, path);
    return pl_path_is_within(pl_str_of(path), pl_str_of(request->folder)) && strcmp(relative, "-") != 0 ? relative
                                                                                                        : path;
}

typedef struct dated_input {
    pl_input input;
    time_t changed;
} dated_input;

static int latest_first(const void *a, const void *b) {
    const dated_input *first = a, *second = b;
    return first->changed != second->changed ? (first->changed < second->changed ? 1 : -1)
                                             : strcmp(first->input.path, second->input.path);
}

// Adds what the folders hold, the latest first.
static void add_folders(job *self) {
    pl_arena *arena = self->request.arena;
    pl_inputs found = {0};
    PL_EACH (i, self->request.roots)
        pl_walk(arena, shown_path(&self->request, self->request.roots.items[i]), &found);
    PL_VEC(dated_input) files = {0};
    PL_EACH (i, found) {
        pl_input input = found.items[i];
        struct stat status;
        if (strncmp(input.path, "./", strlen("./")) == 0 && strcmp(input.path, "./-") != 0)
            input.path += strlen("./");
        if (!input.ends_folder && pl_may_read(&self->request, input.path) && stat(input.path, &status) == 0)
            PL_PUSH(arena, files, (dated_input){input, status.st_mtime});
    }
    if (files.count)
        qsort(files.items, files.count, sizeof(dated_input), latest_first);
    // One folder may lie in another.
    PL_EACH (i, files)
        if (!i || latest_first(&files.items[i - 1], &files.items[i]) != 0)
            PL_PUSH(arena, self->inputs, files.items[i].input);
    self->is_search = true;
}

// A pipe or a device could keep the server waiting for ever. A path may go on into an archive.
static bool add_path_from(job *self, const char *folder, const char *name) {
    pl_arena *arena = self->request.arena;
    const char *whole = pl_path_absolute(arena, folder, name), *path = whole;
    struct stat status;
    while (stat(path, &status) != 0 && strlen(path) > 1)
        path = pl_str_copy(arena, pl_path_parent(pl_str_of(path)));
    if (!pl_may_read(&self->request, path) || !(S_ISREG(status.st_mode) || (S_ISDIR(status.st_mode) && path == whole)))
        return false;
    self->member = path == whole ? NULL : shown_path(&self->request, whole);
    pl_walk(arena, shown_path(&self->request, path), &self->inputs);
    return true;
}

static bool add_path(job *self, const char *name) {
    bool is_found = add_path_from(self, self->request.folder, name);
    for (size_t i = 0; !is_found && i < self->request.roots.count; i++)
        is_found = add_path_from(self, self->request.roots.items[i], name);
    return is_found;
}

// The request goes to the server's own address whatever the agent wrote, which supplies only the id.
static bool add_application(job *self, const char *id) {
    pl_address *address = PL_NEW(self->request.arena, pl_address);
    if (!self->source->server.origin || !pl_address_on(self->request.arena, &self->source->server, id, address))
        return false;
    PL_PUSH(self->request.arena, self->inputs, (pl_input){address->name, .address = address});
    return true;
}

static bool add_address(job *self, const char *text) {
    const pl_address *server = &self->source->server;
    pl_address given = pl_parse_address(self->request.arena, text);
    return server->origin && given.app && pl_same_origin(server, &given) &&
           strcmp(server->server + strlen(server->origin), given.server + strlen(given.origin)) == 0 &&
           add_application(self, pl_names_attempt(&given)
                                     ? pl_format(self->request.arena, "%s/%s", given.app, given.attempt)
                                     : given.app);
}

typedef struct id_search {
    pl_arena *arena;
    const char *id, *path;
    int64_t start;
} id_search;

static void match_id(void *context, pl_checked *checked) {
    id_search *self = context;
    if (checked->app && strcmp(checked->app->id, self->id) == 0 && checked->app->start >= self->start) {
        self->path = pl_str_copy(self->arena, pl_str_of(checked->path));
        self->start = checked->app->start;
    }
}

// Adds the last attempt in the folders. Spark names a log after the id, so the others need not be read `by_name`.
static bool add_log_with_id(job *self, const char *id, bool by_name) {
    id_search search = {self->request.arena, id};
    job finder = {self->source, self->request,
                  &(pl_load_options){.plan_refusal = "not a log", .on_member = match_id, .context = &search}};
    add_folders(&finder);
    size_t kept = 0;
    PL_EACH (i, finder.inputs)
        if (!by_name || strstr(finder.inputs.items[i].path, id))
            finder.inputs.items[kept++] = finder.inputs.items[i];
    finder.inputs.count = kept;
    load_inputs(&finder);
    return search.path && add_path(self, search.path);
}

// Returns NULL, or why there is no such input.
static const char *add_named(job *self, const char *name) {
    if (pl_is_address(name))
        return add_address(self, name) ? NULL
                                       : "this is no application on the server that `planlint mcp --server` names";
    if (strlen(name) >= PATH_MAX)
        return "this is too long for a path or an id; the tool check takes a plan as text";
    bool may_be_id = !strchr(name, '/');
    if (add_path(self, name) || (may_be_id && add_log_with_id(self, name, true)) || add_application(self, name) ||
        (may_be_id && add_log_with_id(self, name, false)))
        return NULL;
    return "no such file or application in the folders that planlint may read; see list_applications";
}

void pl_mcp_inputs_load(void *inputs, pl_arena *arena, pl_mcp_subject subject, const pl_load_options *options) {
    pl_mcp_inputs *source = inputs;
    job self = {source, source->request, options, .text = subject.text, .has_enough = subject.has_enough};
    self.request.arena = arena;
    const char *error = NULL;
    if (subject.text.len) {
        PL_PUSH(arena, self.inputs, (pl_input){"text"});
    } else if (subject.input) {
        error = add_named(&self, subject.input);
    } else {
        if (source->server.origin)
            PL_PUSH(arena, self.inputs, (pl_input){source->server.name, .address = &source->server});
        add_folders(&self);
    }
    load_inputs(&self);
    if (subject.input && !self.delivered)
        fail(&self, pl_shorten(arena, pl_str_of(pl_named_input(arena, subject.input).path), NAME_MAX),
             error                   ? error
             : options->plan_refusal ? "no event log found here"
                                     : "no physical plan or event log found here");
}
