#include "analysis/describe.h"
#include "analysis/stages.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "lint/runtime.h"

enum {
    RATIO = 5,
    MIN_ROWS = 100000
};

typedef struct explosion {
    double rows, left_rows, right_rows;
    double times; // its larger input
} explosion;

static bool find_explosion(pl_analysis *analysis, pl_op *join, explosion *found) {
    if (!pl_op_has(join, PL_IS_JOIN) || join->measured->rows < MIN_ROWS)
        return false;
    double left = pl_measured_rows(analysis, pl_op_input(join, 0)),
           right = pl_measured_rows(analysis, pl_op_input(join, 1));
    if (left <= 0 || right <= 0)
        return false;
    *found = (explosion){join->measured->rows, left, right, join->measured->rows / (left > right ? left : right)};
    return found->times >= RATIO;
}

static void report(pl_lint *lint, pl_op *join, const explosion *found) {
    pl_arena *arena = lint->arena;
    const pl_stage *stage = join->measured->stage;
    pl_finding *finding = pl_report(lint, join, pl_identify_work(lint, stage, join));
    finding->message =
        pl_format(arena, "%s emits %s, %s times its larger input", pl_name_stage_inline(arena, stage, join),
                  pl_format_plural(arena, found->rows, "row"), pl_format_count(arena, found->times));
    finding->cost =
        pl_format(arena, "it joins %s of %s with %s of %s; %s", pl_format_plural(arena, found->left_rows, "row"),
                  pl_name_rows(lint->analysis, pl_op_input(join, 0)), pl_format_count(arena, found->right_rows),
                  pl_name_rows(lint->analysis, pl_op_input(join, 1)), pl_stage_share(lint, stage));
    if (pl_op_has_items(join, PL_LEFT_KEYS)) {
        finding->likely_cause = pl_format(arena, "both sides repeat the values of %s", pl_describe_join_keys(join));
        finding->fix.text =
            "if those pairs are not wanted, add the missing column to the join's keys, or make one side unique "
            "on them, which changes the result; if they are, join the tables that drop rows first";
    } else {
        finding->fix.text = "give the join an equality between its sides, or aggregate each side before it";
        finding->cause = join;
    }
    pl_charge(finding, &stage->total);
    finding->wall_ms = stage->run_ms.max;
    finding->root_cause = PL_CAUSE_EXPLOSION;
}

static void check_operator(pl_lint *lint, pl_op *join) {
    explosion found;
    if (find_explosion(lint->analysis, join, &found))
        report(lint, join, &found);
}

const pl_check pl_check_exploding_join = {.reports_effect = true, .measured = check_operator};
