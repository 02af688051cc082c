// The partitioning that a shuffle prints.
#ifndef PL_PLAN_PARTITIONING_H
#define PL_PLAN_PARTITIONING_H

#include "plan/arguments.h"

typedef enum pl_partitioning_kind {
    PL_UNKNOWN_PARTITIONING,
    PL_SINGLE_PARTITION,
    PL_HASH_PARTITIONING,
    PL_RANGE_PARTITIONING,
    PL_ROUND_ROBIN_PARTITIONING,
    // No shuffle prints these; the analysis derives them.
    PL_DROPPED_KEY_PARTITIONING, // by a column that is no longer there
    PL_BROADCAST_PARTITIONING,
} pl_partitioning_kind;

typedef struct pl_printed_partitioning {
    pl_partitioning_kind kind;
    double count;  // of partitions, or PL_UNKNOWN
    pl_exprs keys; // PL_EXPR_ORDER items for a range; none unless all of them could be read
} pl_printed_partitioning;

// Known even when the keys cannot be read, and without parsing them.
pl_partitioning_kind pl_op_partitioning_kind(pl_op *shuffle);
pl_printed_partitioning pl_op_partitioning(pl_op *shuffle);

#endif
