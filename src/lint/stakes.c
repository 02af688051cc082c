#include "lint/stakes.h"

// Shares of the run, with floors below which nothing is worth a reader's time.
#define MATTERS 0.05
#define WORTH_KNOWING 0.01
enum {
    FLOOR_MS = 1000,
    WORTH_KNOWING_FLOOR_MS = 60 * 1000,
    FEW_ROWS = 1000,
    MAX_STAGES = 16, // counted for one finding
    MAX_CHAIN = 8,   // of causes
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

void pl_weigh_plan_findings(const pl_app *app, const pl_plan *plan, const pl_findings *findings) {
    const bool *few_rows = findings->count ? find_few_rows(plan) : NULL;
    PL_EACH (i, *findings) {
        pl_finding *finding = findings->items[i];
        const pl_op *op = finding->at.op;
        stages touched = {0};
        add_stages_of(&touched, op);
        PL_EACH (mark, finding->related)
            add_stages_of(&touched, finding->related.items[mark].op);
        finding->query = plan->query;
        finding->stage = touched.count ? touched.items[0] : NULL;
        finding->task_ms = touched.count ? 0 : (double)plan->query->total.run_ms;
        for (size_t stage = 0; stage < touched.count; stage++)
            finding->task_ms += (double)touched.items[stage]->total.run_ms;
        if (finding->stage && finding->stage->tasks.count < (size_t)finding->stage->cores)
            finding->wall_ms = (double)pl_app_elapsed(app, finding->stage->start, finding->stage->end);
        if (op && few_rows[op->index] && !pl_op_is(op, PL_OP_SCAN))
            finding->severity = PL_INFO;
        else if (finding->severity == PL_ERROR)
            finding->if_slight = PL_SLIGHT_IS_KEPT;
    }
}

void pl_find_causes(pl_arena *scratch, const pl_findings *findings) {
    pl_map by_op = {0};
    pl_map by_trouble = {0}; // a stage's address, or 0 for the whole query, plus the trouble
    _Static_assert(PL_TROUBLE_SPILL < sizeof(pl_stage), "the keys of two stages must not meet");
    PL_EACH (i, *findings) {
        pl_finding *finding = findings->items[i];
        if (finding->at.op && finding->if_slight != PL_SLIGHT_IS_DROPPED)
            *pl_map_slot(scratch, &by_op, (uintptr_t)finding->at.op) = finding;
        if (finding->is) {
            *pl_map_slot(scratch, &by_trouble, (uintptr_t)finding->stage + finding->is) = finding;
            *pl_map_slot(scratch, &by_trouble, finding->is) = finding;
        }
    }
    PL_EACH (i, *findings) {
        pl_finding *symptom = findings->items[i];
        if (symptom->if_slight != PL_SLIGHT_IS_DROPPED)
            continue; // the plan's own findings are folded already
        symptom->folded_into = pl_map_get(&by_op, (uintptr_t)symptom->cause);
        // What multiplies the rows weighs on all the stages after it.
        for (unsigned trouble = 1; trouble <= symptom->follows && !symptom->folded_into; trouble <<= 1)
            if (symptom->follows & trouble)
                symptom->folded_into = pl_map_get(
                    &by_trouble, (trouble == PL_TROUBLE_EXPLOSION ? 0 : (uintptr_t)symptom->stage) + trouble);
    }
}

static bool reaches(const pl_app *app, const pl_finding *finding, double share, double floor_ms) {
    int64_t all_ms = app->total.held_ms > app->total.run_ms ? app->total.held_ms : app->total.run_ms;
    return (finding->task_ms >= floor_ms && finding->task_ms >= finding->floor_ms &&
            finding->task_ms >= share * (double)all_ms) ||
           (finding->wall_ms >= floor_ms && finding->wall_ms >= share * (double)app->busy_ms);
}

bool pl_judge_by_share(const pl_app *app, pl_finding *finding) {
    if (finding->if_slight == PL_SLIGHT_IS_KEPT || reaches(app, finding, MATTERS, FLOOR_MS))
        return true;
    finding->severity = PL_INFO;
    return finding->if_slight == PL_SLIGHT_IS_INFO || reaches(app, finding, WORTH_KNOWING, WORTH_KNOWING_FLOOR_MS);
}

void pl_fold_symptoms(pl_arena *arena, const pl_findings *findings) {
    pl_finding **roots = PL_NEW_ARRAY(arena, pl_finding *, findings->count + 1);
    PL_EACH (i, *findings) {
        pl_finding *root = findings->items[i];
        size_t steps = 0;
        for (; steps < MAX_CHAIN && root->folded_into && root->folded_into->rule &&
               root->folded_into->severity >= root->severity;
             steps++)
            root = root->folded_into;
        roots[i] = steps && steps < MAX_CHAIN ? root : NULL;
    }
    PL_EACH (i, *findings) {
        findings->items[i]->folded_into = roots[i];
        if (roots[i])
            PL_PUSH(arena, roots[i]->symptoms, findings->items[i]);
    }
}
