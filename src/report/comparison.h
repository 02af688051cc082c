// The reports of `planlint compare`.
#ifndef PL_REPORT_COMPARISON_H
#define PL_REPORT_COMPARISON_H

#include "compare/compare.h"
#include "render/reporter.h"

void pl_add_comparison_text(const pl_style *style, pl_buf *out, const pl_run_comparison *comparison);
void pl_add_comparison_json(pl_buf *out, const pl_run_comparison *comparison);

// It names the format, and reports errors. For text that is pl_diff_text_reporter.
extern const pl_reporter pl_comparison_json_reporter;

#endif
