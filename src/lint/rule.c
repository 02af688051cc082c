#include "lint/rule.h"

#include "base/hash.h"

void pl_relate(pl_lint *lint, pl_finding *finding, pl_op *op, const char *label) {
    if (op && op != finding->at.op)
        PL_PUSH(lint->arena, finding->related, (pl_mark){op, label});
}

pl_finding *pl_report(pl_lint *lint, pl_op *op, const char *identity) {
    uint64_t key = pl_hash_str((uint64_t)(lint->rule - lint->settings->registry->rules), pl_str_of(identity));
    void **slot = pl_map_slot(lint->arena, lint->identities, key);
    pl_finding *finding = *slot;
    if (finding) {
        finding->occurrences++;
        pl_relate(lint, finding, op, "the same here");
        return NULL;
    }
    finding = *slot = PL_NEW(lint->arena, pl_finding);
    *finding = (pl_finding){
        .rule = lint->rule, .severity = lint->rule->severity, .at.op = op, .identity = identity, .occurrences = 1};
    finding->query = op ? op->plan->query : NULL;
    PL_PUSH(lint->arena, *lint->findings, finding);
    return finding;
}

void pl_report_unchecked(pl_lint *lint, const pl_op *op, const char *reason) {
    pl_results_add_unchecked(lint->results, lint->rule, op ? op->offset : PL_NOWHERE, reason, false);
}
