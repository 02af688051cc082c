#include "report/excerpt.h"

#include "base/text.h"
#include "render/source_text.h"
#include "report/paint.h"

enum {
    MAX_MARKS = 4,
    KEPT_RAILS = 5,
    MAX_RAILS = 41,
    MAX_OPERATOR = 88
};

// The rails and marks before the operator. In a deep tree only their end matters.
static pl_str rails_of(const pl_checked *checked, size_t offset) {
    const char *name = checked->source->text.ptr + offset, *start = name;
    while (start > checked->source->text.ptr && start[-1] && strchr(" :|+-*^!'()0123456789", start[-1]))
        start--;
    return pl_str_between(start, name);
}

static void add_mark(const pl_style *style, pl_buf *out, const pl_checked *checked, pl_mark mark,
                     const pl_finding *finding, size_t margin) {
    pl_str rails = pl_str_drop(rails_of(checked, mark.offset), margin);
    rails = pl_str_drop(rails, rails.len > MAX_RAILS ? rails.len - MAX_RAILS : 0);
    pl_str text = pl_str_take(pl_str_drop(checked->source->text, mark.offset), mark.length);
    text = pl_str_before(pl_str_take(text, MAX_OPERATOR + 1), "\n");
    bool is_main = mark.offset == finding->at.offset;
    pl_paint_text(style, out, PL_DIM, pl_format(checked->arena, "%5zu | ", pl_locate(checked, mark.offset).line));
    pl_buf_add(out, rails);
    pl_paint_text(style, out, PL_PLAIN, pl_shorten(checked->arena, text, MAX_OPERATOR));
    pl_buf_puts(out, "\n");
    pl_paint_text(style, out, PL_DIM, "      | ");
    pl_buf_repeat(out, ' ', rails.len);
    pl_buf underline = {.arena = checked->arena};
    pl_buf_repeat(&underline, is_main ? '^' : '-', pl_str_take(mark.name, MAX_OPERATOR).len);
    if (mark.label)
        pl_buf_printf(&underline, " %s", mark.label);
    pl_paint_text(style, out, is_main ? pl_severity_paint(finding->severity) : PL_DIM, pl_buf_text(&underline));
    pl_buf_puts(out, "\n");
}

static size_t printed_width(pl_arena *arena, pl_str text) {
    pl_buf printed = {.arena = arena};
    pl_buf_add_printable(&printed, text);
    return pl_utf8_length(pl_buf_str(&printed));
}

static void add_source_line(const pl_style *style, pl_buf *out, pl_arena *arena, const pl_finding *finding) {
    pl_source_excerpt line = pl_excerpt_source(arena, &finding->source);
    pl_paint_text(style, out, PL_DIM, pl_format(arena, "%5zu | ", finding->source.call->line));
    pl_paint_text(
        style, out, PL_PLAIN,
        pl_format(arena, "%.*s%.*s%.*s", PL_STR_ARG(line.before), PL_STR_ARG(line.name), PL_STR_ARG(line.after)));
    pl_buf_puts(out, "\n");
    pl_paint_text(style, out, PL_DIM, "      | ");
    pl_buf_repeat(out, ' ', printed_width(arena, line.before));
    pl_buf underline = {.arena = arena};
    pl_buf_repeat(&underline, '^', printed_width(arena, line.name));
    pl_paint_text(style, out, pl_severity_paint(finding->severity), pl_buf_text(&underline));
    pl_buf_puts(out, "\n");
}

void pl_add_excerpt(const pl_style *style, pl_buf *out, const pl_checked *checked, const pl_finding *finding) {
    if (finding->source.text) {
        add_source_line(style, out, checked->arena, finding);
        return;
    }
    if (!checked->source || finding->at.offset == PL_NOWHERE)
        return;
    pl_mark marks[MAX_MARKS] = {finding->at};
    size_t count = 1, shallowest = rails_of(checked, finding->at.offset).len;
    for (; count < MAX_MARKS && count <= finding->related.count; count++) {
        pl_mark mark = finding->related.items[count - 1];
        size_t place = count, depth = rails_of(checked, mark.offset).len;
        for (; place > 0 && marks[place - 1].offset > mark.offset; place--)
            marks[place] = marks[place - 1];
        marks[place] = mark;
        shallowest = depth < shallowest ? depth : shallowest;
    }
    size_t margin = shallowest > KEPT_RAILS ? shallowest - KEPT_RAILS : 0;
    for (size_t i = 0; i < count; i++)
        add_mark(style, out, checked, marks[i], finding, margin);
}
