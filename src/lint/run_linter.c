#include "lint/run_linter.h"

#include "base/hash.h"
#include "lint/runner.h"
#include "lint/stakes.h"

static const char *copy_text(pl_arena *arena, const char *text) {
    return text ? pl_str_copy(arena, pl_str_of(text)) : NULL;
}

// Enough of the operator to name it once its plan is gone.
static pl_mark copy_mark(const pl_run_linter *linter, pl_mark mark) {
    pl_arena *arena = linter->results->arena;
    pl_mark copy = {mark.op, copy_text(arena, mark.label)};
    if (mark.op && !linter->plans_last) {
        pl_plan *plan = PL_NEW(arena, pl_plan);
        *plan = (pl_plan){.arena = arena, .mode = mark.op->plan->mode, .query = mark.op->plan->query};
        pl_str name = pl_str_of(pl_str_copy(arena, mark.op->name));
        copy.op = PL_NEW(arena, pl_op);
        *copy.op = (pl_op){.plan = plan,
                           .type = mark.op->type,
                           .name = name,
                           .label = name,
                           .id = mark.op->id,
                           .offset = PL_NOWHERE,
                           .stated_bytes = PL_UNKNOWN,
                           .stated_rows = PL_UNKNOWN};
    }
    return copy;
}

static void copy_finding(const pl_run_linter *linter, pl_finding *copy, const pl_finding *finding) {
    enum {
        MAX_RELATED = 4
    };
    pl_arena *arena = linter->results->arena;
    *copy = *finding;
    copy->at = copy_mark(linter, finding->at);
    memset(&copy->related, 0, sizeof copy->related);
    memset(&copy->symptoms, 0, sizeof copy->symptoms);
    copy->cause = NULL;
    copy->folded_into = NULL;
    for (size_t i = 0; i < finding->related.count && i < MAX_RELATED; i++)
        PL_PUSH(arena, copy->related, copy_mark(linter, finding->related.items[i]));
    const char **texts[] = {&copy->message, &copy->cost,        &copy->likely_cause, &copy->fix.text,
                            &copy->gain,    &copy->fix.rewrite, &copy->identity};
    for (size_t i = 0; i < PL_COUNT(texts); i++)
        *texts[i] = copy_text(arena, *texts[i]);
}

// A finding that stands for all with its identity, and what is at stake in the one of them that it shows.
typedef struct kept {
    pl_finding finding;
    double shown_ms;
} kept;

static uint64_t key_of(const pl_finding *finding) {
    return pl_hash_str((uintptr_t)finding->rule, pl_str_of(finding->identity));
}

// Says whether the finding is now the one shown.
static bool keep(pl_run_linter *linter, const pl_finding *finding) {
    pl_arena *arena = linter->results->arena;
    kept *group = pl_map_get(&linter->by_identity, key_of(finding));
    if (!group) {
        *pl_map_slot(arena, &linter->by_identity, key_of(finding)) = group = PL_NEW(arena, kept);
        PL_PUSH(arena, linter->kept, &group->finding);
    }
    pl_finding before = group->finding;
    bool by_severity = finding->if_slight != PL_SLIGHT_IS_DROPPED && finding->severity != before.severity;
    bool is_worst =
        !before.rule || (by_severity ? finding->severity > before.severity : finding->task_ms > group->shown_ms);
    if (is_worst) {
        copy_finding(linter, &group->finding, finding);
        group->shown_ms = finding->task_ms;
    }
    group->finding.occurrences = before.occurrences + finding->occurrences;
    group->finding.task_ms = before.task_ms + finding->task_ms;
    group->finding.wall_ms = before.wall_ms + finding->wall_ms;
    return is_worst;
}

static void keep_all(pl_run_linter *linter, pl_arena *scratch, const pl_findings *findings) {
    pl_find_causes(scratch, findings);
    bool *shown = PL_NEW_ARRAY(scratch, bool, findings->count + 1);
    PL_EACH (i, *findings)
        shown[i] = keep(linter, findings->items[i]);
    PL_EACH (i, *findings) {
        const pl_finding *cause = findings->items[i]->folded_into;
        pl_finding *symptom = pl_map_get(&linter->by_identity, key_of(findings->items[i]));
        if (shown[i])
            symptom->folded_into = cause ? pl_map_get(&linter->by_identity, key_of(cause)) : NULL;
    }
}

// A log can hold thousands of queries, so each rule, and damage, gets one entry.
static void keep_unchecked(pl_run_linter *linter, const pl_query *query, const pl_unchecked *entry) {
    pl_results *results = linter->results;
    uint64_t key = (uintptr_t)entry->rule + entry->is_damage;
    if (entry->is_damage && entry->rule)
        return;
    size_t *counts = pl_map_get(&linter->unchecked, key);
    if (!counts) {
        *pl_map_slot(results->arena, &linter->unchecked, key) = counts = PL_NEW(results->arena, size_t);
        pl_results_add_unchecked(results, entry->rule, PL_NOWHERE,
                                 pl_format(results->arena, "query %lld: %s", (long long)query->id, entry->reason),
                                 entry->is_damage);
    }
    ++*counts;
}

static void count_unchecked(pl_run_linter *linter) {
    pl_results *results = linter->results;
    PL_EACH (i, results->unchecked) {
        pl_unchecked *entry = &results->unchecked.items[i];
        const size_t *count = pl_map_get(&linter->unchecked, (uintptr_t)entry->rule + entry->is_damage);
        if (count && *count > 1)
            entry->reason = pl_format(results->arena, "%s (and %zu more like it)", entry->reason, *count - 1);
    }
}

static void add_to(pl_arena *arena, pl_map *lists, uint64_t key, pl_op *op) {
    pl_ops *list = pl_map_get(lists, key);
    if (!list)
        *pl_map_slot(arena, lists, key) = list = PL_NEW(arena, pl_ops);
    PL_PUSH(arena, *list, op);
}

// Each stage's operators under its address, and the shuffles that it reads under the complement of that.
static pl_map group_by_stage(pl_arena *arena, const pl_plan *plan, pl_ops *measured) {
    pl_map lists = {0};
    for (size_t i = 0; plan && i < plan->ops.count; i++) {
        pl_op *op = plan->ops.items[i];
        if (!op->measured || !pl_op_runs(op))
            continue;
        PL_PUSH(arena, *measured, op);
        add_to(arena, &lists, (uintptr_t)op->measured->stage, op);
        if (pl_op_is(op, PL_OP_SHUFFLE) && op->measured->reader)
            add_to(arena, &lists, ~(uint64_t)(uintptr_t)op->measured->reader, op);
    }
    return lists;
}

// Points the lint at the next rule that is switched on.
static bool next_rule(pl_lint *lint) {
    const pl_registry *registry = lint->settings->registry;
    for (size_t i = lint->rule ? (size_t)(lint->rule - registry->rules) + 1 : 0; i < registry->count; i++) {
        lint->rule = &registry->rules[i];
        if (pl_rules_have(lint->settings->enabled, i))
            return true;
    }
    lint->rule = NULL;
    return false;
}

static void check_measurements(pl_lint lint, const pl_query *query, pl_plan *plan) {
    pl_ops measured = {0};
    pl_map stage_ops = group_by_stage(lint.arena, plan, &measured);
    if (plan && !measured.count && query->outcome == PL_SUCCEEDED && query->total.run_ms && plan->ops.count > 1)
        pl_results_add_unchecked(lint.results, NULL, PL_NOWHERE, "the log ties no metrics to the operators of its plan",
                                 false);
    lint.analysis = plan ? pl_analyze(plan, &lint.settings->table_sizes) : NULL;
    lint.stage_ops = &stage_ops;
    while (next_rule(&lint)) {
        const pl_check *check = lint.rule->check;
        for (size_t i = 0; check->measured && i < measured.count; i++)
            check->measured(&lint, measured.items[i]);
        for (size_t i = 0; check->stage && i < query->stages.count; i++)
            check->stage(&lint, query->stages.items[i]);
        if (check->query)
            check->query(&lint, query);
    }
}

void pl_lint_query(pl_run_linter *linter, pl_arena *scratch, const pl_app *app, const pl_query *query,
                   const pl_document *document) {
    pl_results *results = linter->results;
    size_t tables = linter->settings->table_sizes.count;
    if (tables && !results->matched_tables)
        results->matched_tables = PL_NEW_ARRAY(results->arena, bool, tables);
    pl_results found = {scratch, .matched_tables = results->matched_tables};
    pl_plan *plan = document->plans.count ? document->plans.items[0] : NULL;
    if (plan) {
        pl_lint_plan(linter->settings, plan, &found);
        pl_weigh_plan_findings(app, plan, &found.findings);
    } else if (document->errors.count) {
        pl_results_add_unchecked(&found, NULL, PL_NOWHERE, document->errors.items[0].message, true);
    }
    if (query->stages.count) {
        check_measurements(
            (pl_lint){scratch, linter->settings, .results = &found, .findings = &found.findings, .app = app}, query,
            plan);
        // For a query that the end of the log cut off, that is the whole reason.
        for (size_t i = 0; query->outcome != PL_UNFINISHED && i < found.unchecked.count; i++)
            keep_unchecked(linter, query, &found.unchecked.items[i]);
    }
    keep_all(linter, scratch, &found.findings);
    results->plans += found.plans;
    results->operators += found.operators;
}

static void check_stages_outside_sql(pl_run_linter *linter, const pl_app *app) {
    pl_arena *arena = linter->results->arena;
    pl_arena scratch = {.on_exhausted = arena->on_exhausted, .context = arena->context};
    PL_EACH (i, app->stages) {
        if (app->stages.items[i]->query)
            continue;
        pl_findings findings = {0};
        pl_lint lint = {&scratch, linter->settings, .results = linter->results, .findings = &findings, .app = app};
        while (next_rule(&lint))
            if (lint.rule->check->stage)
                lint.rule->check->stage(&lint, app->stages.items[i]);
        keep_all(linter, &scratch, &findings);
        pl_arena_reset(&scratch);
    }
    pl_arena_free(&scratch);
}

// Judges the findings that were kept since the last time.
static void add_what_matters(pl_run_linter *linter, const pl_app *app) {
    PL_EACH (i, linter->kept) {
        if (pl_judge_by_share(app, linter->kept.items[i]))
            pl_results_add(linter->results, linter->kept.items[i]);
        else
            linter->kept.items[i]->rule = NULL;
    }
    if (linter->kept.count)
        pl_results_sort(linter->results);
    linter->kept.count = 0;
}

void pl_lint_run(pl_run_linter *linter, const pl_app *app) {
    pl_results *results = linter->results;
    count_unchecked(linter);
    check_stages_outside_sql(linter, app);
    add_what_matters(linter, app);
    pl_lint lint = {results->arena, linter->settings, .results = results, .app = app};
    while (next_rule(&lint)) {
        pl_findings findings = {0};
        lint.findings = &findings;
        if (lint.rule->check->application)
            lint.rule->check->application(&lint);
        keep_all(linter, results->arena, &findings);
        add_what_matters(linter, app);
    }
    pl_results_sort(results);
    pl_fold_symptoms(results->arena, &results->findings);
}
