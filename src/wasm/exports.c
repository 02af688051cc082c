// What core.js calls. It makes a new instance for each input, so nothing here is freed.
#include "base/limits.h"
#include "html/html.h"
#include "lint/registry.h"
#include "load/load.h"
#include "rules/registry.h"

#define PL_EXPORT(name) __attribute__((export_name(#name)))

PL_EXPORT(text_limit) size_t pl_wasm_text_limit(void);
PL_EXPORT(new_arena) pl_arena *pl_wasm_new_arena(void);
PL_EXPORT(allocate) void *pl_wasm_allocate(pl_arena *arena, size_t size);
// The page that `planlint check --format html` writes for a file of this name, ending in a NUL.
PL_EXPORT(report) const char *pl_wasm_report(pl_arena *arena, const char *name, const char *bytes, size_t size);

// It throws.
__attribute__((import_module("page"), import_name("out_of_memory"))) void pl_wasm_out_of_memory(void *context);

size_t pl_wasm_text_limit(void) {
    return PL_MAX_TEXT_BYTES;
}

pl_arena *pl_wasm_new_arena(void) {
    pl_arena first = {.on_exhausted = pl_wasm_out_of_memory};
    pl_arena *arena = PL_NEW(&first, pl_arena);
    *arena = first;
    return arena;
}

void *pl_wasm_allocate(pl_arena *arena, size_t size) {
    return pl_alloc(arena, size, 1);
}

const char *pl_wasm_report(pl_arena *arena, const char *name, const char *bytes, size_t size) {
    pl_settings settings = pl_default_settings(&pl_all_rules);
    pl_memory_reader memory = pl_read_memory((pl_str){bytes, size});
    pl_load_options options = {
        &settings,
        .log_refusal =
            "this is an event log, which only the command line reads: planlint --format html LOG > report.html",
        .lints = true,
    };
    const pl_checked *checked = pl_load(arena, name, &memory.reader, &options);

    pl_style style = {&pl_all_rules};
    pl_totals totals = {0};
    pl_output output = pl_empty_output(arena);
    pl_buf *page = &output.channels[PL_MAIN];
    pl_totals_count(&totals, checked->results);
    pl_html_reporter.begin(&style, page);
    pl_html_reporter.render(&style, checked, &output);
    pl_html_reporter.end(&style, &totals, &output, page);
    return pl_buf_text(page);
}
