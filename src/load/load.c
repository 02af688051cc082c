#include "base/limits.h"
#include "input/scan.h"
#include "lint/linter.h"
#include "load/loading.h"
#include "load/unmasked.h"
#include "parse/parse.h"
#include "trace/trace.h"

void pl_loading_fail(pl_loading *self, const char *error) {
    pl_results_add_error(self->checked->results, PL_NOWHERE, error);
}

void pl_loading_refuse(pl_loading *self, const char *reason) {
    if (!self->options.is_optional)
        pl_loading_fail(self, reason);
}

// Reading only the plans in a log would pass over all that it measured, and look like a clean result.
static bool takes_as_log(pl_loading *self, pl_log_layout layout) {
    if (layout && self->options.logs)
        self->options.logs->load_log(self, layout);
    else if (layout && self->options.log_refusal)
        pl_loading_fail(self, self->options.log_refusal);
    else
        return false;
    return true;
}

// A log can still be wrapped in a way that only its plans come out of.
static bool has_unread_events(const pl_source *source, const pl_plan *first) {
    if (!source->segments.count)
        return false;
    pl_str line = pl_line_holding(source->file, source->file.ptr + pl_source_file_offset(source, first->offset));
    return pl_str_has(line, "physicalPlanDescription") && pl_holds_measurements(source->file);
}

// What a file lacks counts as damage to its last plan, which every command reports.
static void note_damage(const pl_loading *self, const pl_source *source, const pl_document *document) {
    if (!document->plans.count)
        return;
    pl_plan *last = PL_LAST(document->plans);
    if (self->damage)
        pl_plan_add_damage(last, last->end, 0, self->damage);
    if (has_unread_events(source, document->plans.items[0]))
        pl_plan_add_damage(last, last->offset, 0,
                           "only the plans of these events were read, and not what the run measured; give planlint "
                           "the event log as Spark wrote it");
}

static void lint_document(const pl_settings *settings, pl_str text, const pl_document *document, pl_results *results) {
    pl_calls calls = {results->arena};
    PL_EACH (i, document->plans) {
        pl_plan *plan = document->plans.items[i];
        size_t next = i + 1 < document->plans.count ? document->plans.items[i + 1]->offset : text.len;
        pl_str below = pl_str_drop(pl_str_take(text, next), plan->end);
        plan->trace = pl_read_trace(&calls, plan->arena, pl_find_trace(below));
        pl_lint_plan(settings, plan, results);
    }
    PL_EACH (i, document->stray_ignores)
        pl_results_add_note(results, document->stray_ignores.items[i].offset,
                            "this comment silences nothing, as no plan follows it; move it above its plan");
}

// Spark's own header at the very start shows that a file was saved for planlint, whatever follows.
static bool starts_with_header(pl_str text) {
    pl_str line = pl_str_trim(pl_first_line(pl_skip_any(text, " \n")));
    return pl_str_starts(line, "== ") && pl_str_ends(line, "al Plan ==");
}

const char *pl_refuse_start(pl_loading *self, pl_str start) {
    pl_source source;
    if (pl_str_starts(start, "version https://git-lfs."))
        return "this is a Git LFS pointer, and not the file itself: run `git lfs pull`";
    return pl_source_decode(&source, self->checked->arena, pl_str_take(start, PL_SNIFFED_BYTES));
}

void pl_load_text(pl_loading *self, pl_str text) {
    pl_checked *checked = self->checked;
    pl_source *source = PL_NEW(checked->arena, pl_source);
    const char *refusal = pl_source_open(source, checked->arena, text);
    // A log shows only now if it is in UTF-16, or if its head was cut inside a long line.
    pl_memory_reader memory = pl_read_memory(source->file);
    pl_loading log = {checked, self->options, &memory.reader, {checked->arena}};
    if (!refusal && takes_as_log(&log, pl_log_layout_of(source->file)))
        return;
    if (refusal || self->options.plan_refusal) {
        pl_loading_refuse(self, self->options.plan_refusal ? self->options.plan_refusal : refusal);
        return;
    }
    const pl_document *document = pl_parse(checked->arena, source->text);
    if (document->is_other_text && (refusal = pl_refuse_start(self, text))) {
        pl_loading_refuse(self, refusal);
        return;
    }
    if (document->is_other_text && self->options.is_optional && !starts_with_header(source->file))
        return;
    checked->source = source;
    checked->document = document;
    PL_EACH (i, document->errors)
        PL_PUSH(checked->arena, checked->results->errors, document->errors.items[i]);
    note_damage(self, source, document);
    if (!self->options.lints)
        return;
    lint_document(checked->settings, source->text, document, checked->results);
    pl_note_unmasked_fingerprints(checked->settings, source->text, source->unmasked, checked->results);
}

static void load_plain(pl_loading *self) {
    pl_reader *reader = self->reader;
    if (self->head.len >= PL_PIECE_BYTES) {
        // The start shows a binary file, which saves reading the data files in a folder.
        const char *refusal = pl_refuse_start(self, pl_buf_str(&self->head)), *error = NULL;
        if (!refusal && reader->size <= PL_MAX_TEXT_BYTES)
            error = reader->read(reader, &self->head, (size_t)PL_MAX_TEXT_BYTES + 1);
        bool is_too_large = reader->size > PL_MAX_TEXT_BYTES || self->head.len > PL_MAX_TEXT_BYTES;
        if (refusal || (is_too_large && self->options.plan_refusal))
            pl_loading_refuse(self, self->options.plan_refusal ? self->options.plan_refusal : refusal);
        else if (error || is_too_large)
            pl_loading_fail(self, error ? error : PL_TEXT_TOO_LARGE);
        if (refusal || error || is_too_large)
            return;
    }
    pl_load_text(self, pl_buf_str(&self->head));
}

pl_checked *pl_new_checked(pl_arena *arena, const char *path, const pl_settings *settings) {
    pl_checked *checked = PL_NEW(arena, pl_checked);
    *checked = (pl_checked){arena, path, .settings = settings, .results = PL_NEW(arena, pl_results)};
    checked->results->arena = arena;
    return checked;
}

pl_checked *pl_load(pl_arena *arena, const char *path, pl_reader *reader, const pl_load_options *options) {
    pl_checked *checked = pl_new_checked(arena, path, options->settings);
    pl_loading self = {checked, *options, reader, {arena}};
    if (options->is_optional && (pl_is_named_as_log(path) || (pl_is_named_as_plan(path) && !options->plan_refusal)))
        self.options.is_optional = false;
    const char *error = reader->read(reader, &self.head, PL_PIECE_BYTES);
    if (error)
        pl_loading_fail(&self, error);
    else if (!(options->logs && options->logs->load_packed(&self)) &&
             !takes_as_log(&self, pl_log_layout_of(pl_buf_str(&self.head))))
        load_plain(&self);
    if (options->lints && !options->leaves_lines)
        pl_settle_lines(options->settings->registry, options->lines, &checked->results, 1);
    pl_sort_findings(&checked->results->findings);
    return checked;
}

pl_checked *pl_unreadable(pl_arena *arena, const char *path, const pl_settings *settings, const char *error) {
    pl_checked *checked = pl_new_checked(arena, pl_str_copy(arena, pl_str_of(path)), settings);
    pl_results_add_error(checked->results, PL_NOWHERE, error);
    return checked;
}
