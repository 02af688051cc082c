// What the formats that write JSON share.
#ifndef PL_REPORT_JSON_OUTPUT_H
#define PL_REPORT_JSON_OUTPUT_H

#include <jansson.h>

#include "render/reporter.h"

// A string with bytes that are not UTF-8 replaced, or null for NULL.
json_t *pl_json_text(pl_arena *arena, const char *text);
json_t *pl_json_span(pl_arena *arena, pl_str text);
// null for a number below `least`.
json_t *pl_json_at_least(double number, double least);

// A finding, as `check --format json` has it.
json_t *pl_json_finding(const pl_checked *checked, const pl_finding *finding);

// Writes `value` and releases it. Anything but the first in `out` gets `separator` before it.
void pl_json_add(pl_buf *out, const char *separator, json_t *value);

// The input's errors, as items of the "errors" list and as lines for standard error.
void pl_json_add_errors(const pl_checked *checked, pl_output *output);

// The same as the `render` of a format that lists nothing else of an input.
void pl_json_render_errors(const pl_style *style, const pl_checked *checked, pl_output *output);

// Closes the list that is open, and adds a list of the items that were kept.
void pl_json_add_list(pl_buf *out, const char *key, const pl_buf *items);

// The end of a document that has one list and then "errors".
void pl_json_end_with_errors(const pl_style *style, const pl_totals *totals, const pl_output *kept, pl_buf *out);

#endif
