// What every output format shares. A format renders one input at a time into buffers, so inputs can be worked on side
// by side.
#ifndef PL_RENDER_REPORTER_H
#define PL_RENDER_REPORTER_H

#include "base/buf.h"
#include "load/checked.h"

typedef struct pl_totals {
    size_t plans, operators;
    size_t logs, stages;
    size_t shown[PL_SEVERITY_COUNT]; // findings that are not folded under another
    size_t all[PL_SEVERITY_COUNT];
    size_t unchecked, damaged, errors;
    size_t hidden; // by a baseline
} pl_totals;

typedef struct pl_style {
    const pl_registry *registry;
    bool color;
    const char *folder, *checkout; // the working folder, and the one that paths for CI start from
} pl_style;

typedef enum pl_channel {
    PL_MAIN,      // written at once
    PL_UNCHECKED, // these two are kept for `end`
    PL_ERRORS,
    PL_STDERR,
    PL_CHANNEL_COUNT
} pl_channel;

typedef struct pl_output {
    pl_buf channels[PL_CHANNEL_COUNT];
} pl_output;

typedef struct pl_reporter {
    const char *name;
    const char *separator; // between what two inputs put into a channel other than PL_STDERR; may be NULL
    void (*begin)(const pl_style *style, pl_buf *out); // may be NULL
    void (*render)(const pl_style *style, const pl_checked *checked, pl_output *output);
    void (*end)(const pl_style *style, const pl_totals *totals, const pl_output *kept, pl_buf *out); // may be NULL
    pl_plans_kept draws_plans;
    bool draws_parts; // and each plan by itself, so a long text need not be read whole
} pl_reporter;

pl_output pl_empty_output(pl_arena *arena);
// Adds what `reporter` rendered later into the same channel.
void pl_output_add(const pl_reporter *reporter, pl_output *output, const pl_output *more, pl_channel channel);

void pl_totals_count(pl_totals *totals, const pl_results *results);
void pl_totals_add(pl_totals *totals, const pl_totals *more);

// Where an offset in the plan text stands in the user's file; line 0 when nowhere.
pl_position pl_locate(const pl_checked *checked, size_t offset);

// "daily.plan:33:22", or as much of it as is known. pl_add_place makes it printable, and adds a colon.
const char *pl_describe_place(const pl_checked *checked, size_t offset);
void pl_add_place(pl_buf *out, const pl_checked *checked, size_t offset);
// The same for a call in the user's program, unless that is NULL.
void pl_add_call_or_place(pl_buf *out, const pl_checked *checked, const pl_call *call, size_t offset);

// "1 error, 2 warnings" or "No findings", and what follows it: " in 2 plans (31 operators)."
const char *pl_describe_counts(pl_arena *arena, const pl_totals *totals);
const char *pl_describe_extent(pl_arena *arena, const pl_totals *totals);

// The reason of an entry and the rules that it holds back; NULL for one that an earlier entry's text covers.
const char *pl_describe_unchecked(const pl_checked *checked, size_t index);

// One "file:line:column: error: ..." line for each of the input's errors.
void pl_add_error_lines(pl_buf *out, const pl_checked *checked);

#endif
