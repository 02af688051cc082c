#include "html/html.h"

#include "html/markup.h"
#include "html/parts.h"

static void begin(const pl_style *style, pl_buf *out) {
    (void)style;
    pl_buf_puts(out, pl_html_head);
}

static void add_note(pl_buf *out, const pl_checked *checked, const char *kind, size_t offset, const char *text) {
    pl_buf_printf(out, "<p class=\"note %s\">", kind);
    pl_html_add_element(out, "span", "message", text);
    pl_html_add_element(out, "span", "place", pl_describe_place(checked, offset));
    pl_buf_puts(out, "</p>\n");
}

static bool has_checked(const pl_totals *totals) {
    return totals->plans || totals->logs;
}

// "clean" is only for input of which everything was read and judged.
const char *pl_html_verdict(const pl_totals *totals) {
    if (totals->errors || totals->damaged || !has_checked(totals))
        return "incomplete";
    for (int severity = PL_ERROR; severity >= PL_INFO; severity--)
        if (totals->shown[severity])
            return pl_severity_name((pl_severity)severity);
    return totals->unchecked ? "unsure" : "clean";
}

const char *pl_html_counts(pl_arena *arena, const pl_totals *totals) {
    return has_checked(totals) ? pl_describe_counts(arena, totals) : "Nothing checked";
}

static void add_counts(pl_buf *out, const pl_totals *totals) {
    pl_html_add_element(out, "b", "counts", pl_html_counts(out->arena, totals));
    pl_html_add_element(out, "span", "extent", has_checked(totals) ? pl_describe_extent(out->arena, totals) : NULL);
}

static void add_unchecked(pl_buf *out, const pl_checked *checked) {
    PL_EACH (i, checked->results->unchecked) {
        const pl_unchecked *entry = &checked->results->unchecked.items[i];
        const char *text = pl_describe_unchecked(checked, i);
        if (text)
            add_note(out, checked,
                     entry->is_damage ? "damage"
                     : entry->is_note ? "remark"
                                      : "unchecked",
                     entry->offset, text);
    }
}

static void render(const pl_style *style, const pl_checked *checked, pl_output *output) {
    (void)style;
    const pl_results *results = checked->results;
    if (!results->plans && !results->logs && !results->findings.count && !results->errors.count &&
        !results->unchecked.count)
        return;
    pl_totals totals = {0};
    pl_totals_count(&totals, results);
    pl_buf *out = &output->channels[PL_MAIN];
    pl_buf_puts(out, "<section class=\"input\"");
    pl_html_add_data(out, "path", checked->path);
    pl_buf_puts(out, ">\n");
    pl_html_add_index_row(out, checked, &totals);
    if (checked->app)
        pl_html_add_headline(out, checked->app);
    pl_buf_printf(out, "<p class=\"verdict %s\">", pl_html_verdict(&totals));
    add_counts(out, &totals);
    pl_buf_puts(out, "</p>\n");
    PL_EACH (i, results->errors)
        add_note(out, checked, "failure", results->errors.items[i].offset, results->errors.items[i].message);
    pl_html_add_findings(out, checked);
    add_unchecked(out, checked);
    if (checked->app) {
        pl_html_selection selection = pl_html_select(checked);
        pl_html_add_overview(out, checked, &selection);
        pl_html_add_stages(out, checked->app, &selection);
    }
    for (size_t i = 0; checked->document && i < checked->document->plans.count; i++)
        pl_html_add_plan(out, checked, checked->document->plans.items[i]);
    pl_buf_puts(out, "</section>\n");
    pl_add_error_lines(&output->channels[PL_STDERR], checked);
}

static void end(const pl_style *style, const pl_totals *totals, const pl_output *kept, pl_buf *out) {
    (void)style, (void)kept;
    pl_buf_printf(out, "<h1 id=\"verdict\" class=\"%s\">", pl_html_verdict(totals));
    add_counts(out, totals);
    pl_buf_puts(out, "</h1>\n");
    pl_buf_puts(out, pl_html_tail);
}

const pl_reporter pl_html_reporter = {"html", .begin = begin, .render = render, .end = end,
                                      .draws_plans = PL_KEEPS_TELLING_PLANS};
