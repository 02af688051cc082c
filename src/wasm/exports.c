// What core.js calls. It makes a new instance for each input, so nothing here is freed.
#include "base/limits.h"
#include "html/html.h"
#include "lint/registry.h"
#include "load/load.h"
#include "rules/registry.h"

#define PL_EXPORT(name) __attribute__((export_name(#name)))

#define COMMAND "planlint --format html LOG > report.html"

// core.js reads it as two 32-bit words.
typedef struct pl_wasm_result {
    const char *page;      // what `planlint check --format html` writes, ending in a NUL
    uint32_t lacks_blocks; // its last plan is a formatted one, whose numbered blocks may yet be pasted
} pl_wasm_result;

PL_EXPORT(text_limit) size_t pl_wasm_text_limit(void);
PL_EXPORT(new_arena) pl_arena *pl_wasm_new_arena(void);
PL_EXPORT(allocate) void *pl_wasm_allocate(pl_arena *arena, size_t size);
// `table_sizes` holds values of --table-size, between commas.
PL_EXPORT(report)
pl_wasm_result *pl_wasm_report(pl_arena *arena, const char *name, const char *table_sizes, const char *bytes,
                               size_t size);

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

// Spark's four codecs, and the gzip and zip in which logs are handed out.
static bool is_compressed(pl_str bytes) {
    static const char *const MAGIC[] = {"\x28\xb5\x2f\xfd", "LZ4Block", "\x82SNAPPY",
                                        "ZV\x01",           "\x1f\x8b", "PK\x03\x04"};
    for (size_t i = 0; i < PL_COUNT(MAGIC); i++)
        if (pl_str_starts(bytes, MAGIC[i]))
            return true;
    return false;
}

// Returns NULL, or what is wrong.
static const char *read_table_sizes(pl_arena *arena, pl_table_sizes *sizes, pl_str list) {
    for (; list.len; list = pl_str_drop(list, pl_str_before(list, ",").len + 1)) {
        pl_str entry = pl_str_trim(pl_str_before(list, ","));
        if (entry.len && !pl_add_table_size(arena, sizes, entry))
            return pl_format(arena, "write a table's size as customers=2MiB, and not as '%.*s'", PL_STR_ARG(entry));
    }
    return NULL;
}

static const pl_checked *check(pl_arena *arena, const char *name, const char *table_sizes, pl_str bytes) {
    pl_settings *settings = PL_NEW(arena, pl_settings);
    *settings = pl_default_settings(&pl_all_rules);
    if (is_compressed(bytes))
        return pl_unreadable(
            arena, name, settings,
            "this file is compressed, as event logs are, and only the command line reads it: " COMMAND);
    const char *fault = read_table_sizes(arena, &settings->table_sizes, pl_str_of(table_sizes));
    pl_memory_reader memory = pl_read_memory(bytes);
    pl_load_options options = {
        settings,
        .log_refusal = "this is an event log, which only the command line reads: " COMMAND,
        .lints = true,
    };
    const pl_checked *checked = pl_load(arena, name, &memory.reader, &options);
    pl_results *results = checked->results;
    for (size_t i = 0; !fault && results->matched_tables && i < settings->table_sizes.count; i++)
        if (!results->matched_tables[i])
            fault = pl_format(arena, "%s has a size, but no scan reads it", settings->table_sizes.items[i].table);
    if (fault)
        pl_results_add_error(results, PL_NOWHERE, fault);
    return checked;
}

static bool lacks_blocks(const pl_document *document) {
    const pl_plan *last = document && document->plans.count ? PL_LAST(document->plans) : NULL;
    return last && last->mode == PL_MODE_FORMATTED && last->lacks & PL_LACKS_ARGUMENTS;
}

pl_wasm_result *pl_wasm_report(pl_arena *arena, const char *name, const char *table_sizes, const char *bytes,
                               size_t size) {
    const pl_checked *checked = check(arena, name, table_sizes, (pl_str){bytes, size});
    pl_style style = {&pl_all_rules};
    pl_totals totals = {0};
    pl_output output = pl_empty_output(arena);
    pl_buf *page = &output.channels[PL_MAIN];
    pl_totals_count(&totals, checked->results);
    pl_html_reporter.begin(&style, page);
    pl_html_reporter.render(&style, checked, &output);
    pl_html_reporter.end(&style, &totals, &output, page);
    pl_wasm_result *result = PL_NEW(arena, pl_wasm_result);
    *result = (pl_wasm_result){pl_buf_text(page), lacks_blocks(checked->document)};
    return result;
}
