// Two runs side by side. The page has no script.
#include "html/html.h"

#include "html/markup.h"
#include "html/parts.h"
#include "render/comparison_text.h"
#include "render/finding_text.h"
#include "render/log_text.h"

static void add_cells(pl_buf *out, const char *name, const char *old, const char *new, const char *change) {
    pl_buf_puts(out, "<tr>");
    pl_html_add_element(out, "th", "name", name);
    pl_html_add_element(out, "td", "old", old);
    pl_html_add_element(out, "td", "new", new);
    pl_html_add_element(out, "td", "change", change);
    pl_buf_puts(out, "</tr>\n");
}

static void open_table(pl_buf *out, const char *id, const char *title, const char *last) {
    pl_buf_printf(out,
                  "<table id=\"%s\"><thead><tr><th><h2>%s</h2></th><th>Old</th><th>New</th>%s</tr></thead><tbody>\n",
                  id, title, last);
}

static void add_side(pl_buf *out, const char *which, const pl_run_part *side, double longest_ms) {
    pl_buf_printf(out, "<td class=\"%s\">", which);
    pl_html_add_element(out, "b", "time", pl_time_part(out->arena, side));
    pl_html_add_element(out, "span", "number", side ? pl_number_part(out->arena, side) : NULL);
    if (side)
        pl_buf_printf(out, "<progress aria-hidden=\"true\" value=\"%.0f\" max=\"%.0f\"></progress>",
                      side->amounts.elapsed_ms, longest_ms);
    pl_buf_puts(out, "</td>");
}

static void add_reason(pl_buf *out, const char *heading, const char *text) {
    if (!text)
        return;
    pl_buf_puts(out, "<p>");
    pl_html_add_element(out, "b", "cause", heading);
    pl_html_add_element(out, "span", "detail", text);
    pl_buf_puts(out, "</p>");
}

static void add_part(pl_buf *out, const pl_compared *part, double longest_ms) {
    pl_arena *arena = out->arena;
    pl_buf_printf(out, "<tr class=\"%s\"><td>", pl_run_verdict_name(part->verdict));
    pl_html_add_element(out, "b", "name", pl_name_compared(arena, part));
    PL_EACH (i, part->causes)
        add_reason(out, pl_cause_name(part->causes.items[i].kind), part->causes.items[i].text);
    add_reason(out, "no cause shows", pl_describe_unexplained(arena, part));
    pl_buf_puts(out, part->changes.count ? "<details><summary>All changes to its plan</summary><ul>" : "");
    PL_EACH (i, part->changes)
        pl_html_add_element(out, "li", "change", part->changes.items[i]);
    pl_buf_puts(out, part->changes.count ? "</ul></details></td>" : "</td>");
    add_side(out, "old", part->old, longest_ms);
    add_side(out, "new", part->new, longest_ms);
    pl_buf_puts(out, "<td>");
    pl_html_add_element(out, "b", "verdict", pl_run_verdict_name(part->verdict));
    pl_html_add_element(out, "span", "number", pl_format_change(arena, part->delta_ms));
    pl_buf_puts(out, "</td></tr>\n");
}

static double longer(double ms, const pl_run_part *side) {
    return side && side->amounts.elapsed_ms > ms ? side->amounts.elapsed_ms : ms;
}

static void add_parts(pl_buf *out, const pl_run_comparison *comparison) {
    double longest_ms = 1;
    PL_EACH (i, comparison->parts)
        longest_ms = longer(longer(longest_ms, comparison->parts.items[i].old), comparison->parts.items[i].new);
    add_reason(out, pl_cause_name(PL_BY_DRIVER), pl_describe_outside(out->arena, comparison));
    open_table(out, "parts", "Queries and jobs", "<th>Change</th>");
    PL_EACH (i, comparison->parts)
        add_part(out, &comparison->parts.items[i], longest_ms);
    pl_buf_puts(out, "</tbody></table>\n");
}

static void add_totals(pl_buf *out, const pl_run_comparison *comparison) {
    pl_compared_totals totals = pl_compare_totals(out->arena, comparison);
    open_table(out, "totals", "Totals", "<th>Change</th>");
    add_cells(out, "log", comparison->old.path, comparison->new.path, "");
    PL_EACH (i, totals)
        add_cells(out, totals.items[i].name, totals.items[i].old, totals.items[i].new, totals.items[i].change);
    pl_buf_puts(out, "</tbody></table>\n");
}

static void add_settings(pl_buf *out, const pl_changed_settings *settings) {
    if (!settings->count)
        return;
    open_table(out, "settings", "Settings that changed", "");
    PL_EACH (i, *settings) {
        const pl_changed_setting *setting = &settings->items[i];
        add_cells(out, setting->name, setting->old ? setting->old : "not set", setting->new ? setting->new : "not set",
                  NULL);
    }
    pl_buf_puts(out, "</tbody></table>\n");
}

static void add_findings(pl_buf *out, const char *title, const pl_findings *findings) {
    pl_arena *arena = out->arena;
    pl_html_add_element(out, "h2", "findings", findings->count ? title : NULL);
    PL_EACH (i, *findings) {
        const pl_finding *finding = findings->items[i];
        pl_buf_printf(out, "<details class=\"finding %s\"><summary>", pl_severity_name(finding->severity));
        pl_html_add_element(out, "b", "rule", finding->rule->name);
        pl_html_add_element(
            out, "span", "message",
            pl_format(arena, "%s%s", pl_query_prefix(arena, finding), pl_finding_headline(arena, finding)));
        pl_buf_puts(out, "</summary>");
        pl_finding_lines lines = pl_lines_of(arena, finding, false);
        PL_EACH (line, lines)
            add_reason(out, lines.items[line].heading, lines.items[line].text);
        pl_buf_puts(out, "</details>\n");
    }
}

void pl_add_comparison_html(pl_buf *out, const pl_run_comparison *comparison) {
    pl_buf_puts(out, pl_comparison_head);
    pl_html_add_element(
        out, "title", "title",
        pl_format(out->arena, "%s: %s", comparison->new.app->name, pl_run_verdict_name(comparison->verdict)));
    pl_buf_puts(out, "</head>\n<body>\n");
    pl_html_add_element(out, "p", "application", comparison->new.app->name);
    pl_html_add_element(out, "h1", pl_run_verdict_name(comparison->verdict),
                        pl_describe_verdict(out->arena, comparison));
    pl_comparison_notes notes = pl_note_limits(out->arena, comparison);
    PL_EACH (i, notes)
        add_reason(out, "note", notes.items[i]);
    pl_buf_puts(out, "<main><section>\n");
    add_parts(out, comparison);
    pl_buf_puts(out, "</section><aside>\n");
    add_totals(out, comparison);
    add_settings(out, &comparison->settings);
    add_findings(out, "Findings that are new", &comparison->new_findings);
    add_findings(out, "Findings that are gone", &comparison->gone_findings);
    pl_buf_puts(out, "</aside></main>\n");
    pl_buf_puts(out, pl_comparison_tail);
}
