#include "lint/runner.h"

#include "analysis/names.h"
#include "lint/suppression.h"

// Says what the text itself keeps from being checked.
static void report_blind_spots(const pl_plan *plan, pl_results *results) {
    PL_EACH (i, plan->damage)
        pl_results_add_unchecked(results, NULL, plan->damage.items[i].offset, plan->damage.items[i].message, true);
    const pl_op *unknown = NULL, *command = NULL;
    size_t unknowns = 0;
    PL_EACH (i, plan->ops) {
        const pl_op *op = plan->ops.items[i];
        if (pl_op_is(op, PL_OP_UNKNOWN) && pl_op_runs(op) && !op->cut &&
            (op->inputs.count || (op->parent && !pl_op_is(op->parent, PL_OP_COMMAND_RESULT))) && !unknowns++)
            unknown = op;
        if (pl_op_is(op, PL_OP_COMMAND) && !op->inputs.count && op->end > op->index + 2 && pl_op_runs(op) &&
            !plan->query)
            command = op;
    }
    if (unknown)
        pl_results_add_unchecked(
            results, NULL, unknown->offset,
            pl_format(
                results->arena, "%s%s is not an operator that planlint knows, so nothing is assumed about its rows",
                pl_op_title(unknown), unknowns > 1 ? pl_format(results->arena, ", like %zu more,", unknowns - 1) : ""),
            false);
    if (command)
        pl_results_add_unchecked(results, NULL, command->offset,
                                 "this command prints only the logical plan of its query; explain the query itself",
                                 false);
}

// Runs after the rules, so that only text which one of them needed is mentioned.
static void report_unread_clause(const pl_ops *running, pl_results *results) {
    PL_EACH (i, *running) {
        const pl_op *op = running->items[i];
        const pl_expr *clause = pl_op_unread_clause(op);
        if (!clause)
            continue;
        const char *why = pl_str_has(clause->text, " more field")
                              ? "was cut short by Spark; raise spark.sql.debug.maxToStringFields"
                              : "could not be read";
        pl_results_add_unchecked(results, NULL, op->offset,
                                 pl_format(results->arena, "part of %s %s", pl_op_title(op), why), false);
        return;
    }
}

static void match_table_sizes(const pl_settings *settings, const pl_plan *plan, pl_results *results) {
    if (settings->table_sizes.count && !results->matched_tables)
        results->matched_tables = PL_NEW_ARRAY(results->arena, bool, settings->table_sizes.count);
    PL_EACH (table, settings->table_sizes)
        for (size_t i = 0; i < plan->ops.count && !results->matched_tables[table]; i++)
            results->matched_tables[table] =
                pl_op_is(plan->ops.items[i], PL_OP_SCAN) &&
                pl_table_matches(plan->ops.items[i], settings->table_sizes.items[table].table);
}

static void run_rule(pl_lint *lint, const pl_ops *running) {
    const pl_check *check = lint->rule->check;
    const pl_plan *plan = lint->analysis->plan;
    lint->state = NULL;
    for (size_t i = 0; check->visit && i < running->count; i++)
        if (check->kinds[running->items[i]->type.kind])
            check->visit(lint, running->items[i]);
    if (check->finish)
        check->finish(lint);
    PL_EACH (i, plan->damage) {
        if (plan->damage.items[i].lacks & check->needs) {
            pl_results_add_unchecked(lint->results, lint->rule, plan->damage.items[i].offset,
                                     plan->damage.items[i].message, true);
            break;
        }
    }
}

static bool would_speak(pl_lint lint, const pl_ops *running) {
    pl_results aside = {lint.arena};
    lint.results = &aside;
    lint.findings = &aside.findings;
    run_rule(&lint, running);
    return aside.findings.count || aside.unchecked.count;
}

static void fold_under_causes(pl_arena *arena, const pl_findings *findings) {
    pl_map causes = {0};
    PL_EACH (i, *findings) {
        pl_finding *finding = findings->items[i];
        if (!finding->at.op || finding->cause)
            continue;
        *pl_map_slot(arena, &causes, finding->at.op->index) = finding;
        // It also stands for the like operators that it marks, such as the other UDFs of a chain.
        PL_EACH (mark, finding->related) {
            const pl_op *op = finding->related.items[mark].op;
            if (op->type.kind == finding->at.op->type.kind && !pl_map_get(&causes, op->index))
                *pl_map_slot(arena, &causes, op->index) = finding;
        }
    }
    PL_EACH (i, *findings) {
        pl_finding *symptom = findings->items[i],
                   *cause = symptom->cause ? pl_map_get(&causes, symptom->cause->index) : NULL;
        if (cause && cause->severity >= symptom->severity) {
            symptom->folded_into = cause;
            PL_PUSH(arena, cause->symptoms, symptom);
        }
    }
}

void pl_lint_plan(const pl_settings *settings, pl_plan *plan, pl_results *results) {
    pl_rule_set suppressed = pl_suppressed_rules(settings->registry, plan, results), needed = {0};
    results->silenced = pl_rules_union(results->silenced, suppressed);
    results->plans++;
    report_blind_spots(plan, results);
    match_table_sizes(settings, plan, results);

    pl_findings findings = {0};
    pl_map identities = {0};
    pl_lint lint = {plan->arena,
                    settings,
                    pl_analyze(plan, &settings->table_sizes),
                    .results = results,
                    .findings = &findings,
                    .identities = &identities};
    // The order in which Spark numbers operators: each after all that is printed under it.
    pl_ops running = {PL_NEW_ARRAY(plan->arena, pl_op *, plan->ops.count)}, open = {0};
    bool kinds[PL_OP_KIND_COUNT] = {0};
    for (size_t i = 0; i <= plan->ops.count; i++) {
        while (open.count && PL_LAST(open)->end <= i)
            running.items[running.count++] = open.items[--open.count];
        if (i < plan->ops.count && pl_op_runs(plan->ops.items[i])) {
            PL_PUSH(plan->arena, open, plan->ops.items[i]);
            kinds[plan->ops.items[i]->type.kind] = true;
        }
    }
    results->operators += running.count;
    for (size_t i = 0; i < settings->registry->count; i++) {
        lint.rule = &settings->registry->rules[i];
        bool applies = !memchr(lint.rule->check->kinds, true, PL_OP_KIND_COUNT);
        for (size_t kind = 0; kind < PL_OP_KIND_COUNT; kind++)
            applies |= kinds[kind] & lint.rule->check->kinds[kind];
        if (!pl_rules_have(settings->enabled, i) || !applies)
            continue;
        if (!pl_rules_have(suppressed, i))
            run_rule(&lint, &running);
        else if (would_speak(lint, &running))
            pl_rules_add(&needed, i);
    }
    pl_report_idle_suppressions(settings->registry, plan, pl_rules_except(settings->enabled, needed), results);
    report_unread_clause(&running, results);
    fold_under_causes(plan->arena, &findings);
    PL_EACH (i, findings)
        pl_results_add(results, findings.items[i]);
}

pl_results *pl_lint_document(pl_arena *arena, const pl_settings *settings, const pl_document *document) {
    pl_results *results = PL_NEW(arena, pl_results);
    results->arena = arena;
    PL_EACH (i, document->errors)
        PL_PUSH(arena, results->errors, document->errors.items[i]);
    PL_EACH (i, document->plans)
        pl_lint_plan(settings, document->plans.items[i], results);
    PL_EACH (i, document->stray_ignores)
        pl_results_add_note(results, document->stray_ignores.items[i].offset,
                            "this comment silences nothing, as no plan follows it; move it above its plan");
    pl_results_sort(results);
    return results;
}
