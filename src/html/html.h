// `--format html`: one page that loads nothing. C writes what it says; the script in page/ only draws it.
#ifndef PL_HTML_HTML_H
#define PL_HTML_HTML_H

#include "compare/compare.h"
#include "render/reporter.h"

extern const pl_reporter pl_html_reporter;

void pl_add_comparison_html(pl_buf *out, const pl_run_comparison *comparison);

#endif
