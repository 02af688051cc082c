// The line of the user's program that a finding names, or else the lines of the plan that it marks.
#ifndef PL_REPORT_EXCERPT_H
#define PL_REPORT_EXCERPT_H

#include "render/reporter.h"

void pl_add_excerpt(const pl_style *style, pl_buf *out, const pl_checked *checked, const pl_finding *finding);

#endif
