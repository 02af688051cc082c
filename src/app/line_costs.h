// What each line that ran an action cost.
#ifndef PL_APP_LINE_COSTS_H
#define PL_APP_LINE_COSTS_H

#include "app/application.h"

typedef struct pl_line_cost pl_line_cost;
typedef PL_VEC(pl_line_cost *) pl_line_costs;

struct pl_line_cost {
    const pl_call *call;
    pl_metrics total;
    int64_t stages;
    int64_t elapsed_ms, last_end; // for how long one of its stages was running, and until when
    pl_line_costs callers;        // of a line in a helper, the same for each line that called it
};

// The most CPU time first. There are none unless the application was traced.
pl_line_costs pl_costs_by_line(pl_arena *arena, const pl_app *app);

#endif
