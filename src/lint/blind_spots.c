#include "lint/blind_spots.h"

#include "plan/arguments.h"

static bool lacks_metrics(const pl_plan *plan) {
    if (plan->query->outcome != PL_SUCCEEDED || !pl_has_read_rows(&plan->query->total) || plan->ops.count < 2)
        return false;
    PL_EACH (i, plan->ops)
        if (plan->ops.items[i]->measured && pl_op_runs(plan->ops.items[i]))
            return false;
    return true;
}

void pl_report_blind_spots(const pl_plan *plan, bool wants_metrics, pl_results *results) {
    PL_EACH (i, plan->damage)
        pl_results_add_unchecked(results, NULL, plan->damage.items[i].offset, plan->damage.items[i].message, true);
    const pl_op *unknown = NULL, *command = NULL;
    size_t unknowns = 0;
    PL_EACH (i, plan->ops) {
        const pl_op *op = plan->ops.items[i];
        if (pl_op_is(op, PL_OP_UNKNOWN) && pl_op_runs(op) && !op->cut &&
            (op->inputs.count || (op->parent && !pl_op_is(op->parent, PL_OP_COMMAND_RESULT))) && !unknowns++)
            unknown = op;
        if (pl_op_is(op, PL_OP_COMMAND) && !op->inputs.count && op->end > op->index + 2 && pl_op_runs(op) &&
            !pl_query_is_logged(plan->query))
            command = op;
    }
    if (unknown)
        pl_results_add_unchecked(
            results, NULL, unknown->offset,
            pl_format(
                results->arena, "%s%s is not an operator that planlint knows, so nothing is assumed about its rows",
                pl_op_title(unknown), unknowns > 1 ? pl_format(results->arena, ", like %zu more,", unknowns - 1) : ""),
            false);
    if (command)
        pl_results_add_unchecked(results, NULL, command->offset,
                                 "this command prints only the logical plan of its query; explain the query itself",
                                 false);
    if (wants_metrics && lacks_metrics(plan))
        pl_results_add_unchecked(results, NULL, PL_NOWHERE, "the log ties no metrics to the operators of its plan",
                                 false);
}

void pl_report_unread_argument(const pl_ops *running, pl_results *results) {
    PL_EACH (i, *running) {
        pl_op *op = running->items[i];
        pl_role role;
        if (!pl_op_has_unread(op, &role))
            continue;
        const char *why = pl_op_may_hold(op, role, PL_AN_ELISION)
                              ? "was cut short by Spark; raise spark.sql.debug.maxToStringFields"
                              : "could not be read";
        pl_results_add_unchecked(results, NULL, op->offset,
                                 pl_format(results->arena, "part of %s %s", pl_op_title(op), why), false);
        return;
    }
}
