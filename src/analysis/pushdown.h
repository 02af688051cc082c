// What each kind of source does with the conditions that Spark pushes down to it.
#ifndef PL_ANALYSIS_PUSHDOWN_H
#define PL_ANALYSIS_PUSHDOWN_H

#include "plan/scan.h"

typedef enum pl_skipping {
    PL_SKIPS_NOTHING,       // it takes no filters, or it is not known to
    PL_SKIPS_PARSING,       // it reads every byte, but drops a row before it has parsed all of it
    PL_SKIPS_BY_STATISTICS, // of files or row groups
    PL_SKIPS_REMOTELY,      // another system tests the rows, by its own rules for comparing strings
} pl_skipping;

typedef enum pl_source_trait {
    PL_TESTS_PATTERNS = 1 << 0, // a prefix, a suffix or a substring
    PL_TESTS_NESTED_FIELDS = 1 << 1,
    PL_TESTS_TIMESTAMP_NTZ = 1 << 2,
    PL_MAY_HOLD_INT96 = 1 << 3, // timestamps without statistics, which no plan shows
} pl_source_trait;

typedef struct pl_pushdown {
    pl_skipping skipping;
    unsigned traits; // pl_source_trait
} pl_pushdown;

pl_pushdown pl_pushdown_of(pl_op *scan);

// Whether the source can use a test of this column or struct field at all. One of unknown type passes.
bool pl_source_tests(pl_op *scan, const pl_expr *column);

// Whether the source may be unable to skip by this column, for a reason that the plan does not show.
bool pl_may_be_int96(pl_op *scan, const pl_expr *column);

// Whether the source may compare this column otherwise than Spark: ignoring case or trailing blanks, or in another
// precision.
bool pl_source_may_disagree(pl_op *scan, const pl_expr *column);

// The pl_bound that a remote source has been given for a column. Such filters leave no Filter above the scan. If their
// list is cut short, it may have been given any.
unsigned pl_bounds_handled_remotely(pl_op *scan, const pl_expr *column);

// Whether the scan marks a pushed filter as one that its source has handled in full.
bool pl_handles_a_filter(pl_op *scan);

#endif
