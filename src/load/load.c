#include "load/load.h"

#include "base/limits.h"
#include "lint/linter.h"
#include "parse/parse.h"

enum {
    HEAD_BYTES = 256 << 10, // most plans fit, so they take one read
    SNIFFED_BYTES = 4096
};

// Reading only the plans in a log would pass over all that it measured, and look like a clean result.
static bool is_log(const pl_load_options *options, const pl_reader *reader, pl_str head) {
    if (options->logs)
        return reader->next_part || options->logs->recognizes(head);
    head = pl_str_trim(pl_str_take(head, SNIFFED_BYTES));
    return options->log_refusal && pl_str_starts(head, "{") && pl_str_has(head, "\"SparkListener");
}

// Returns NULL, or why the rest cannot be had.
static const char *read_rest(pl_reader *reader, pl_buf *bytes) {
    const char *error = NULL;
    if (reader->size <= PL_MAX_TEXT_BYTES)
        error = reader->read(reader, bytes, (size_t)PL_MAX_TEXT_BYTES + 1);
    bool is_too_large = reader->size > PL_MAX_TEXT_BYTES || bytes->len > PL_MAX_TEXT_BYTES;
    return !error && is_too_large ? "the text is larger than the limit of 256 MiB" : error;
}

static void lint_document(pl_checked *checked) {
    const pl_document *document = checked->document;
    PL_EACH (i, document->plans)
        pl_lint_plan(checked->settings, document->plans.items[i], checked->results);
    PL_EACH (i, document->stray_ignores)
        pl_results_add_note(checked->results, document->stray_ignores.items[i].offset,
                            "this comment silences nothing, as no plan follows it; move it above its plan");
}

// Returns NULL, or why the input holds no plan.
static const char *load_plans(pl_checked *checked, const pl_load_options *options, pl_reader *reader, pl_buf *bytes) {
    pl_arena *arena = checked->arena;
    pl_source *source = PL_NEW(arena, pl_source);
    if (bytes->len >= HEAD_BYTES) {
        // The start shows a binary file, which saves reading the data files in a folder.
        const char *refusal = pl_source_open(source, arena, pl_str_take(pl_buf_str(bytes), SNIFFED_BYTES));
        const char *error = refusal ? NULL : read_rest(reader, bytes);
        if (error)
            pl_results_add_error(checked->results, PL_NOWHERE, error);
        if (refusal || error)
            return refusal;
    }
    const char *refusal = pl_source_open(source, arena, pl_buf_str(bytes));
    if (refusal)
        return refusal;
    const pl_document *document = pl_parse(arena, source->text);
    if (options->is_optional && document->is_other_text)
        return NULL;
    checked->source = source;
    checked->document = document;
    PL_EACH (i, document->errors)
        PL_PUSH(arena, checked->results->errors, document->errors.items[i]);
    if (options->lints)
        lint_document(checked);
    return NULL;
}

pl_checked *pl_load(pl_arena *arena, const char *path, pl_reader *reader, const pl_load_options *options) {
    pl_checked *checked = PL_NEW(arena, pl_checked);
    *checked = (pl_checked){arena, path, .settings = options->settings, .results = PL_NEW(arena, pl_results)};
    checked->results->arena = arena;
    pl_buf head = {.arena = arena};
    const char *error = reader->read(reader, &head, HEAD_BYTES), *refusal = NULL;
    if (!error && is_log(options, reader, pl_buf_str(&head))) {
        if (!(error = options->log_refusal))
            options->logs->load(checked, options, reader, &head);
    } else if (!error) {
        refusal = options->plan_refusal ? options->plan_refusal : load_plans(checked, options, reader, &head);
    }
    if (error || (refusal && !options->is_optional))
        pl_results_add_error(checked->results, PL_NOWHERE, error ? error : refusal);
    pl_sort_findings(&checked->results->findings);
    return checked;
}
