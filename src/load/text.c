#include "load/text.h"

#include "input/scan.h"
#include "lint/linter.h"
#include "load/unmasked.h"
#include "parse/parse.h"
#include "trace/trace.h"

// A log can still be wrapped in a way that only its plans come out of.
static bool has_unread_events(const pl_source *source, const pl_plan *first) {
    if (!source->segments.count)
        return false;
    pl_str line = pl_line_holding(source->file, source->file.ptr + pl_source_file_offset(source, first->offset));
    return pl_str_has(line, "physicalPlanDescription") && pl_holds_measurements(source->file);
}

bool pl_note_unread_events(const pl_source *source, const pl_document *document) {
    if (!document->plans.count || !has_unread_events(source, document->plans.items[0]))
        return false;
    pl_plan *last = PL_LAST(document->plans);
    pl_plan_add_damage(last, last->offset, 0,
                       "only the plans of these events were read, and not what the run measured; give planlint "
                       "the event log as Spark wrote it");
    return true;
}

pl_str pl_trace_under(pl_str text, const pl_document *document, size_t plan) {
    size_t next = plan + 1 < document->plans.count ? document->plans.items[plan + 1]->offset : text.len;
    return pl_find_trace(pl_str_drop(pl_str_take(text, next), document->plans.items[plan]->end));
}

static void lint_document(const pl_settings *settings, pl_str text, const pl_document *document, pl_results *results) {
    pl_calls calls = {results->arena};
    PL_EACH (i, document->plans) {
        pl_plan *plan = document->plans.items[i];
        plan->trace = pl_read_trace(&calls, plan->arena, pl_trace_under(text, document, i));
        pl_lint_plan(settings, plan, results);
    }
    PL_EACH (i, document->stray_ignores)
        pl_results_add_note(results, document->stray_ignores.items[i].offset,
                            "this comment silences nothing, as no plan follows it; move it above its plan");
}

void pl_take_document(const pl_load_options *options, pl_checked *checked, pl_source *source,
                      const pl_document *document) {
    checked->source = source;
    checked->document = document;
    PL_EACH (i, document->errors)
        PL_PUSH(checked->arena, checked->results->errors, document->errors.items[i]);
    if (!options->lints)
        return;
    lint_document(checked->settings, source->text, document, checked->results);
    pl_note_unmasked_fingerprints(checked->settings, source->text, source->unmasked, checked->results);
}

// Spark's own header at the very start shows that a file was saved for planlint, whatever follows.
bool pl_may_lack_plans(const pl_loading *self, pl_str start) {
    pl_str_eat(&start, "\xef\xbb\xbf");
    pl_str line = pl_str_trim(pl_first_line(pl_skip_any(start, " \n")));
    return self->options.is_optional && !(pl_str_starts(line, "== ") && pl_str_ends(line, "al Plan =="));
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
    if (!refusal && pl_takes_as_log(&log, pl_log_layout_of(source->file)))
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
    if (document->is_other_text && pl_may_lack_plans(self, source->file))
        return;
    // What a file lacks counts as damage to its last plan, which every command reports.
    if (self->damage && document->plans.count)
        pl_plan_add_damage(PL_LAST(document->plans), PL_LAST(document->plans)->end, 0, self->damage);
    pl_note_unread_events(source, document);
    pl_take_document(&self->options, checked, source, document);
}
