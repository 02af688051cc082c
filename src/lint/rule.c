#include "lint/rule.h"

pl_finding *pl_report(pl_lint *lint, pl_op *op, const char *identity) {
    pl_finding *finding = PL_NEW(lint->arena, pl_finding);
    *finding = (pl_finding){
        .rule = lint->rule,
        .severity = lint->rule->severity,
        .at = pl_mark_at(op, NULL),
        .stage = lint->stage          ? lint->stage
                 : op && op->measured ? op->measured->stage
                                      : NULL,
        .is_about_stage = lint->stage != NULL,
        .identity = identity,
        .occurrences = 1,
    };
    pl_place_at_query(finding, lint->query);
    PL_PUSH(lint->arena, lint->results->findings, finding);
    return finding;
}

void pl_relate(pl_lint *lint, pl_finding *finding, pl_op *op, const char *label) {
    if (op && op != finding->at.op)
        PL_PUSH(lint->arena, finding->related, pl_mark_at(op, label));
}

void pl_place_at_stage(pl_finding *finding, const pl_stage *stage) {
    finding->stage = stage;
    pl_place_at_query(finding, stage ? stage->query : NULL);
}

void pl_place_at_query(pl_finding *finding, const pl_query *query) {
    finding->query = query;
    finding->stream = query ? query->stream : NULL;
}

void pl_report_unchecked(pl_lint *lint, const pl_op *op, const char *reason) {
    pl_results_add_unchecked(lint->results, lint->rule, op ? op->offset : PL_NOWHERE, reason, false);
}
