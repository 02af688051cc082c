// The formats "full" and "short".
#include "render/finding_text.h"
#include "render/log_text.h"
#include "render/source_text.h"
#include "report/excerpt.h"
#include "report/formats.h"
#include "report/paint.h"

static void add_details(const pl_style *style, pl_buf *out, const pl_checked *checked, const pl_finding *finding,
                        size_t indent) {
    pl_add_excerpt(style, out, checked, finding);
    pl_finding_lines lines = pl_lines_of(checked->arena, finding, true);
    PL_EACH (i, lines) {
        pl_finding_line line = lines.items[i];
        const char *heading = *line.heading ? pl_format(checked->arena, "%s:", line.heading) : "";
        pl_paint_detail(style, out, indent, line.is_fix ? PL_GREEN : PL_BOLD,
                        pl_format(checked->arena, "%-5s ", heading), line.text);
    }
}

static void add_headline(const pl_style *style, pl_buf *out, const pl_finding *finding) {
    pl_paint_headline(style, out, finding);
    pl_buf_puts(out, "\n");
}

// The findings that stand under one place: a stream or a query of an event log, or an operator of a text. The worst
// comes first.
typedef PL_VEC(pl_findings *) groups;

static bool stands_under_query(const pl_checked *checked, const pl_finding *finding) {
    return checked->app && !finding->source.call;
}

static groups group_findings(const pl_checked *checked) {
    pl_map by_query = {0};
    groups all = {0};
    PL_EACH (i, checked->results->findings) {
        pl_finding *finding = checked->results->findings.items[i];
        if (finding->folded_into)
            continue;
        uintptr_t owner = finding->stream ? (uintptr_t)finding->stream : (uintptr_t)finding->query;
        pl_findings *group = stands_under_query(checked, finding) ? pl_map_get(&by_query, owner) : NULL;
        if (!group) {
            group = PL_NEW(checked->arena, pl_findings);
            if (stands_under_query(checked, finding))
                *pl_map_slot(checked->arena, &by_query, owner) = group;
            PL_PUSH(checked->arena, all, group);
        }
        PL_PUSH(checked->arena, *group, finding);
    }
    return all;
}

static void add_group(const pl_style *style, pl_buf *out, const pl_checked *checked, const pl_findings *group) {
    const pl_finding *first = group->items[0];
    size_t indent = stands_under_query(checked, first) ? 2 : 0;
    pl_add_call_or_place(out, checked, first->source.call, first->at.offset);
    if (indent) {
        pl_paint_text(style, out, PL_BOLD, pl_finding_heading(checked->arena, checked->app, first));
        pl_buf_puts(out, "\n");
    }
    PL_EACH (i, *group) {
        pl_buf_repeat(out, ' ', indent);
        add_headline(style, out, group->items[i]);
        add_details(style, out, checked, group->items[i], indent + 2);
    }
    pl_buf_puts(out, "\n");
}

static void add_unchecked(const pl_style *style, pl_buf *out, const pl_checked *checked) {
    PL_EACH (i, checked->results->unchecked) {
        const char *text = pl_describe_unchecked(checked, i);
        if (!text)
            continue;
        pl_add_place(out, checked, checked->results->unchecked.items[i].offset);
        pl_paint_text(style, out, PL_DIM, checked->results->unchecked.items[i].is_note ? "note: " : "not checked: ");
        pl_paint_text(style, out, PL_PLAIN, text);
        pl_buf_puts(out, "\n");
    }
}

static void render_full(const pl_style *style, const pl_checked *checked, pl_output *output) {
    groups all = group_findings(checked);
    PL_EACH (i, all)
        add_group(style, &output->channels[PL_MAIN], checked, all.items[i]);
    add_unchecked(style, &output->channels[PL_MAIN], checked);
    pl_add_error_lines(&output->channels[PL_STDERR], checked);
}

static void end_full(const pl_style *style, const pl_totals *totals, const pl_output *kept, pl_buf *out) {
    (void)kept;
    if (!totals->plans && !totals->logs)
        return;
    size_t shown = totals->shown[PL_ERROR] + totals->shown[PL_WARNING] + totals->shown[PL_INFO];
    pl_paint_text(style, out, shown || totals->damaged || totals->errors ? PL_BOLD : PL_GREEN,
                  pl_describe_counts(out->arena, totals));
    pl_buf_printf(out, "%s\n", pl_describe_extent(out->arena, totals));
}

void pl_add_asides(const pl_checked *checked, pl_output *output) {
    add_unchecked(&(pl_style){0}, &output->channels[PL_STDERR], checked);
    pl_add_error_lines(&output->channels[PL_STDERR], checked);
}

// With what tells it from its neighbours, which the full format gives on lines of their own.
static const char *short_message(pl_arena *arena, const pl_finding *finding) {
    const pl_call *call = finding->source.call;
    if (!call)
        return pl_format(arena, "%s%s", pl_query_prefix(arena, finding), finding->message);
    if (finding->source.kind == PL_SOURCE_FALLBACK)
        return pl_format(arena, "in this action's query: %s", finding->message);
    return finding->source.kind == PL_SOURCE_ACTION && call->caller
               ? pl_format(arena, "called from %s: %s", pl_describe_call(arena, call->caller), finding->message)
               : finding->message;
}

static void render_short(const pl_style *style, const pl_checked *checked, pl_output *output) {
    PL_EACH (i, checked->results->findings) {
        pl_finding line = *checked->results->findings.items[i];
        if (line.folded_into)
            continue;
        line.message = short_message(checked->arena, &line);
        pl_add_call_or_place(&output->channels[PL_MAIN], checked, line.source.call, line.at.offset);
        add_headline(style, &output->channels[PL_MAIN], &line);
    }
    pl_add_asides(checked, output);
}

const pl_reporter pl_full_reporter = {"full", .render = render_full, .end = end_full};
const pl_reporter pl_short_reporter = {"short", .render = render_short};
