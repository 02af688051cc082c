#include "analysis/digest.h"
#include "analysis/partitions.h"
#include "analysis/tables.h"
#include "base/units.h"
#include "fix/advice.h"
#include "lint/runtime.h"

enum {
    MIN_FILES = 100,
    OPEN_MS = 20 // a guess, for scans that Spark does not time
};
#define SMALL_FILE PL_MIB
#define GOOD_FILE (128 * PL_MIB)

static bool opens_small_files(const pl_op *scan) {
    const pl_measured *measured = scan->measured;
    return pl_op_is(scan, PL_OP_SCAN) && measured->files >= MIN_FILES && measured->bytes > 0 &&
           measured->bytes / measured->files < SMALL_FILE;
}

static const char *advise(pl_lint *lint, pl_op *scan, const char *table) {
    if (pl_op_scan(scan)->has_versions)
        return pl_format(lint->arena,
                         "compact %s, with OPTIMIZE on Delta, rewrite_data_files on Iceberg or clustering on Hudi",
                         table);
    // Without the keys, each task would write a file into every partition's folder.
    pl_exprs keys = pl_partition_columns(scan);
    const char *columns = keys.count ? pl_pyspark_columns(lint->analysis, scan, &keys) : NULL;
    return pl_format(
        lint->arena, "have the job that writes %s call .repartition(%s) first, or copy the table that way", table,
        columns ? columns : pl_format(lint->arena, "%lld", (long long)(scan->measured->bytes / GOOD_FILE) + 1));
}

static void report(pl_lint *lint, pl_op *scan) {
    pl_arena *arena = lint->arena;
    const pl_measured *measured = scan->measured;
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
    finding->fix.text = advise(lint, scan, table);
    finding->task_ms = scan_ms < stage_ms ? scan_ms : stage_ms;
    finding->root_cause = PL_CAUSE_SMALL_FILES;
    finding->symptom_of = PL_CAUSE_SMALL_OUTPUT;
    finding->table = pl_table_address(arena, scan);
}

static void check_operator(pl_lint *lint, pl_op *scan) {
    if (opens_small_files(scan))
        report(lint, scan);
}

const pl_check pl_check_small_files = {.reports_effect = true, .measured = check_operator};
