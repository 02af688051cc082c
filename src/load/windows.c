// A window is unwrapped, masked and parsed as a whole text is. Only the plans before its cut are linted, and the next
// window starts at that cut, so no plan and no secret is ever seen in part.
#include "load/windows.h"

#include "base/limits.h"
#include "input/scan.h"
#include "load/cut.h"
#include "load/text.h"

enum {
    WINDOW_BYTES = 1 << 20,
    // Linting a tiny plan takes a hundred times its size, so a text of those gets smaller windows.
    MAX_PLANS = 2000,
    SMALL_WINDOW_BYTES = WINDOW_BYTES / 4,
    PAST_LIMIT = PL_MAX_TEXT_BYTES + 1,
};

typedef struct window {
    pl_source *source;
    pl_document *document;
    pl_outline outline;
    size_t end; // in the source's text, of what belongs to this window
} window;

pl_windows pl_windows_open(pl_loading *loading, pl_str start, int64_t size, pl_buf *bytes) {
    const pl_arena *arena = loading->checked->arena;
    bool is_whole = !loading->options.on_part || pl_is_one_document(start);
    return (pl_windows){
        is_whole ? PAST_LIMIT : SMALL_WINDOW_BYTES,
        is_whole && size > PL_MAX_TEXT_BYTES,
        loading,
        bytes,
        {.on_exhausted = arena->on_exhausted, .context = arena->context},
        .is_whole = is_whole,
        .may_lack_plans = pl_may_lack_plans(loading, start),
    };
}

// False if the first window shows that the input is no plan text after all. It is then read whole, like any other.
static bool read_window(const pl_windows *self, pl_arena *arena, pl_str lines, window *read) {
    pl_source *source = read->source = PL_NEW(arena, pl_source);
    if (self->lines_before)
        pl_source_open_part(source, arena, lines, self->lines_before);
    else if (pl_source_open(source, arena, lines) || pl_log_layout_of(source->file))
        return false;
    read->document = pl_parse_part(arena, source->text, &read->outline);
    read->end = SIZE_MAX;
    return true;
}

// Findings at one line of the user's program merge, whichever plans they are in.
static bool is_traced(const window *read) {
    PL_EACH (i, read->document->plans)
        if (pl_trace_under(read->source->text, read->document, i).len)
            return true;
    return false;
}

static void keep_before_end(const window *read, pl_remarks *remarks) {
    while (remarks->count && PL_LAST(*remarks).offset != PL_NOWHERE && PL_LAST(*remarks).offset >= read->end)
        remarks->count--;
}

static void end_at(window *read, size_t cut) {
    pl_document *document = read->document;
    read->end = pl_source_text_offset(read->source, cut);
    while (document->plans.count && PL_LAST(document->plans)->offset >= read->end)
        document->plans.count--;
    keep_before_end(read, &document->errors);
    keep_before_end(read, &document->stray_ignores);
}

static void hold(const pl_windows *self, const window *read, pl_remark remark, pl_held_remark *held) {
    if (held->message || !remark.message || remark.offset >= read->end)
        return;
    pl_arena *arena = self->loading->checked->arena;
    pl_position position = pl_source_position(read->source, remark.offset);
    pl_buf blanks = {arena};
    pl_buf_repeat(&blanks, ' ', position.column - 1);
    *held = (pl_held_remark){pl_str_copy(arena, pl_str_of(remark.message)),
                             {arena, pl_buf_str(&blanks), pl_buf_str(&blanks), .lines_before = position.line - 1}};
}

// Only the whole text shows whether it has a plan, and which of its loose ends are to be reported.
static void hold_remarks(pl_windows *self, const window *read) {
    pl_document *document = read->document;
    if (document->is_other_text && document->errors.count)
        hold(self, read, document->errors.items[0], &self->absence);
    self->has_plans |= !document->is_other_text && (document->plans.count || document->errors.count);
    pl_held_remark *open = &self->loose_ends[PL_OPEN_LOGICAL], *lone = &self->loose_ends[PL_LONE_LOGICAL];
    if (document->plans.count) {
        if (document->plans.items[0]->logical_text.len && !lone->message)
            *lone = *open;
        open->message = NULL;
    }
    for (pl_loose_end kind = 0; kind < PL_LOOSE_END_COUNT; kind++)
        hold(self, read, read->outline.loose_ends[kind], &self->loose_ends[kind]);
}

// A fingerprint counts the findings like it in the whole file.
static void renumber(pl_windows *self, const pl_findings *findings) {
    pl_arena *arena = self->loading->checked->arena;
    PL_EACH (i, *findings) {
        void **slot = pl_map_slot(arena, &self->earlier, pl_finding_fingerprint(findings->items[i], 0));
        size_t *earlier = *slot = *slot ? *slot : PL_NEW(arena, size_t);
        findings->items[i]->fingerprint = pl_finding_fingerprint(findings->items[i], (*earlier)++);
    }
}

static void lint_window(pl_windows *self, const window *read, pl_checked *checked) {
    self->has_unread_events = self->has_unread_events || pl_note_unread_events(read->source, read->document);
    pl_take_document(&self->loading->options, checked, read->source, read->document);
    renumber(self, &checked->results->findings);
}

static pl_checked *new_part(pl_windows *self) {
    return pl_new_checked(&self->scratch, self->loading->checked->path, self->loading->checked->settings);
}

static void hand_over(const pl_windows *self, pl_checked *part) {
    const pl_load_options *options = &self->loading->options;
    pl_order_results(options, part->results);
    options->on_part(options->part_context, part);
}

static pl_str whole_lines(pl_str text) {
    return pl_str_between(text.ptr, pl_line_holding(text, pl_str_end(text)).ptr);
}

// Returns how many bytes at the start of the buffer are done with.
static size_t take_window(pl_windows *self) {
    pl_str lines = whole_lines(pl_str_take(pl_buf_str(self->bytes), self->wanted));
    window read;
    if (self->is_whole || (self->wanted < PL_MAX_TEXT_BYTES && pl_is_one_unfinished_plan(lines)) ||
        !read_window(self, &self->scratch, lines, &read) || is_traced(&read))
        return 0;
    size_t plans = read.outline.extents.count;
    self->is_dense = (uint64_t)plans * WINDOW_BYTES > (uint64_t)MAX_PLANS * lines.len;
    if (!self->is_dense && !self->lines_before && self->wanted < WINDOW_BYTES)
        return 0; // the text may yet fit in one window, which keeps all its findings in order
    size_t latest =
        plans > MAX_PLANS ? pl_source_file_offset(read.source, read.outline.extents.items[MAX_PLANS].start) : SIZE_MAX;
    size_t cut = pl_find_cut(read.source, &read.outline, latest);
    if (!cut)
        return 0;
    end_at(&read, cut);
    hold_remarks(self, &read);
    if (!read.document->is_other_text) {
        pl_checked *part = new_part(self);
        lint_window(self, &read, part);
        hand_over(self, part);
    }
    self->lines_before = pl_source_lines_before(read.source, cut);
    return (size_t)(read.source->file.ptr - lines.ptr) + cut;
}

// At least half of a window is new, which keeps the time linear. Among tiny plans, each cut has made headway anyway.
static size_t next_size(const pl_windows *self, size_t done) {
    size_t usual = self->is_dense ? SMALL_WINDOW_BYTES : WINDOW_BYTES, twice_the_rest = 2 * (self->wanted - done);
    if (twice_the_rest < usual || (done && self->is_dense))
        return usual;
    return twice_the_rest < PL_MAX_TEXT_BYTES ? twice_the_rest : PAST_LIMIT;
}

bool pl_windows_advance(pl_windows *self) {
    pl_buf *bytes = self->bytes;
    while (!self->is_too_large && bytes->len >= self->wanted) {
        size_t done = take_window(self);
        pl_arena_reset(&self->scratch);
        if (done)
            memmove(bytes->ptr, bytes->ptr + done, bytes->len -= done);
        self->is_too_large = !done && self->wanted == PAST_LIMIT;
        self->wanted = next_size(self, done);
    }
    return !self->is_too_large;
}

static void report_loose_ends(pl_windows *self) {
    pl_remark loose_ends[PL_LOOSE_END_COUNT];
    for (pl_loose_end kind = 0; kind < PL_LOOSE_END_COUNT; kind++)
        loose_ends[kind] = (pl_remark){self->loose_ends[kind].place.text.len, self->loose_ends[kind].message};
    for (pl_loose_end kind = 0; kind < PL_LOOSE_END_COUNT; kind++) {
        if (!pl_reports_loose_end(loose_ends, kind))
            continue;
        pl_checked *part = new_part(self);
        part->source = &self->loose_ends[kind].place;
        pl_results_add_unchecked(part->results, NULL, loose_ends[kind].offset, loose_ends[kind].message, true);
        hand_over(self, part);
    }
}

static void report_absence(pl_windows *self, const window *last) {
    pl_checked *checked = self->loading->checked;
    pl_remark why = last->document->errors.items[0];
    checked->source = last->source;
    if (self->absence.message) {
        checked->source = PL_NEW(checked->arena, pl_source);
        *checked->source = self->absence.place;
        why = (pl_remark){checked->source->text.len, self->absence.message};
    }
    pl_results_add_error(checked->results, why.offset, why.message);
}

void pl_windows_finish(pl_windows *self) {
    pl_loading *loading = self->loading;
    pl_checked *checked = loading->checked;
    window last;
    if (!self->lines_before || !read_window(self, checked->arena, pl_buf_str(self->bytes), &last)) {
        pl_load_text(loading, pl_buf_str(self->bytes));
        return;
    }
    hold_remarks(self, &last);
    if (!self->has_plans) {
        if (!self->may_lack_plans)
            report_absence(self, &last);
        return;
    }
    report_loose_ends(self);
    if (last.document->is_other_text)
        last.document->errors.count = 0;
    lint_window(self, &last, checked);
    if (loading->damage)
        pl_results_add_unchecked(checked->results, NULL, last.source->text.len, loading->damage, true);
}

void pl_windows_close(pl_windows *self) {
    pl_arena_free(&self->scratch);
}
