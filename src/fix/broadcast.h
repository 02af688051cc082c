// The fix that makes a join broadcast one of its inputs.
#ifndef PL_FIX_BROADCAST_H
#define PL_FIX_BROADCAST_H

#include "analysis/analysis.h"
#include "fix/fix.h"

#define PL_BROADCAST_THRESHOLD "spark.sql.autoBroadcastJoinThreshold"
// A broadcast of this size is a fault of its own, so no fix may make one.
#define PL_LARGE_BROADCAST_BYTES (256.0 * 1024 * 1024)

// Whether this input's shuffle is gone once the fix is made.
bool pl_broadcast_saves_shuffle(pl_analysis *analysis, pl_op *join, size_t side);

// The hint, in PySpark and in SQL.
pl_fix_edit pl_broadcast_hint(pl_analysis *analysis, pl_op *join, size_t side);

// The hint, and the removal of any repartition that served only the shuffle join. It is manual for what may be EXCEPT
// or INTERSECT. The caller has yet to call pl_fix_mind_order.
pl_fix pl_broadcast_fix(pl_analysis *analysis, pl_op *join, size_t side);

// Adds the removal of each repartition that only feeds the join, and that its new strategy would throw away.
void pl_fix_drop_repartitions(pl_analysis *analysis, pl_fix *fix, pl_op *join);

#endif
