// The columns that a scan's table is partitioned by, and the conditions on them that did not reach the scan.
#ifndef PL_ANALYSIS_PARTITIONS_H
#define PL_ANALYSIS_PARTITIONS_H

#include "analysis/analysis.h"

// Those that are known. A DSv2 scan shows only the ones that the query uses.
pl_exprs pl_partition_columns(pl_op *scan);

// Whether the table is known to have partitions, and the scan to read them all.
bool pl_reads_all_partitions(pl_op *scan);

// A test of partition columns alone, which Spark makes only after it has read the rows.
typedef struct pl_post_scan_filter {
    pl_op *filter;       // NULL when there is none
    const pl_expr *term; // of the filter's "a AND b AND c"
    const pl_expr *test; // the part of the term that is on partition columns; for a Python UDF, its call
    const pl_expr *column;
    pl_op *python;  // that runs the test
    pl_op *barrier; // the first operator under the filter that Spark moves no condition past
} pl_post_scan_filter;

pl_post_scan_filter pl_post_scan_partition_filter(pl_analysis *analysis, pl_op *scan);

#endif
