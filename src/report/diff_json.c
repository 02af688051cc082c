#include "report/diff.h"

#include "report/json_output.h"

static json_t *line_of(const pl_checked *checked, size_t offset) {
    return pl_json_at_least((double)pl_locate(checked, offset).line, 1);
}

static json_t *operator_json(const pl_checked *checked, const pl_op *op) {
    if (!op)
        return json_null();
    pl_position position = pl_locate(checked, op->offset);
    return json_pack("{so so sI sI}", "operator", pl_json_span(checked->arena, op->name), "node",
                     pl_json_at_least(op->id, 0), "line", (json_int_t)position.line, "column",
                     (json_int_t)position.column);
}

static json_t *changes_json(const pl_review *review, const pl_changes *changes) {
    static const char *const PLANS[] = {"both", "initial", "final"};
    json_t *list = json_array();
    PL_EACH (i, *changes) {
        const pl_change *change = changes->items[i];
        json_array_append_new(
            list, json_pack("{ss so ss sI sb so so}", "kind", pl_topic_name(change->topic), "message",
                            pl_json_text(review->new->arena, change->message), "plan", PLANS[change->seen_in], "places",
                            (json_int_t)change->occurrences, "folded", change->is_folded, "old",
                            operator_json(review->old, change->old), "new", operator_json(review->new, change->new)));
    }
    return list;
}

static json_t *findings_json(const pl_checked *checked, const pl_findings *findings) {
    json_t *list = json_array();
    PL_EACH (i, *findings) {
        const pl_finding *finding = findings->items[i];
        json_array_append_new(list, json_pack("{ss ss so so so ss}", "rule", finding->rule->name, "severity",
                                              pl_severity_name(finding->severity), "line",
                                              line_of(checked, finding->at.op ? finding->at.op->offset : PL_NOWHERE),
                                              "message", pl_json_text(checked->arena, finding->message), "fix",
                                              pl_json_text(checked->arena, finding->fix.text), "fingerprint",
                                              pl_fingerprint_text(checked->arena, finding)));
    }
    return list;
}

static json_t *plan_json(const pl_review *review, const pl_reviewed_plan *plan) {
    const pl_plan_diff *diff = &plan->diff;
    json_t *gaps = json_array();
    PL_EACH (i, diff->gaps)
        json_array_append_new(gaps, pl_json_text(review->new->arena, diff->gaps.items[i].reason));
    return json_pack("{so so so so so so}", "old_line",
                     line_of(review->old, diff->old ? diff->old->offset : PL_NOWHERE), "new_line",
                     line_of(review->new, diff->new ? diff->new->offset : PL_NOWHERE), "changes",
                     changes_json(review, &diff->changes), "gained", findings_json(review->new, &plan->gained), "lost",
                     findings_json(review->old, &plan->lost), "not_compared", gaps);
}

void pl_add_diff_json(pl_buf *out, const pl_review *review) {
    json_t *plans = json_array();
    PL_EACH (i, review->plans)
        json_array_append_new(plans, plan_json(review, &review->plans.items[i]));
    pl_json_add(out, "",
                json_pack("{si sb so so so s[]}", "version", 1, "same", !review->differs, "old",
                          pl_json_text(out->arena, review->old->path), "new",
                          pl_json_text(out->arena, review->new->path), "plans", plans, "errors"));
    pl_buf_puts(out, "\n");
}

static void end_errors(const pl_style *style, const pl_totals *totals, const pl_output *kept, pl_buf *out) {
    (void)style;
    (void)totals;
    pl_buf_puts(out, "{\"version\": 1, \"same\": null, \"plans\": [");
    pl_json_add_list(out, "errors", &kept->channels[PL_ERRORS]);
    pl_buf_puts(out, "]}\n");
}

const pl_reporter pl_diff_json_reporter = {"json", ",\n", .render = pl_json_render_errors, .end = end_errors};
