#include "shapes.h"

#include "analysis/joins.h"
#include "analysis/stages.h"
#include "analysis/statistics.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "fix/sql.h"

enum {
    TIMES_LARGER = 100,
    SHOWN_KEYS = 8
};

bool pl_is_negligible(pl_lint *lint, pl_op *op) {
    const pl_statistics *stats = pl_statistics_of(lint->analysis, op);
    if (pl_has_few_rows(stats) || (stats->size.evidence == PL_SIZE_GIVEN && stats->size.bytes <= PL_MIB))
        return true;
    double rows = pl_measured_rows(lint->analysis, op), all_rows = (double)lint->query->total.input_rows;
    return rows >= 0 && rows <= PL_FEW_ROWS && all_rows > PL_FEW_ROWS && all_rows > rows * TIMES_LARGER;
}

bool pl_shrinks_below(pl_lint *lint, const pl_op *before, const pl_op *after, double share) {
    double rows = pl_measured_rows(lint->analysis, before), left = pl_measured_rows(lint->analysis, after);
    return rows > PL_FEW_ROWS && left >= 0 && left < rows * share;
}

double pl_measured_bytes(pl_lint *lint, pl_op *op) {
    pl_size size = pl_statistics_of(lint->analysis, op)->size;
    return pl_size_is_measured(size) && !size.is_bound ? size.bytes : 0;
}

const char *pl_show_amount(pl_lint *lint, pl_op *op) {
    const char *tables = pl_name_rows(lint->analysis, op);
    double bytes = pl_measured_bytes(lint, op), rows = pl_measured_rows(lint->analysis, op);
    const char *amount = bytes > 0  ? pl_format_bytes(lint->arena, bytes)
                         : rows > 0 ? pl_format_plural(lint->arena, rows, "row")
                                    : "the rows";
    return pl_format(lint->arena, "%s of %s", amount, tables);
}

const char *pl_show_keys(pl_lint *lint, const pl_op *op, const pl_exprs *keys) {
    pl_buf list = {.arena = lint->arena};
    for (size_t i = 0; i < keys->count && i <= SHOWN_KEYS; i++)
        pl_buf_printf(&list, "%s%s", i ? ", " : "",
                      i < SHOWN_KEYS ? pl_sql_show(lint->analysis, op, keys->items[i]) : "...");
    return keys->count > 1 ? pl_format(lint->arena, "(%s)", pl_buf_text(&list)) : pl_buf_text(&list);
}

const char *pl_name_step(const pl_op *step) {
    return pl_op_is(step, PL_OP_WINDOW) ? "window" : pl_op_has(step, PL_IS_JOIN) ? "join" : "aggregate";
}

// INTERSECT and EXCEPT end in a distinct that the user did not write, and Spark may push their join far below it.
static bool *find_set_operations(const pl_plan *plan) {
    bool *holds = PL_NEW_ARRAY(plan->arena, bool, plan->ops.count);
    for (size_t i = plan->ops.count; i-- > 0;) {
        pl_op *op = plan->ops.items[i];
        holds[i] |= pl_op_has(op, PL_IS_JOIN) && pl_may_be_set_operation(op);
        if (holds[i] && pl_op_consumer(op) && !pl_op_is(op->parent, PL_OP_UNION))
            holds[op->parent->index] = true;
    }
    return holds;
}

bool pl_is_users_distinct(pl_lint *lint, const pl_aggregation *steps) {
    const bool *holds_set_operation = lint->state =
        lint->state ? lint->state : find_set_operations(lint->analysis->plan);
    // Under an Expand it is a ROLLUP, or Spark's way to several DISTINCT functions.
    if (pl_op_is(pl_skip_selection(pl_op_input(steps->first, 0)), PL_OP_EXPAND))
        return false;
    pl_op *above = pl_op_skip_up(pl_op_consumer(steps->last));
    return !holds_set_operation[steps->last->index] &&
           !(pl_op_has(above, PL_IS_JOIN) && pl_may_be_set_operation(above));
}
