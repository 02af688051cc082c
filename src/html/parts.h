// The parts of the page. page/model.js reads what they write.
#ifndef PL_HTML_PARTS_H
#define PL_HTML_PARTS_H

#include "html/selection.h"
#include "render/reporter.h"
#include "render/summary_tables.h"

// page/report.html before and after its content, with the style and the script in place.
extern const char pl_html_head[], pl_html_tail[];
// The same of page/comparison.html, whose content starts with its title.
extern const char pl_comparison_head[], pl_comparison_tail[];

// What tells a plan from the others of its input: its query's number in a log, and otherwise its offset.
double pl_html_plan_key(const pl_plan *plan);

// A template with one item for each operator, in printed order.
void pl_html_add_plan(pl_buf *out, const pl_checked *checked, pl_plan *plan);

// The findings, which read well without the script too.
void pl_html_add_findings(pl_buf *out, const pl_checked *checked);

// "clean", "unsure", "incomplete" or the worst severity.
const char *pl_html_verdict(const pl_totals *totals);
// "1 error, 2 warnings", "No findings" or "Nothing checked".
const char *pl_html_counts(pl_arena *arena, const pl_totals *totals);

// A template with the input's row in the table of all inputs.
void pl_html_add_index_row(pl_buf *out, const pl_checked *checked, const pl_totals *totals);

// `name` is its class, and may be NULL.
void pl_html_add_cell(pl_buf *out, const char *name, pl_cell cell);

// The rest are for an event log.

// Its name, how it ended and its main figures.
void pl_html_add_headline(pl_buf *out, const pl_app *app);

// A template with where the time went, the streams, the tables and the settings.
void pl_html_add_overview(pl_buf *out, const pl_checked *checked, const pl_html_selection *selection);
void pl_html_add_stream(pl_buf *out, const pl_checked *checked, const pl_stream *stream);
void pl_html_add_table(pl_buf *out, const pl_summary_table *table, const pl_html_selection *selection);

// A template with one item for each stage that a timeline shows.
void pl_html_add_stages(pl_buf *out, const pl_app *app, const pl_html_selection *selection);

#endif
