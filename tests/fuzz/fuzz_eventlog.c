// The codecs, the readers of events, the rules for event logs and the reports on them.
#include <stdlib.h>

#include "eventlog/measure.h"
#include "lint/registry.h"
#include "lint/run_linter.h"
#include "parse/parse.h"
#include "render/reporter.h"
#include "report/formats.h"
#include "rules/registry.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void lint_query(void *linter, const pl_app *app, const pl_logged_query *logged) {
    pl_document *document = pl_parse(logged->arena, logged->plan_text);
    if (document->plans.count)
        pl_measure_plan(document->plans.items[0], logged);
    pl_lint_query(linter, logged->arena, app, logged->query, document);
}

static void render_all(const pl_checked *checked) {
    const pl_reporter *reporters[] = {&pl_full_reporter, &pl_json_reporter, &pl_summary_text_reporter,
                                      &pl_summary_json_reporter};
    for (size_t i = 0; i < PL_COUNT(reporters); i++) {
        pl_output output = {0};
        for (size_t channel = 0; channel < PL_CHANNEL_COUNT; channel++)
            output.channels[channel].arena = checked->arena;
        reporters[i]->render(&(pl_style){&pl_all_rules}, checked, &output);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pl_arena arena = {0};
    pl_settings settings = pl_default_settings(&pl_all_rules);
    pl_results results = {&arena};
    pl_run_linter linter = {&settings, &results};
    pl_str bytes = {(const char *)data, size};
    pl_eventlog_recognizes(bytes);
    pl_eventlog *log = pl_eventlog_open(&arena, lint_query, &linter);
    // Each piece has its own allocation, so that reading past one is seen.
    for (size_t piece_size = 1 + size % 4099; bytes.len; bytes = pl_str_drop(bytes, piece_size)) {
        size_t length = pl_str_take(bytes, piece_size).len;
        pl_eventlog_feed(log, (pl_str){memcpy(pl_alloc_bytes(&arena, length), bytes.ptr, length), length});
    }
    pl_eventlog_result read = pl_eventlog_close(log);
    if (!read.app && !read.error)
        abort();
    if (read.app) {
        pl_lint_run(&linter, read.app);
        PL_EACH (i, results.findings)
            if (!results.findings.items[i]->message || !results.findings.items[i]->fix.text)
                abort();
        render_all(&(pl_checked){&arena, "log", .settings = &settings, .results = &results, .app = read.app});
    }
    pl_arena_free(&arena);
    return 0;
}
