// The linter itself, with rules of the test's own.
#include "tests/unit/unit.h"

#include "lint/linter.h"
#include "lint/registry.h"
#include "parse/parse.h"

#define SCAN(path)                                                                                                     \
    "FileScan parquet [a#1] Batched: true, Location: InMemoryFileIndex(1 paths)[" path "], ReadSchema: "               \
    "struct<a:int>\n"
#define SORTED(path) "Sort [a#1 ASC NULLS FIRST], false, 0\n+- " SCAN(path)

static pl_finding *say(pl_lint *lint, pl_op *op) {
    pl_finding *finding = pl_report(lint, op, "same");
    finding->message = pl_format(lint->arena, "in query %lld", (long long)lint->query->id);
    return finding;
}

static void blame(pl_lint *lint, pl_op *op) {
    say(lint, op);
}

static void blame_input(pl_lint *lint, pl_op *op) {
    say(lint, op)->cause = pl_op_input(op, 0);
}

static void charge(pl_lint *lint, const pl_stage *stage) {
    say(lint, NULL)->task_ms = (double)stage->total.run_ms;
}

static bool only_the_last(pl_lint *lint, pl_finding *finding) {
    return finding->query == PL_LAST(lint->app->queries);
}

static const pl_check AT_SCANS = {{PL_ON(PL_OP_SCAN)}, .visit = blame};
static const pl_check AT_SORTS = {{PL_ON(PL_OP_SORT)}, .visit = blame_input};
static const pl_check AT_STAGES = {.reports_effect = true, .stage = charge};
static const pl_check CONFIRMED = {{PL_ON(PL_OP_SCAN)}, .visit = blame, .confirm = only_the_last};

static const pl_settings *settings_for(pl_arena *arena, const pl_check *first, const pl_check *second) {
    pl_rule *rules = PL_NEW_ARRAY(arena, pl_rule, 2);
    pl_registry *registry = PL_NEW(arena, pl_registry);
    pl_settings *settings = PL_NEW(arena, pl_settings);
    rules[0] = (pl_rule){"first", "", PL_WARNING, "", first, 0};
    rules[1] = (pl_rule){"second", "", PL_WARNING, "", second, 1};
    *registry = (pl_registry){rules, second ? 2 : 1};
    *settings = pl_default_settings(registry);
    return settings;
}

static pl_plan *parsed(pl_arena *arena, const char *tree) {
    return pl_parse(arena, pl_str_of(pl_format(arena, "== Physical Plan ==\n%s", tree)))->plans.items[0];
}

// An application with a query of one stage for each task time. Each plan is gone once it has been linted.
static pl_results *lint_logged(pl_arena *arena, const pl_settings *settings, const int64_t *task_ms, size_t count) {
    pl_results *results = PL_NEW(arena, pl_results);
    results->arena = arena;
    pl_app *app = pl_app_new(arena);
    app->is_logged = true;
    app->total.run_ms = 1000000;
    pl_linter linter = pl_start_linter(settings, results, app, false);
    for (size_t i = 0; i < count; i++) {
        pl_arena scratch = {0};
        pl_query *query = pl_app_add_query(arena, app, (int64_t)i);
        pl_stage *stage = PL_NEW(arena, pl_stage);
        *stage = (pl_stage){.id = (int64_t)i, .query = query, .total.run_ms = task_ms[i]};
        PL_PUSH(arena, query->stages, stage);
        pl_lint_query(&linter, &scratch, query, parsed(&scratch, SORTED("s3://a/t")), NULL);
        pl_arena_free(&scratch);
    }
    pl_lint_finish(&linter);
    return results;
}

TEST(a_fault_that_recurs_in_a_plan_is_one_finding_unless_its_table_differs) {
    const pl_settings *settings = settings_for(arena, &AT_SCANS, NULL);
    pl_results results = {arena};
    pl_lint_plan(settings, parsed(arena, "Union\n:- " SCAN("s3://a/t") ":- " SCAN("s3://b/t") "+- " SCAN("s3://a/t")),
                 &results);
    assert_int_equal(results.findings.count, 2);
    const pl_finding *twice = results.findings.items[0], *once = results.findings.items[1];
    assert_int_equal(twice->occurrences, 2);
    assert_int_equal(twice->related.items[0].op->index, 3);
    assert_int_equal(once->occurrences, 1);
    assert_int_not_equal(twice->fingerprint, once->fingerprint);
}

TEST(each_pasted_plan_is_an_application_of_its_own) {
    const pl_settings *settings = settings_for(arena, &AT_SCANS, NULL);
    pl_results results = {arena};
    for (int i = 0; i < 2; i++)
        pl_lint_plan(settings, parsed(arena, SCAN("s3://a/t")), &results);
    assert_int_equal(results.findings.count, 2);
    assert_int_equal(results.findings.items[0]->fault, results.findings.items[1]->fault);
    assert_int_equal(results.findings.items[1]->severity, PL_WARNING);
}

TEST(a_symptom_stands_under_its_cause_only_while_that_rule_is_on) {
    pl_settings settings = *settings_for(arena, &AT_SORTS, &AT_SCANS);
    pl_results both = {arena}, alone = {arena};
    pl_lint_plan(&settings, parsed(arena, SORTED("s3://a/t")), &both);
    assert_ptr_equal(both.findings.items[0]->folded_into, both.findings.items[1]);
    assert_ptr_equal(both.findings.items[1]->symptoms.items[0], both.findings.items[0]);
    settings.enabled = (pl_rule_set){0};
    pl_rules_add(&settings.enabled, 0);
    pl_lint_plan(&settings, parsed(arena, SORTED("s3://a/t")), &alone);
    assert_int_equal(alone.findings.count, 1);
    assert_null(alone.findings.items[0]->folded_into);
}

TEST(a_finding_names_its_operator_after_its_plan_is_gone) {
    const pl_results *results = lint_logged(arena, settings_for(arena, &AT_SCANS, NULL), (int64_t[]){1}, 1);
    const pl_finding *finding = results->findings.items[0];
    assert_null(finding->at.op);
    assert_int_equal(finding->at.kind, PL_OP_SCAN);
    assert_string_equal(pl_mark_title(arena, &finding->at), "FileScan");
    assert_string_equal(finding->message, "in query 0");
    assert_non_null(finding->query->digest);
}

TEST(queries_merge_into_the_worst_and_are_judged_by_their_sum) {
    const pl_settings *settings = settings_for(arena, &AT_STAGES, NULL);
    const int64_t times[] = {20000, 25000, 10000};
    assert_int_equal(lint_logged(arena, settings, times, 2)->findings.count, 0);
    const pl_finding *finding = lint_logged(arena, settings, times, 3)->findings.items[0];
    assert_string_equal(finding->message, "in query 1");
    assert_int_equal(finding->occurrences, 3);
    assert_int_equal(finding->stages.count, 3);
    assert_int_equal((int64_t)finding->task_ms, 55000);
}

TEST(only_confirmed_findings_count) {
    const pl_results *results = lint_logged(arena, settings_for(arena, &CONFIRMED, NULL), (int64_t[]){1, 1, 1}, 3);
    assert_int_equal(results->findings.count, 1);
    assert_int_equal(results->findings.items[0]->occurrences, 1);
    assert_string_equal(results->findings.items[0]->message, "in query 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_that_recurs_in_a_plan_is_one_finding_unless_its_table_differs),
        cmocka_unit_test(each_pasted_plan_is_an_application_of_its_own),
        cmocka_unit_test(a_symptom_stands_under_its_cause_only_while_that_rule_is_on),
        cmocka_unit_test(a_finding_names_its_operator_after_its_plan_is_gone),
        cmocka_unit_test(queries_merge_into_the_worst_and_are_judged_by_their_sum),
        cmocka_unit_test(only_confirmed_findings_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
