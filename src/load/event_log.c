// Lints an event log while it is read, so that no more than the running queries' plans are ever held.
#include "eventlog/measure.h"
#include "lint/linter.h"
#include "load/load.h"
#include "parse/parse.h"

enum {
    PIECE_BYTES = 256 << 10
};

typedef struct loading {
    pl_linter linter;
    pl_document *plans; // all of them, when they are kept; else NULL
} loading;

static void lint_query(void *context, const pl_logged_query *logged) {
    loading *self = context;
    pl_arena *arena = self->plans ? self->linter.results->arena : logged->arena;
    pl_str text = logged->plan_text;
    text.ptr = self->plans ? pl_str_copy(arena, text) : text.ptr;
    pl_document *document = pl_parse(arena, text);
    pl_plan *plan = document->plans.count ? document->plans.items[0] : NULL;
    if (plan)
        pl_measure_plan(plan, logged);
    if (plan && self->plans)
        PL_PUSH(arena, self->plans->plans, plan);
    pl_lint_query(&self->linter, logged->arena, logged->query, plan,
                  document->errors.count ? document->errors.items[0].message : NULL);
}

// `piece` holds the first bytes. Returns NULL, or why the reader could not go on.
static const char *feed(pl_eventlog *log, pl_reader *reader, pl_buf *piece) {
    const char *error = NULL;
    do {
        bool wants_more;
        do {
            wants_more = pl_eventlog_feed(log, pl_buf_str(piece));
            piece->len = 0;
        } while (wants_more && !(error = reader->read(reader, piece, PIECE_BYTES)) && piece->len);
    } while (pl_eventlog_end_file(log) && !error && reader->next_part && reader->next_part(reader));
    return error;
}

static void report_gaps(pl_results *results, const pl_load_options *options, const pl_reader *reader,
                        const pl_eventlog_result *read) {
    // A folder can hold archives and compressed data, which are as foreign as any other file without a plan.
    if (read->error && !(read->foreign && options->is_optional && !reader->next_part))
        pl_results_add_error(results, PL_NOWHERE,
                             read->error_line ? pl_format(results->arena, "line %zu: %s", read->error_line, read->error)
                                              : read->error);
    const char *gaps[] = {reader->missing, read->error ? NULL : read->missing};
    for (size_t i = 0; i < PL_COUNT(gaps); i++)
        if (gaps[i])
            pl_results_add_unchecked(results, NULL, PL_NOWHERE, gaps[i], true);
}

static void load(pl_checked *checked, const pl_load_options *options, pl_reader *reader, pl_buf *head) {
    pl_results *results = checked->results;
    pl_app *app = pl_app_new(checked->arena);
    loading self = {{options->settings, results, app, options->keeps_plans},
                    options->keeps_plans ? PL_NEW(checked->arena, pl_document) : NULL};
    pl_eventlog *log = pl_eventlog_open(checked->arena, app, options->lints ? lint_query : NULL, &self);
    const char *error = feed(log, reader, head);
    pl_eventlog_result read = pl_eventlog_close(log);
    if (error)
        pl_results_add_error(results, PL_NOWHERE, error);
    if (read.app) {
        checked->app = app;
        checked->document = self.plans;
        results->logs = 1;
        results->stages = app->stages.count;
        if (options->lints)
            pl_lint_finish(&self.linter);
    }
    report_gaps(results, options, reader, &read);
}

const pl_log_loader pl_event_logs = {pl_eventlog_recognizes, load};
