#include "lint/results.h"

#include <stdlib.h>

#include "base/buf.h"
#include "lint/rule.h"
#include "secrets/secrets.h"

void pl_results_add_unchecked(pl_results *results, const struct pl_rule *rule, size_t offset, const char *reason,
                              bool is_damage) {
    PL_PUSH(results->arena, results->unchecked, (pl_unchecked){rule, offset, reason, results->plans, is_damage});
}

void pl_results_add_note(pl_results *results, size_t offset, const char *text) {
    pl_results_add_unchecked(results, NULL, offset, text, false);
    PL_LAST(results->unchecked).is_note = true;
}

void pl_results_add_error(pl_results *results, size_t offset, const char *message) {
    PL_PUSH(results->arena, results->errors, (pl_remark){offset, message});
}

static bool holds_mask(pl_arena *arena, const pl_fix *fix) {
    bool holds = pl_holds_mask(arena, pl_str_of(fix->text)) || pl_holds_mask(arena, pl_str_of(fix->rewrite));
    PL_EACH (i, fix->edits)
        holds |= pl_holds_mask(arena, pl_str_of(fix->edits.items[i].target)) ||
                 pl_holds_mask(arena, pl_str_of(fix->edits.items[i].code));
    return holds;
}

// An exact fix was worked out from the mask, whose length and letters are not the secret's, so it may be wrong even
// with the secret put back.
static pl_fix without_secret(pl_arena *arena, const pl_finding *finding) {
    if (finding->fix.applicability == PL_FIX_MANUAL)
        return pl_manual_fix(pl_format(arena, "%s; the asterisks stand for a secret", finding->fix.text));
    return pl_manual_fix(
        pl_format(arena, "the fix would hold a secret, so it is not shown; `planlint rules %s` says how to write it",
                  finding->rule->name));
}

void pl_results_add(pl_results *results, pl_finding *finding) {
    if (holds_mask(results->arena, &finding->fix))
        finding->fix = without_secret(results->arena, finding);
    // Several plans of one file can have the same fault.
    void **slot = pl_map_slot(results->arena, &results->fingerprints, pl_finding_fingerprint(finding, 0));
    size_t *earlier = *slot = *slot ? *slot : PL_NEW(results->arena, size_t);
    finding->fingerprint = pl_finding_fingerprint(finding, (*earlier)++);
    finding->order = results->findings.count;
    PL_PUSH(results->arena, results->findings, finding);
}

static void keep_counted(pl_finding **findings, size_t *count) {
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (findings[i]->occurrences)
            findings[kept++] = findings[i];
    *count = kept;
}

void pl_results_sweep(pl_results *results) {
    keep_counted(results->findings.items, &results->findings.count);
    PL_EACH (i, results->findings) {
        pl_finding *finding = results->findings.items[i];
        if (finding->folded_into && !finding->folded_into->occurrences)
            finding->folded_into = NULL;
        keep_counted(finding->symptoms.items, &finding->symptoms.count);
    }
}

void pl_results_include(pl_results *results, const pl_results *more, size_t table_sizes) {
    pl_arena *arena = results->arena;
    PL_EACH (i, more->findings) {
        more->findings.items[i]->order = results->findings.count;
        PL_PUSH(arena, results->findings, more->findings.items[i]);
    }
    PL_EACH (i, more->unchecked)
        PL_PUSH(arena, results->unchecked, more->unchecked.items[i]);
    results->plans += more->plans;
    results->logs += more->logs;
    results->silenced = pl_rules_union(results->silenced, more->silenced);
    if (!results->matched_tables)
        results->matched_tables = PL_NEW_ARRAY(arena, bool, table_sizes);
    for (size_t i = 0; more->matched_tables && i < table_sizes; i++)
        results->matched_tables[i] |= more->matched_tables[i];
}

static int descending(double a, double b) {
    return (a < b) - (a > b);
}

static int worst_first(const void *left, const void *right) {
    const pl_finding *a = *(pl_finding *const *)left, *b = *(pl_finding *const *)right;
    int order = descending(a->severity, b->severity);
    // Of errors, the first failure is the one that caused the others.
    if (!order && a->severity == PL_ERROR)
        order = a->instant && b->instant ? descending((double)b->instant, (double)a->instant)
                                         : descending(a->instant != 0, b->instant != 0);
    order = order ? order : descending(a->task_ms, b->task_ms);
    order = order ? order : descending(a->bytes, b->bytes);
    order = order ? order : descending(!a->folded_into, !b->folded_into); // a cause before its symptom
    return order ? order : descending((double)b->order, (double)a->order);
}

void pl_sort_findings(pl_findings *findings) {
    if (findings->count > 1)
        qsort(findings->items, findings->count, sizeof(pl_finding *), worst_first);
}
