#include "analysis/tables.h"
#include "base/units.h"
#include "lint/runtime.h"

enum {
    MIN_FILES = 100,
    OPEN_MS = 20 // a guess, for scans that Spark does not time
};
#define SMALL_FILE PL_MIB
#define GOOD_FILE (128 * PL_MIB)

static void check_operator(pl_lint *lint, pl_op *scan) {
    pl_arena *arena = lint->arena;
    const pl_measured *measured = scan->measured;
    if (!pl_op_is(scan, PL_OP_SCAN) || measured->files < MIN_FILES || measured->bytes <= 0 ||
        measured->bytes / measured->files >= SMALL_FILE)
        return;
    const char *table = pl_name_rows(lint->analysis, scan);
    double stage_ms = (double)measured->stage->total.run_ms;
    double scan_ms = measured->millis > 0 ? measured->millis : OPEN_MS * measured->files;
    pl_finding *finding = pl_report(lint, scan, pl_identify_work(lint, measured->stage, scan));
    finding->message =
        pl_format(arena, "%s opens %s of %s, of %s on average", pl_name_stage_inline(arena, measured->stage, scan),
                  pl_format_plural(arena, measured->files, "file"), table,
                  pl_format_bytes(arena, measured->bytes / measured->files));
    finding->cost =
        pl_format(arena, "%s %s of task time for %s; %s", measured->millis > 0 ? "the scan took" : "its stage took",
                  pl_format_millis(arena, measured->millis > 0 ? measured->millis : stage_ms),
                  pl_format_bytes(arena, measured->bytes), pl_stage_share(lint, measured->stage));
    finding->fix.text =
        pl_format(arena, "compact %s: rewrite it with .repartition(%lld), or run OPTIMIZE on a Delta table", table,
                  (long long)(measured->bytes / GOOD_FILE) + 1);
    finding->task_ms = scan_ms < stage_ms ? scan_ms : stage_ms;
    finding->root_cause = PL_CAUSE_SMALL_FILES;
}

const pl_check pl_check_small_files = {.reports_effect = true, .measured = check_operator};
