// Most date functions map a run of days to one value. This finds that run, for a function and one of its values.
#ifndef PL_FIX_PERIODS_H
#define PL_FIX_PERIODS_H

#include "base/calendar.h"
#include "plan/expr.h"

// What in a test could be a folded current_date(), such that the period moves along with it.
typedef enum pl_period_anchor {
    PL_NO_ANCHOR,
    PL_DAY_ANCHOR,
    PL_YEAR_ANCHOR
} pl_period_anchor;

typedef struct pl_period {
    int64_t first, after;     // days since 1970
    const pl_expr *argument;  // whose value must lie in it
    const pl_data_type *type; // of the argument, where the function fixes that; bigint for seconds since 1970
    bool is_reversed;         // later days give smaller values
    pl_period_anchor anchor;
    int64_t anchor_value; // the day or the year
} pl_period;

// False if `call` is no such function, or never gives `value`.
bool pl_solve_period(pl_arena *arena, const pl_expr *call, pl_str value, pl_period *period);

// Sets the ends of `period` to those of the year, month or day that `date` names, by the parts that it has.
bool pl_period_of_date(pl_date date, pl_period *period);
// The same for `count` months from the start of the one that `date` is in.
bool pl_period_of_months(pl_date date, int count, pl_period *period);

// The same for a date or timestamp that is cast to a string which starts with `prefix`.
bool pl_solve_date_prefix(pl_arena *arena, const pl_expr *cast, pl_str prefix, pl_period *period);

#endif
