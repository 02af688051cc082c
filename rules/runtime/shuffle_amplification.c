#include "analysis/stages.h"
#include "base/units.h"
#include "lint/runtime.h"

enum {
    BYTE_RATIO = 3,
    ROW_RATIO = 2, // below it the rows are only wider in a shuffle than in a columnar file
    BYTE_RATIO_ALONE = 10,
};
#define MIN_BYTES (32 * PL_MIB)
#define UNSIZED_SHARE 0.1

typedef struct survey {
    double rows, unsized_rows; // from sources; the second from those that report no bytes
    size_t shuffles;
    pl_op *largest;
    double read_bytes;
    bool is_bound;          // those are the sizes of the files
    bool reads_old_shuffle; // one that an earlier query wrote, which is input of an unknown size
} survey;

static bool reports_bytes(const pl_lint *lint, const pl_op *source) {
    if (pl_op_is(source, PL_OP_SCAN) && source->measured->bytes > 0)
        return true;
    bool may_be_undercounted = pl_op_is(source, PL_OP_SCAN) && pl_app_spark_at_least(lint->app, 4, 1);
    return (pl_op_is(source, PL_OP_SCAN) || pl_op_is(source, PL_OP_CACHE_SCAN)) && !may_be_undercounted &&
           source->measured->stage->total.input_bytes > 0;
}

static survey survey_plan(const pl_lint *lint) {
    survey found = {0};
    PL_EACH (i, lint->analysis->plan->ops) {
        pl_op *op = lint->analysis->plan->ops.items[i];
        found.reads_old_shuffle |= pl_op_is(op, PL_OP_SHUFFLE) && op->scope == PL_SCOPE_MAIN && !op->measured;
        if (!op->measured || !pl_op_runs(op))
            continue;
        if (!op->inputs.count && op->measured->rows > 0) {
            found.rows += op->measured->rows;
            found.unsized_rows += reports_bytes(lint, op) ? 0 : op->measured->rows;
        }
        if (pl_op_is(op, PL_OP_SHUFFLE) && op->measured->shuffle_bytes > 0) {
            found.shuffles++;
            if (!found.largest || op->measured->shuffle_bytes > found.largest->measured->shuffle_bytes)
                found.largest = op;
        }
    }
    return found;
}

// An operator in the shuffle's own stage that at least doubled the rows.
static pl_op *find_multiplier(const pl_lint *lint, const pl_op *shuffle) {
    const pl_ops *ops = pl_stage_ops(lint->analysis, shuffle->measured->stage);
    PL_EACH (i, *ops) {
        pl_op *op = ops->items[i];
        double most = 0;
        PL_EACH (input, op->inputs) {
            double rows = pl_measured_rows(lint->analysis, op->inputs.items[input]);
            most = rows > most ? rows : most;
        }
        if (most > 0 && op->measured->rows >= ROW_RATIO * most && !pl_op_is(op, PL_OP_UNION))
            return op;
    }
    return NULL;
}

static void explain(pl_lint *lint, pl_finding *finding, const survey *plan, bool has_more_rows) {
    pl_op *multiplier = find_multiplier(lint, plan->largest);
    if (multiplier) {
        finding->likely_cause =
            pl_format(lint->arena, "%s multiplies the rows before the shuffle", pl_op_title(multiplier));
        finding->fix.text =
            pl_op_is(multiplier, PL_OP_GENERATE) ? "shuffle or aggregate first, and explode afterwards"
            : pl_op_is(multiplier, PL_OP_EXPAND)
                ? "aggregate by all the keys first, then apply the cube, rollup or distinct counts to that"
                : "aggregate or deduplicate each side on the join's keys before joining";
        finding->cause = multiplier;
        finding->symptom_of = PL_CAUSE_EXPLOSION;
    } else if (has_more_rows && plan->shuffles > 1) {
        finding->likely_cause = pl_format(lint->arena, "the rows pass through %zu shuffles", plan->shuffles);
        finding->fix.text = "put the joins, windows and aggregates that share a key next to each other, and remove "
                            ".repartition(...) calls between them";
    } else {
        finding->likely_cause = "the rows are far wider in the shuffle than in the files";
        finding->fix.text = "select only the needed columns before the shuffle, and derive wide ones after it";
    }
}

static bool find_amplification(const pl_lint *lint, const pl_query *query, survey *found) {
    double shuffled = (double)query->total.shuffle_write_bytes;
    bool is_bound = pl_input_is_undercounted(lint->app, query);
    double read = (double)(is_bound ? query->file_bytes : query->total.input_bytes);
    if (!lint->analysis || shuffled < MIN_BYTES || !read || shuffled < BYTE_RATIO * read)
        return false;
    *found = survey_plan(lint);
    found->read_bytes = read;
    found->is_bound = is_bound;
    // Compressed columns always grow some times over as rows, which is nothing to act on.
    return found->largest && !found->reads_old_shuffle && found->rows &&
           found->unsized_rows <= UNSIZED_SHARE * found->rows &&
           ((double)query->total.shuffle_write_rows >= ROW_RATIO * found->rows || shuffled >= BYTE_RATIO_ALONE * read);
}

static void report(pl_lint *lint, const pl_metrics *total, survey plan) {
    pl_arena *arena = lint->arena;
    double shuffled = (double)total->shuffle_write_bytes, read = plan.read_bytes;
    bool has_more_rows = (double)total->shuffle_write_rows >= ROW_RATIO * plan.rows;
    const pl_measured *largest = plan.largest->measured;
    pl_finding *finding = pl_report(lint, plan.largest, pl_identify_work(lint, largest->stage, plan.largest));
    finding->message =
        pl_format(arena, "the query shuffles %s, %.1f times the %s that it %s", pl_format_bytes(arena, shuffled),
                  shuffled / read, pl_format_bytes(arena, read), plan.is_bound ? "scans" : "reads");
    finding->cost = pl_format(
        arena, "it reads %s and shuffles %s; the largest shuffle writes %s", pl_format_plural(arena, plan.rows, "row"),
        pl_format_count(arena, (double)total->shuffle_write_rows), pl_format_bytes(arena, largest->shuffle_bytes));
    explain(lint, finding, &plan, has_more_rows);
    finding->task_ms =
        (double)largest->stage->total.run_ms + (largest->reader ? (double)largest->reader->total.run_ms : 0);
}

static void check_query(pl_lint *lint, const pl_query *query) {
    survey found;
    if (find_amplification(lint, query, &found))
        report(lint, &query->total, found);
}

const pl_check pl_check_shuffle_amplification = {.reports_effect = true, .query = check_query};
