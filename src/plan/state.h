// What a stateful operator of a stream keeps, and when it lets go of it.
#ifndef PL_PLAN_STATE_H
#define PL_PLAN_STATE_H

#include "plan/arguments.h"

typedef enum pl_state_kind {
    PL_NO_STATE, // or none of its own, or of a fixed size
    PL_DEDUPLICATION_STATE,
    PL_AGGREGATION_STATE,
    PL_SESSION_STATE,
    PL_JOIN_STATE,
    PL_USER_STATE, // which the user's function may remove at any time
} pl_state_kind;

typedef enum pl_output_mode {
    PL_UNKNOWN_OUTPUT_MODE,
    PL_APPEND_MODE, // also what the plan of a DataFrame or in an event log prints, whatever the mode
    PL_UPDATE_MODE,
    PL_COMPLETE_MODE,
} pl_output_mode;

// Its keys are in the role PL_KEYS, or for a join in PL_LEFT_KEYS and PL_RIGHT_KEYS.
typedef struct pl_state {
    pl_state_kind kind;
    pl_output_mode output_mode;
    bool is_within_watermark; // dropDuplicatesWithinWatermark, which needs no event time among its keys
    bool has_no_timeout;      // the user's function
    pl_flag cleans_up[2];     // whether a join has a predicate that evicts the rows of its left and right side
} pl_state;

pl_state pl_state_of(pl_op *op);
// The same from an operator's name and a text that holds its arguments.
pl_state pl_read_state(pl_str name, pl_str text);

// The column that an EventTimeWatermark names; NULL for any other operator.
const pl_expr *pl_watermark_column(pl_op *op);

#endif
