// An input's row, under the headings in page/report.html.
#include "base/units.h"
#include "html/markup.h"
#include "html/parts.h"
#include "render/finding_text.h"

static const pl_cell NOTHING = {"", PL_UNKNOWN};

// Findings can share stages, so their times do not add up: an input is ranked by its costliest.
static const pl_finding *costliest_of(const pl_findings *findings) {
    const pl_finding *costliest = NULL;
    PL_EACH (i, *findings)
        if (!findings->items[i]->folded_into && (!costliest || findings->items[i]->task_ms > costliest->task_ms))
            costliest = findings->items[i];
    return costliest;
}

static const pl_finding *worst_of(const pl_findings *findings) {
    PL_EACH (i, *findings)
        if (!findings->items[i]->folded_into)
            return findings->items[i];
    return NULL;
}

static void add_finding(pl_buf *out, const pl_finding *finding) {
    pl_buf_printf(out, "<p class=\"%s\">", pl_severity_name(finding->severity));
    pl_html_add_element(out, "span", "rule", finding->rule->name);
    pl_buf_puts(out, " ");
    pl_html_add_text(out, pl_str_of(pl_finding_headline(out->arena, finding)));
    pl_buf_puts(out, "</p>");
}

static const char *first_fault(const pl_results *results) {
    if (results->errors.count)
        return results->errors.items[0].message;
    PL_EACH (i, results->unchecked)
        if (results->unchecked.items[i].is_damage && !results->findings.count)
            return results->unchecked.items[i].reason;
    return NULL;
}

void pl_html_add_index_row(pl_buf *out, const pl_checked *checked, const pl_totals *totals) {
    pl_arena *arena = checked->arena;
    const pl_app *app = checked->app;
    const pl_finding *worst = worst_of(&checked->results->findings);
    const pl_finding *costliest = costliest_of(&checked->results->findings);
    const char *outcome = app ? pl_outcome_name(pl_app_outcome(app)) : "";
    pl_buf_puts(out, "<template class=\"row\"><tr");
    pl_html_add_data(out, "outcome", outcome);
    pl_html_add_number(out, "millis", costliest ? costliest->task_ms : 0);
    pl_html_add_number(out, "severity", totals->errors ? PL_ERROR + 1 : worst ? (int)worst->severity + 1 : 0);
    pl_html_add_number(out, "bytes", worst ? worst->bytes : 0);
    pl_buf_puts(out, "><td class=\"text name\">");
    pl_html_add_element(out, "b", "application", app && *app->name ? app->name : NULL);
    pl_html_add_element(out, "span", "place", pl_describe_place(checked, PL_NOWHERE));
    pl_buf_puts(out, "</td>");
    pl_html_add_cell(out, "text outcome", (pl_cell){outcome, PL_UNKNOWN});
    pl_html_add_cell(out, "impact",
                     costliest && costliest->task_ms > 0 ? pl_time_cell(arena, (int64_t)costliest->task_ms) : NOTHING);
    pl_html_add_cell(out, NULL, app ? pl_time_cell(arena, pl_app_elapsed(app, app->start, 0)) : NOTHING);
    pl_html_add_cell(out, NULL, app ? pl_cpu_cell(arena, &app->total) : NOTHING);
    pl_html_add_cell(out, pl_format(arena, "text tally %s", pl_html_verdict(totals)),
                     (pl_cell){pl_html_counts(arena, totals), (double)checked->results->findings.count});
    pl_buf_puts(out, "<td class=\"text gist\">");
    pl_html_add_element(out, "p", "failure", first_fault(checked->results));
    if (costliest)
        add_finding(out, costliest);
    if (worst && costliest && worst->severity > costliest->severity)
        add_finding(out, worst);
    pl_buf_puts(out, "</td></tr></template>\n");
}
