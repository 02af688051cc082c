#include "lint/impact.h"

// Shares of the run, with floors below which nothing is worth a reader's time.
#define MATTERS 0.05
#define WORTH_KNOWING 0.01
enum {
    FLOOR_MS = 1000,
    WORTH_KNOWING_FLOOR_MS = 60 * 1000,
    FEW_ROWS = 1000,
    MAX_STAGES = 16, // counted for one finding
};

typedef struct stages {
    const pl_stage *items[MAX_STAGES];
    size_t count;
} stages;

static void add_stage(stages *touched, const pl_stage *stage) {
    for (size_t i = 0; i < touched->count; i++)
        if (touched->items[i] == stage)
            return;
    if (stage && touched->count < MAX_STAGES)
        touched->items[touched->count++] = stage;
}

// Its own stage, and those on the other side of the shuffles that it is or reads.
static void add_stages_of(stages *touched, const pl_op *op) {
    if (!op || !op->measured)
        return;
    add_stage(touched, op->measured->stage);
    add_stage(touched, op->measured->reader);
    for (size_t i = 0; pl_op_has(op, PL_IS_JOIN) && i < op->inputs.count; i++) {
        const pl_op *input = op->inputs.items[i];
        while (pl_op_has(input, PL_IS_PLUMBING) || pl_op_is(input, PL_OP_SORT) || pl_op_is(input, PL_OP_BROADCAST))
            input = pl_op_input(input, 0);
        add_stage(touched, input && input->measured ? input->measured->stage : NULL);
    }
}

// By operator index: whether it, and everything under it, is known to have handled only a few rows.
static bool *find_few_rows(const pl_plan *plan) {
    bool *few = PL_NEW_ARRAY(plan->arena, bool, plan->ops.count);
    for (size_t i = plan->ops.count; i-- > 0;) {
        const pl_op *op = plan->ops.items[i];
        few[i] = op->measured && op->measured->rows < FEW_ROWS && (op->measured->rows >= 0 || op->inputs.count);
        PL_EACH (input, op->inputs)
            few[i] &= few[op->inputs.items[input]->index];
    }
    return few;
}

bool pl_is_weighed(const pl_finding *finding) {
    return finding->task_ms > 0 || finding->is_about_stage || finding->rule->check->reports_effect;
}

static void weigh(const pl_app *app, pl_finding *finding, const bool *few_rows) {
    const pl_op *op = finding->at.op;
    stages touched = {0};
    add_stages_of(&touched, op);
    PL_EACH (mark, finding->related)
        add_stages_of(&touched, finding->related.items[mark].op);
    finding->stage = touched.count ? touched.items[0] : NULL;
    finding->task_ms = touched.count ? 0 : (double)finding->query->total.run_ms;
    for (size_t stage = 0; stage < touched.count; stage++)
        finding->task_ms += (double)touched.items[stage]->total.run_ms;
    if (finding->stage && finding->stage->tasks.count < (size_t)finding->stage->cores)
        finding->wall_ms = (double)pl_app_elapsed(app, finding->stage->start, finding->stage->end);
    if (op && few_rows[op->index] && !pl_op_is(op, PL_OP_SCAN))
        finding->severity = PL_INFO;
    finding->keeps_severity |= finding->severity == PL_ERROR;
}

void pl_weigh_findings(const pl_lint *lint) {
    if (!lint->app->is_logged || !lint->analysis)
        return;
    const bool *few_rows = find_few_rows(lint->analysis->plan);
    PL_EACH (i, lint->results->findings)
        if (!pl_is_weighed(lint->results->findings.items[i]))
            weigh(lint->app, lint->results->findings.items[i], few_rows);
}

static bool reaches(const pl_app *app, const pl_finding *finding, double share, double floor_ms) {
    int64_t all_ms = app->total.held_ms > app->total.run_ms ? app->total.held_ms : app->total.run_ms;
    return (finding->task_ms >= floor_ms && finding->task_ms >= finding->floor_ms &&
            finding->task_ms >= share * (double)all_ms) ||
           (finding->wall_ms >= floor_ms && finding->wall_ms >= share * (double)app->busy_ms);
}

bool pl_apply_threshold(const pl_app *app, pl_finding *finding) {
    if (!app->is_logged || finding->keeps_severity || reaches(app, finding, MATTERS, FLOOR_MS))
        return true;
    finding->severity = PL_INFO;
    return !finding->rule->check->reports_effect || reaches(app, finding, WORTH_KNOWING, WORTH_KNOWING_FLOOR_MS);
}
