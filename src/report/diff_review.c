// Adds the findings that were gained and lost to a comparison of plans.
#include "report/diff.h"

#include "lint/linter.h"

static const pl_results *lint(const pl_checked *checked, pl_plan *plan, pl_stage_choice choice) {
    pl_results *results = PL_NEW(checked->arena, pl_results);
    results->arena = checked->arena;
    // Rules judge the plan that ran, so they say nothing about an initial plan that was replaced.
    for (size_t i = 0; plan && choice == PL_INITIAL_PLAN && i < plan->ops.count; i++)
        if (plan->ops.items[i]->scope == PL_SCOPE_INITIAL)
            return NULL;
    if (plan)
        pl_lint_plan(checked->settings, plan, results);
    pl_sort_findings(&results->findings);
    return results;
}

// A finding is not gone where the other text only lacks the evidence for it.
static pl_findings only_in(const pl_results *results, const pl_results *other) {
    pl_map shared = {0}, unchecked = {0};
    PL_EACH (i, other->findings)
        *pl_map_slot(other->arena, &shared, other->findings.items[i]->fingerprint) = &shared;
    PL_EACH (i, other->unchecked)
        *pl_map_slot(other->arena, &unchecked, (uintptr_t)other->unchecked.items[i].rule) = &unchecked;
    pl_findings findings = {0};
    PL_EACH (i, results->findings) {
        pl_finding *finding = results->findings.items[i];
        if (!pl_map_get(&shared, finding->fingerprint) && !pl_map_get(&unchecked, (uintptr_t)finding->rule))
            PL_PUSH(results->arena, findings, finding);
    }
    return findings;
}

pl_review pl_review_plans(const pl_checked *old, const pl_checked *new, pl_plan_diffs diffs, pl_stage_choice choice) {
    pl_review review = {old, new};
    PL_EACH (i, diffs) {
        pl_reviewed_plan plan = {diffs.items[i]};
        const pl_results *before = plan.diff.changes.count ? lint(old, plan.diff.old, choice) : NULL;
        const pl_results *after = before ? lint(new, plan.diff.new, choice) : NULL;
        if (after) {
            plan.gained = only_in(after, before);
            plan.lost = only_in(before, after);
        }
        review.differs |= plan.diff.changes.count > 0;
        review.has_gaps |= plan.diff.gaps.count > 0;
        PL_EACH (gap, plan.diff.gaps)
            review.has_damage |= plan.diff.gaps.items[gap].is_damage;
        PL_PUSH(new->arena, review.plans, plan);
    }
    return review;
}
