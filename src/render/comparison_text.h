// Words for a comparison of two runs, which all its formats share.
#ifndef PL_RENDER_COMPARISON_TEXT_H
#define PL_RENDER_COMPARISON_TEXT_H

#include "compare/compare.h"

// "Slower by 5.7 s (32%): 23.7 s, and 18.0 s before."
const char *pl_describe_verdict(pl_arena *arena, const pl_run_comparison *comparison);

// What limits the comparison, such as a log that was cut off.
typedef PL_VEC(const char *) pl_comparison_notes;
pl_comparison_notes pl_note_limits(pl_arena *arena, const pl_run_comparison *comparison);

typedef struct pl_compared_total {
    const char *name, *old, *new, *change;
} pl_compared_total;
typedef PL_VEC(pl_compared_total) pl_compared_totals;
pl_compared_totals pl_compare_totals(pl_arena *arena, const pl_run_comparison *comparison);

// "writes /lake/gold/revenue"
const char *pl_name_compared(pl_arena *arena, const pl_compared *part);
// "query 9", "12 queries from 3", "40 batches" or "job 2"; "-" for NULL.
const char *pl_number_part(pl_arena *arena, const pl_run_part *part);
// "14.4 s", "0.3 s a batch" or "2.0 s, failed"; "-" for NULL.
const char *pl_time_part(pl_arena *arena, const pl_run_part *part);
// "+5.6 s"
const char *pl_format_change(pl_arena *arena, double delta_ms);
// For one that is slower or faster without a cause; else NULL.
const char *pl_describe_unexplained(pl_arena *arena, const pl_compared *part);
// NULL when the time outside all queries and jobs is the same.
const char *pl_describe_outside(pl_arena *arena, const pl_run_comparison *comparison);

#endif
