// The parts of the page. page/model.js reads what they write.
#ifndef PL_HTML_PARTS_H
#define PL_HTML_PARTS_H

#include "render/reporter.h"

// page/report.html before and after its content, with the style and the script in place.
extern const char pl_html_head[], pl_html_tail[];
// The same of page/comparison.html, whose content starts with its title.
extern const char pl_comparison_head[], pl_comparison_tail[];

// What tells a plan from the others of its input: its query's number in a log, and otherwise its offset.
double pl_html_plan_key(const pl_plan *plan);

// A template with one item for each operator, in printed order.
void pl_html_add_plan(pl_buf *out, const pl_checked *checked, pl_plan *plan);

// A template with one item for each stage of an event log.
void pl_html_add_run(pl_buf *out, const pl_checked *checked);

// The findings, which read well without the script too.
void pl_html_add_findings(pl_buf *out, const pl_checked *checked);

#endif
