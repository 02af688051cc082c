// Lints an event log while it is read, so that no more than the running queries' plans are ever held.
#include "eventlog/measure.h"
#include "lint/linter.h"
#include "load/loading.h"
#include "load/telling_plans.h"
#include "load/unmasked.h"
#include "parse/parse.h"

typedef struct loading {
    pl_linter linter;
    pl_document *plans; // all of them, when they are kept; else NULL
    const pl_load_options *options;
    pl_telling_plans telling;
} loading;

static void lint_query(void *context, const pl_logged_query *logged) {
    loading *self = context;
    pl_arena *arena = self->plans ? self->linter.results->arena : logged->arena;
    pl_str text = logged->plan_text;
    text.ptr = self->plans ? pl_str_copy(arena, text) : text.ptr;
    pl_document *document = pl_parse(arena, text);
    pl_plan *plan = document->plans.count ? document->plans.items[0] : NULL;
    if (plan && !self->linter.settings->is_test_data)
        pl_measure_plan(plan, logged);
    if (plan)
        plan->trace = logged->query->trace;
    if (plan && self->plans)
        PL_PUSH(arena, self->plans->plans, plan);
    pl_lint_query(&self->linter, logged->arena, logged->query, plan,
                  document->errors.count ? document->errors.items[0].message : NULL);
    if (plan && self->options->keeps_plans == PL_KEEPS_TELLING_PLANS)
        pl_save_plan(&self->telling, plan, text);
    if (plan && self->options->on_plan)
        self->options->on_plan(self->options->plan_context, plan, text);
    pl_note_unmasked_fingerprints(self->linter.settings, text, logged->unmasked_text, self->linter.results);
}

// `piece` holds the first bytes. Returns NULL, or why the reader could not go on.
static const char *feed(pl_eventlog *log, pl_reader *reader, pl_buf *piece) {
    const char *error = NULL;
    do {
        bool wants_more;
        do {
            wants_more = pl_eventlog_feed(log, pl_buf_str(piece));
            piece->len = 0;
        } while (wants_more && !(error = reader->read(reader, piece, PL_PIECE_BYTES)) && piece->len);
    } while (pl_eventlog_end_file(log) && !error && reader->next_part && reader->next_part(reader));
    return error;
}

static void report_gaps(pl_results *results, const pl_reader *reader, const pl_eventlog_result *read) {
    if (read->error)
        pl_results_add_error(results, PL_NOWHERE,
                             read->error_line ? pl_format(results->arena, "line %zu: %s", read->error_line, read->error)
                                              : read->error);
    const char *gaps[] = {reader->parts ? reader->parts->missing : NULL, read->error ? NULL : read->missing};
    for (size_t i = 0; i < PL_COUNT(gaps); i++)
        if (gaps[i])
            pl_results_add_unchecked(results, NULL, PL_NOWHERE, pl_str_copy(results->arena, pl_str_of(gaps[i])), true);
}

void pl_load_log(pl_loading *input, pl_log_layout layout) {
    const pl_load_options *options = &input->options;
    if (options->log_refusal) {
        pl_loading_fail(input, options->log_refusal);
        return;
    }
    pl_checked *checked = input->checked;
    pl_reader *reader = input->reader;
    pl_results *results = checked->results;
    pl_app *app = pl_app_new(checked->arena);
    bool keeps_all = options->keeps_plans == PL_KEEPS_ALL_PLANS;
    loading self = {pl_start_linter(options->settings, results, app, keeps_all),
                    keeps_all ? PL_NEW(checked->arena, pl_document) : NULL,
                    options,
                    {&self.linter}};
    pl_eventlog *log = pl_eventlog_open(checked->arena, app, options->lints ? lint_query : NULL, &self);
    if (options->lints && options->settings->is_test_data)
        pl_eventlog_keep_first_plans(log);
    if (layout == PL_LOG_SPREAD)
        pl_eventlog_expect_spread_events(log);
    if (pl_is_closed_part(reader->parts ? PL_LAST(reader->parts->names) : checked->path))
        pl_eventlog_expect_later_part(log);
    const char *error = feed(log, reader, &input->head);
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
        if (options->keeps_plans == PL_KEEPS_TELLING_PLANS)
            checked->document = pl_restore_plans(&self.telling);
    }
    report_gaps(results, reader, &read);
}
