#include "analysis/describe.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "lint/runtime.h"

enum {
    RATIO = 5,
    MIN_ROWS = 100000
};

static void check_operator(pl_lint *lint, pl_op *join) {
    pl_arena *arena = lint->arena;
    double rows = join->measured->rows;
    if (!pl_op_has(join, PL_IS_JOIN) || rows < MIN_ROWS)
        return;
    pl_op *left = pl_op_input(join, 0);
    pl_op *right = pl_op_input(join, 1);
    double left_rows = pl_measured_rows(lint, left);
    double right_rows = pl_measured_rows(lint, right);
    double larger = left_rows > right_rows ? left_rows : right_rows;
    if (left_rows <= 0 || right_rows <= 0 || rows < RATIO * larger)
        return;
    const pl_stage *stage = join->measured->stage;
    const char *keys = pl_describe_join_keys(join);
    pl_finding *finding = pl_report(lint, join, pl_identify_work(lint, stage, join));
    finding->message =
        pl_format(arena, "%s emits %s, %s times its larger input", pl_name_stage_inline(arena, stage, join),
                  pl_format_plural(arena, rows, "row"), pl_format_count(arena, rows / larger));
    finding->cost = pl_format(arena, "it joins %s of %s with %s of %s; %s", pl_format_plural(arena, left_rows, "row"),
                              pl_name_rows(lint->analysis, left), pl_format_count(arena, right_rows),
                              pl_name_rows(lint->analysis, right), pl_stage_share(lint, stage));
    if (*keys) {
        finding->likely_cause = pl_format(arena, "both sides repeat the values of %s", keys);
        finding->fix.text =
            "add the missing column to the join's keys, or make one side unique on them with .groupBy(...) "
            "or .dropDuplicates([...])";
    } else {
        finding->fix.text = "give the join an equality between its sides, or aggregate each side before it";
    }
    finding->task_ms = (double)stage->total.run_ms;
    finding->wall_ms = stage->run_ms.max;
    finding->cause = *keys ? NULL : join;
    finding->root_cause = PL_CAUSE_EXPLOSION;
}

const pl_check pl_check_exploding_join = {.reports_effect = true, .measured = check_operator};
