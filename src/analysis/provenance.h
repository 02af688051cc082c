// Whether two operators emit the same rows, whichever of their columns each keeps. Spark prunes each use of a
// DataFrame by itself, and adds null checks and shuffles to it, so its copies seldom print alike.
#ifndef PL_ANALYSIS_PROVENANCE_H
#define PL_ANALYSIS_PROVENANCE_H

#include "analysis/analysis.h"

// Equal hashes stand for equal rows.
typedef struct pl_provenance {
    uint64_t source;   // the rows that it selects from: a table's partitions, a join or an aggregate; 0 when unknown
    uint64_t filters;  // its conditions on them, in no order and without null checks; 0 when it has none
    bool is_costly;    // making the rows takes a shuffle, Python, or a source without columns
    bool has_versions; // a Delta table is below, of which the plan does not say which version it reads
} pl_provenance;

const pl_provenance *pl_provenance_of(pl_analysis *analysis, const pl_op *op);

// A hash of how an expression that `op` prints is computed from the tables' columns, whatever its aliases and ids.
// 0 when unknown, or left to chance.
uint64_t pl_hash_value(pl_analysis *analysis, const pl_op *op, const pl_expr *expr);

#endif
