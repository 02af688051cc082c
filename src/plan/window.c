#include "plan/window.h"

static pl_frame_boundary boundary_of(const pl_expr *bound) {
    if (pl_expr_is_call(bound, "specialframeboundary")) // RAPIDS' wrapper
        bound = bound->first;
    if (!bound || bound->is_partial)
        return (pl_frame_boundary){PL_UNKNOWN_BOUNDARY};
    if (pl_expr_is_call(bound, "unboundedpreceding$") || pl_expr_is_call(bound, "unboundedfollowing$"))
        return (pl_frame_boundary){PL_UNBOUNDED};
    return pl_expr_is_call(bound, "currentrow$") ? (pl_frame_boundary){PL_CURRENT_ROW}
                                                 : (pl_frame_boundary){PL_OFFSET_BOUNDARY, bound};
}

// "specifiedwindowframe(RowFrame, -1, currentrow$())"
static void read_frame(pl_window_function *window, const pl_expr *frame) {
    if (frame->count != 3)
        return;
    window->frame_type = pl_str_is(frame->first->text, "RowFrame")     ? PL_ROW_FRAME
                         : pl_str_is(frame->first->text, "RangeFrame") ? PL_RANGE_FRAME
                                                                       : PL_UNKNOWN_FRAME;
    window->lower = boundary_of(frame->first->next);
    window->upper = boundary_of(frame->last);
}

pl_window_function pl_window_function_of(pl_arena *arena, const pl_expr *item) {
    pl_window_function window = {0};
    const pl_expr *over = pl_expr_is(item, PL_EXPR_ALIAS) ? item->first : item;
    if (!pl_expr_is(over, PL_EXPR_WINDOW))
        return window;
    window.function = over->first;
    window.is_partial = over->last->is_partial;
    for (const pl_expr *part = over->last->first; part; part = part->next) {
        if (pl_expr_is_call(part, "specifiedwindowframe"))
            read_frame(&window, part);
        else if (part->kind == PL_EXPR_ORDER)
            PL_PUSH(arena, window.order_spec, part);
        else if (part->kind != PL_EXPR_OPAQUE)
            PL_PUSH(arena, window.partition_spec, part);
    }
    return window;
}
