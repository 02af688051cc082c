#include "cli/load_log.h"

#include <sys/stat.h>

#include "cli/progress.h"
#include "eventlog/measure.h"
#include "lint/run_linter.h"
#include "parse/parse.h"

enum {
    PIECE_BYTES = 256 << 10
};

pl_log_parts pl_find_rolled_log(pl_arena *arena, const char *const *paths, size_t count) {
    pl_log_parts parts = pl_eventlog_parts(arena, paths, count);
    if (!parts.names.count)
        return parts;
    pl_buf head = {.arena = arena};
    pl_file first = pl_file_open(arena, parts.names.items[0]);
    bool is_other = pl_file_read(&first, &head, 1024) && !pl_eventlog_recognizes(pl_buf_str(&head));
    pl_file_close(&first);
    return is_other ? (pl_log_parts){0} : parts;
}

typedef struct reading {
    pl_checked *checked;
    pl_run_linter linter;
    pl_document *plans; // all of them, for a report that draws them; else NULL
    pl_eventlog *log;
    pl_progress progress;
} reading;

static void lint_query(void *context, const pl_app *app, const pl_logged_query *logged) {
    reading *self = context;
    pl_arena *arena = self->plans ? self->checked->arena : logged->arena;
    pl_str text =
        self->plans ? (pl_str){pl_str_copy(arena, logged->plan_text), logged->plan_text.len} : logged->plan_text;
    pl_document *document = pl_parse(arena, text);
    if (document->plans.count)
        pl_measure_plan(document->plans.items[0], logged);
    if (document->plans.count && self->plans)
        PL_PUSH(arena, self->plans->plans, document->plans.items[0]);
    pl_lint_query(&self->linter, logged->arena, app, logged->query, document);
}

// Says whether to go on with the next file.
static bool read_file(reading *self, pl_file *file, pl_buf *piece) {
    bool wants_more = true;
    do {
        pl_progress_add(&self->progress, piece->len);
        wants_more = pl_eventlog_feed(self->log, pl_buf_str(piece));
        piece->len = 0;
    } while (wants_more && pl_file_read(file, piece, PIECE_BYTES) && piece->len);
    return pl_eventlog_end_file(self->log) && !file->error;
}

static void read_parts(reading *self, const pl_log_parts *parts) {
    pl_arena *arena = self->checked->arena;
    pl_buf piece = {.arena = arena};
    struct stat status;
    PL_EACH (i, parts->names)
        self->progress.total += stat(parts->names.items[i], &status) == 0 ? status.st_size : 0;
    bool goes_on = true;
    for (size_t i = 0; goes_on && i < parts->names.count; i++) {
        pl_file file = pl_file_open(arena, parts->names.items[i]);
        goes_on = read_file(self, &file, &piece);
        pl_file_close(&file);
        if (file.error)
            pl_results_add_error(self->checked->results, PL_NOWHERE,
                                 pl_format(arena, "%s: %s", parts->names.items[i], file.error));
    }
}

static void report_gaps(pl_results *results, const pl_input *input, const pl_eventlog_result *read) {
    // A folder can hold archives and compressed data, which are as foreign as any other file without a plan.
    if (read->error && !(read->foreign && input->folder && !input->parts.names.count))
        pl_results_add_error(results, PL_NOWHERE,
                             read->error_line ? pl_format(results->arena, "line %zu: %s", read->error_line, read->error)
                                              : read->error);
    const char *gaps[] = {input->parts.missing, read->error ? NULL : read->missing};
    for (size_t i = 0; i < PL_COUNT(gaps); i++)
        if (gaps[i])
            pl_results_add_unchecked(results, NULL, PL_NOWHERE, gaps[i], true);
}

void pl_load_log(pl_checked *checked, const pl_request *request, const pl_input *input, pl_file *file, pl_buf *head) {
    int command = request->command->bit;
    if (!(command & (PL_FOR_CHECK | PL_FOR_TREE | PL_FOR_SUMMARY))) {
        pl_results_add_error(checked->results, PL_NOWHERE,
                             "an event log or a compressed file, where plan text is needed");
        return;
    }
    bool lints = command != PL_FOR_SUMMARY;
    bool draws_plans = command == PL_FOR_TREE || strcmp(request->reporter->name, "html") == 0;
    reading self = {checked,
                    {checked->settings, checked->results, draws_plans},
                    .plans = draws_plans ? PL_NEW(checked->arena, pl_document) : NULL,
                    .progress = pl_progress_start(checked->path, file && file->size > 0 ? file->size : 0)};
    self.log = pl_eventlog_open(checked->arena, lints ? lint_query : NULL, &self);
    if (file)
        read_file(&self, file, head);
    else
        read_parts(&self, &input->parts);
    pl_eventlog_result read = pl_eventlog_close(self.log);
    pl_progress_end(&self.progress);
    if (read.app) {
        checked->app = read.app;
        checked->document = self.plans;
        checked->results->logs = 1;
        checked->results->stages = read.app->stages.count;
        if (lints)
            pl_lint_run(&self.linter, read.app);
    }
    report_gaps(checked->results, input, &read);
}
