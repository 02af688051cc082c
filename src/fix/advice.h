// Code for users to type, where more than one rule advises it.
#ifndef PL_FIX_ADVICE_H
#define PL_FIX_ADVICE_H

#include "analysis/analysis.h"

// How to broadcast one input of a join, in PySpark and in SQL.
const char *pl_advise_broadcast(pl_analysis *analysis, pl_op *join, size_t side);

// The call that asked for a shuffle: ".repartition(7, \"region\")", or "the REBALANCE hint".
const char *pl_name_repartition(pl_op *shuffle);

// Columns as PySpark arguments: "\"a\", \"b\"".
const char *pl_quote_keys(pl_arena *arena, const pl_exprs *keys);

// A join's type, keys and tables, which stay the same when ids and sizes change.
const char *pl_identify_join(pl_analysis *analysis, pl_op *join);

// Whether a broadcast join of this type can build that input.
bool pl_can_broadcast(pl_join_type type, size_t side);

#endif
