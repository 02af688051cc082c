// A window function with its specification and frame.
#ifndef PL_PLAN_WINDOW_H
#define PL_PLAN_WINDOW_H

#include "plan/expr.h"

typedef enum pl_frame_type {
    PL_UNKNOWN_FRAME,
    PL_ROW_FRAME,
    PL_RANGE_FRAME
} pl_frame_type;

typedef enum pl_boundary_kind {
    PL_UNKNOWN_BOUNDARY,
    PL_UNBOUNDED,
    PL_CURRENT_ROW,
    PL_OFFSET_BOUNDARY
} pl_boundary_kind;

typedef struct pl_frame_boundary {
    pl_boundary_kind kind;
    const pl_expr *offset; // negative for PRECEDING
} pl_frame_boundary;

typedef struct pl_window_function {
    const pl_expr *function; // NULL if there is no window that could be read, and then the rest is empty
    pl_exprs partition_spec;
    pl_exprs order_spec; // PL_EXPR_ORDER items
    pl_frame_type frame_type;
    pl_frame_boundary lower, upper;
    bool is_partial; // some keys are hidden
} pl_window_function;

// `item` is one of a window operator's PL_FUNCTIONS.
pl_window_function pl_window_function_of(pl_arena *arena, const pl_expr *item);

// Every row of a partition gets the same frame, as in a total and unlike a running sum.
static inline bool pl_frame_is_whole_partition(const pl_window_function *window) {
    return window->lower.kind == PL_UNBOUNDED && window->upper.kind == PL_UNBOUNDED;
}

#endif
