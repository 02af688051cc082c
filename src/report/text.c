// The formats "full" and "short".
#include "render/log_text.h"
#include "report/excerpt.h"
#include "report/formats.h"
#include "report/log_findings.h"
#include "report/paint.h"

enum {
    INDENT = 2
};

static void add_first_line(const pl_style *style, pl_buf *out, const pl_checked *checked, const pl_finding *finding) {
    pl_add_place(out, checked, finding->at.op ? finding->at.op->offset : PL_NOWHERE);
    pl_finding line = *finding;
    if (finding->query)
        line.message = pl_format(checked->arena, "%s%s", pl_query_prefix(checked->arena, finding), finding->message);
    pl_paint_headline(style, out, &line);
    pl_buf_puts(out, "\n");
}

static void add_finding(const pl_style *style, pl_buf *out, const pl_checked *checked, const pl_finding *finding) {
    add_first_line(style, out, checked, finding);
    pl_add_excerpt(style, out, checked, finding);
    pl_paint_detail(style, out, INDENT, PL_BOLD, "cost: ", finding->cost);
    pl_paint_detail(style, out, INDENT, PL_GREEN, "fix:  ", finding->fix.text);
    pl_paint_detail(style, out, INDENT, PL_BOLD, "gain: ", finding->gain);
    PL_EACH (i, finding->symptoms) {
        const pl_finding *symptom = finding->symptoms.items[i];
        pl_paint_detail(style, out, INDENT, PL_BOLD,
                        "also: ", pl_format(checked->arena, "%s [%s]", symptom->message, symptom->rule->name));
        pl_paint_detail(style, out, INDENT, PL_BOLD, "      ", symptom->fix.text);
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
    if (checked->app)
        pl_add_log_findings(style, &output->channels[PL_MAIN], checked);
    PL_EACH (i, checked->results->findings)
        if (!checked->app && !checked->results->findings.items[i]->folded_into)
            add_finding(style, &output->channels[PL_MAIN], checked, checked->results->findings.items[i]);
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

static void render_short(const pl_style *style, const pl_checked *checked, pl_output *output) {
    PL_EACH (i, checked->results->findings)
        if (!checked->results->findings.items[i]->folded_into)
            add_first_line(style, &output->channels[PL_MAIN], checked, checked->results->findings.items[i]);
    pl_add_asides(checked, output);
}

const pl_reporter pl_full_reporter = {"full", .render = render_full, .end = end_full};
const pl_reporter pl_short_reporter = {"short", .render = render_short};
