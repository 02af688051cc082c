#include "tests/unit/unit.h"

#include <stdio.h>

#include "analysis/subtree.h"
#include "parse/parse.h"

#define SCAN(table, columns)                                                                                           \
    "FileScan parquet db." table "[" columns "] Batched: true, Location: InMemoryFileIndex(1 paths)[file:/" table      \
    "], ReadSchema: struct<a:int,b:int,s:string>\n"
#define T SCAN("t", "a#1,b#2,s#3")
#define T_AGAIN SCAN("t", "a#71,b#72,s#73")

static pl_plan *parsed(pl_arena *arena, const char *tree) {
    const pl_document *document = pl_parse(arena, pl_str_of(pl_format(arena, "== Physical Plan ==\n%s", tree)));
    assert_int_equal(document->plans.count, 1);
    assert_int_equal(document->plans.items[0]->damage.count, 0);
    return document->plans.items[0];
}

static const pl_canonical_op *form_of(pl_arena *arena, const char *tree) {
    pl_plan *plan = parsed(arena, tree);
    return pl_canonical_op_of(pl_canonical_of(plan, NULL), plan->ops.items[0]);
}

static pl_str shown(pl_arena *arena, const char *tree) {
    const pl_canonical_op *form = form_of(arena, tree);
    return pl_canonical_text(form, form->arguments.items[0]->text);
}

static uint64_t condition_hash(pl_arena *arena, const char *condition) {
    const pl_canonical_op *form = form_of(arena, pl_format(arena, "Filter %s\n+- " T, condition));
    return pl_hash_expr(&(pl_hasher){form}, pl_op_expr(form->op, PL_CONDITION));
}

static pl_subtree subtree_of(pl_arena *arena, const char *tree) {
    pl_plan *plan = parsed(arena, tree);
    return *pl_subtree_of(pl_analyze(plan, NULL), plan->ops.items[0]);
}

TEST(ids_go_and_their_lookalikes_stay) {
    static const char *const CASES[][2] = {
        {"(s#3 = Brand#23)", "(s = Brand#23)"},
        {"s#3 IN (#1,Apt #2L)", "s IN (#1,Apt #2L)"},
        {"(s#3 = x, [plan_id=7])", "(s = x, [plan_id=7])"},
        {"(s#3 = lambda x_1)", "(s = lambda x_1)"},
        {"(s#3 = com.acme.Job@1a2b3c4d)", "(s = com.acme.Job@1a2b3c4d)"},
        {"exists(s#3, lambdafunction(lambda x_9#8, lambda x_9#8, false))",
         "exists(s, lambdafunction(lambda x_, lambda x_, false))"},
        {"(rand(42) < rand(4815162342481516234))", "(rand(42) < rand(<seed>))"},
        {"(a#1 > ReusedSubquery Subquery scalar-subquery#7, [id=#9])", "(a > subquery)"},
    };
    for (size_t i = 0; i < PL_COUNT(CASES); i++)
        assert_str_is(shown(arena, pl_format(arena, "Filter %s\n+- " T, CASES[i][0])), CASES[i][1]);
}

TEST(a_column_that_is_never_defined_is_still_a_column) {
    assert_str_is(shown(arena, "Filter (s#3 = top#9)\n+- SortAggregate(key=[s#3], functions=[max(s#3)])\n   +- " T),
                  "(s = top)");
    assert_str_is(shown(arena, "Filter ((s#3 = Brand#23) OR (total#9 > 1))\n"
                               "+- HashAggregate(keys=[s#3], functions=[sum(a#1)])\n   +- " T),
                  "((s = Brand#23) OR (total > 1))");
    assert_str_is(shown(arena,
                        "Filter (x#9 > 1)\n"
                        "+- TakeOrderedAndProject(limit=3, orderBy=[b#2 ASC NULLS FIRST], output=[x#9])\n   +- " T),
                  "(x > 1)");
}

TEST(an_id_can_be_part_of_a_name) {
    assert_str_is(shown(arena, "Project [upper(tag#12#3) AS u#4]\n+- LocalTableScan [tag#12#3]\n"),
                  "[upper(tag#12) AS u]");
    const pl_canonical_op *form = form_of(arena, "AggregateInPandas [f(a#1)#7L], [f(a#1)#7L#8L AS x#9L]\n+- " T);
    assert_str_is(pl_canonical_text(form, PL_LAST(form->arguments)->text), "[f(a) AS x]");
}

TEST(only_the_order_of_terms_does_not_count) {
    static const struct {
        const char *a, *b;
        bool same;
    } CASES[] = {
        {"((a#1 > 1) AND ((b#2 < 5) AND isnull(s#3)))", "((isnull(s#3) AND (b#2 < 5)) AND (a#1 > 1))", true},
        {"NOT ((a#1 > 1) OR b#2 IN (1,2))", "NOT (b#2 IN (2,1) OR (a#1 > 1))", true},
        {"((a#1 > 1) AND ((b#2 < 5) OR isnull(s#3)))", "(((a#1 > 1) AND (b#2 < 5)) OR isnull(s#3))", false},
        {"(a#1 < b#2)", "(b#2 < a#1)", false},
        {"(s#3 = A)", "(s#3 = A )", false},
        {"s#3 IN (A,B)", "s#3 IN (A, B)", false},
        {"(s#3 = a#1)", "(s#3 = a)", false},
        {"(s#3 = x OR y OR z)", "(s#3 = x OR z OR y)", false},
    };
    for (size_t i = 0; i < PL_COUNT(CASES); i++)
        assert_int_equal(condition_hash(arena, CASES[i].a) == condition_hash(arena, CASES[i].b), CASES[i].same);
}

TEST(it_says_what_is_not_printed) {
    assert_int_equal(pl_unprinted_by(form_of(arena, "Filter (a#1 > 1)\n+- " T)), 0);
    assert_int_equal(pl_unprinted_by(form_of(arena, "LocalTableScan [a#1]\n")), PL_UNPRINTED_ROWS);
    assert_int_equal(pl_unprinted_by(form_of(arena, "LocalTableScan <empty>, [a#1]\n")), 0);
    assert_int_equal(pl_unprinted_by(form_of(arena, "Project [a#1, ... 3 more fields]\n+- " T)), PL_UNPRINTED_ITEMS);
    assert_int_equal(pl_unprinted_by(form_of(arena, "Filter UDF(a#1)\n+- " T)), PL_UNPRINTED_CODE);
}

TEST(ids_aliases_and_plumbing_do_not_count_in_a_subtree) {
    pl_subtree a = subtree_of(arena, "Filter (x#4 > 1)\n+- Project [(a#1 + 1) AS x#4]\n   +- " T);
    pl_subtree b = subtree_of(arena, "*(1) Filter (my y#9 > 1)\n+- *(1) Project [(a#71 + 1) AS my y#9]\n"
                                     "   +- ColumnarToRow\n      +- " T_AGAIN);
    assert_true(a.hash == b.hash && a.shape == b.shape && a.proof == b.proof && a.proof);
}

TEST(an_alias_stands_for_its_expression) {
    const char *below = "+- Project [(a#1 + 1) AS x#4, (a#1 + 2) AS y#5]\n   +- " T;
    assert_int_not_equal(subtree_of(arena, pl_format(arena, "Filter (x#4 > 1)\n%s", below)).hash,
                         subtree_of(arena, pl_format(arena, "Filter (y#5 > 1)\n%s", below)).hash);
}

TEST(the_sides_of_a_self_join_are_told_apart) {
    const char *below = "+- CartesianProduct\n   :- " T "   +- " T_AGAIN;
    assert_int_not_equal(subtree_of(arena, pl_format(arena, "Project [a#1]\n%s", below)).hash,
                         subtree_of(arena, pl_format(arena, "Project [a#71]\n%s", below)).hash);
}

TEST(a_reused_exchange_equals_the_one_that_it_stands_for) {
    const char *first =
        "Project [y#9]\n+- CartesianProduct\n   :- Exchange SinglePartition, ENSURE_REQUIREMENTS, [plan_id=5]\n"
        "   :  +- Project [(a#1 + 1) AS x#4]\n   :     +- " T;
    pl_subtree reused = subtree_of(
        arena,
        pl_format(arena, "%s   +- ReusedExchange [y#9], Exchange SinglePartition, ENSURE_REQUIREMENTS, [plan_id=5]\n",
                  first));
    pl_subtree computed =
        subtree_of(arena, pl_format(arena,
                                    "%s   +- Exchange SinglePartition, ENSURE_REQUIREMENTS, [plan_id=6]\n"
                                    "      +- Project [(a#71 + 1) AS y#9]\n         +- " T_AGAIN,
                                    first));
    assert_true(reused.hash == computed.hash && reused.proof == computed.proof);
}

TEST(a_shape_has_no_literals) {
    pl_subtree a = subtree_of(arena, "CollectLimit 5\n+- Filter ((upper(s#3) = EU) AND a#1 IN (1,2))\n   +- " T);
    pl_subtree b =
        subtree_of(arena, "CollectLimit 9\n+- Filter ((upper(s#3) = New York) AND a#1 IN (7,8,9))\n   +- " T);
    assert_true(a.hash != b.hash && a.shape == b.shape);
    static const char *const OTHERS[] = {"((lower(s#3) = EU) AND a#1 IN (1,2))", "((upper(s#3) < EU) AND a#1 IN (1,2))",
                                         "((upper(s#3) = EU) AND b#2 IN (1,2))"};
    for (size_t i = 0; i < PL_COUNT(OTHERS); i++)
        assert_int_not_equal(
            subtree_of(arena, pl_format(arena, "CollectLimit 5\n+- Filter %s\n   +- " T, OTHERS[i])).shape, a.shape);
}

static pl_subtree above_subquery(pl_arena *arena, int id, const char *function) {
    return subtree_of(
        arena, pl_format(arena,
                         "Filter (a#1 > Subquery subquery#%d, [id=#5])\n:  +- Subquery subquery#%d, [id=#5]\n"
                         ":     +- HashAggregate(keys=[], functions=[partial_%s(a#71)])\n:        +- " T_AGAIN "+- " T,
                         id, id, function));
}

TEST(a_subquery_counts_by_its_plan) {
    assert_int_equal(above_subquery(arena, 7, "max").proof, above_subquery(arena, 8, "max").proof);
    assert_int_not_equal(above_subquery(arena, 7, "max").hash, above_subquery(arena, 7, "min").hash);
}

TEST(what_is_not_printed_is_proved_only_by_ids) {
    pl_subtree rdd = subtree_of(arena, "Scan ExistingRDD[a#1]\n"), other = subtree_of(arena, "Scan ExistingRDD[a#2]\n");
    assert_true(rdd.hash == other.hash && rdd.proof != other.proof);
    assert_int_equal(rdd.proof, subtree_of(arena, "Scan ExistingRDD[a#1]\n").proof);
    assert_int_equal(subtree_of(arena, "Filter UDF(a#1)\n+- " T).proof, 0);
    assert_int_not_equal(subtree_of(arena, "Filter (rand(1) < 0.5)\n+- " T).hash,
                         subtree_of(arena, "Filter (rand(2) < 0.5)\n+- " T).hash);
}

static const char *with_string(pl_arena *arena, const char *string, int ids) {
    return pl_format(arena, "Project [concat(s#%d3, %s) AS x#%d4]\n+- Filter (s#%d3 = %s)\n   +- " SCAN("t", "s#%d3"),
                     ids, string, ids, ids, string, ids);
}

TEST(any_two_strings_differ_and_any_ids_do_not) {
    static const char *const PARTS[] = {"#",     "#1",       "#2L",           "1",       "2",         "x",
                                        " ",     ", ",       "plan_id=",      "[id=#3]", "lambda x_", "rand(5)",
                                        " AND ", "subquery", "_common_expr_", "a.B@",    "abcde",     "CTERelationRef ",
                                        "()"};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        const char *strings[2] = {"", ""};
        for (size_t i = 0, count = 1 + random_below(&seed, 5), changed = random_below(&seed, count); i < count; i++) {
            const char *part = PARTS[random_below(&seed, PL_COUNT(PARTS))];
            strings[0] = pl_format(arena, "%s%s", strings[0], part);
            strings[1] =
                pl_format(arena, "%s%s", strings[1], i == changed ? PARTS[random_below(&seed, PL_COUNT(PARTS))] : part);
        }
        uint64_t hash = subtree_of(arena, with_string(arena, strings[0], 900)).hash;
        if (hash != subtree_of(arena, with_string(arena, strings[0], 7000)).hash)
            fail_msg("the plan with '%s' depends on its ids", strings[0]);
        if (strcmp(strings[0], strings[1]) != 0 && hash == subtree_of(arena, with_string(arena, strings[1], 900)).hash)
            fail_msg("'%s' equals '%s'", strings[0], strings[1]);
    }
}

static const pl_document *plans_in(pl_arena *arena, const char *name) {
    enum {
        MAX_BYTES = 1 << 20
    };
    FILE *file = fopen(pl_format(arena, "%s/../tests/e2e/%s", PL_CORPUS, name), "rb");
    assert_non_null(file);
    char *bytes = pl_alloc_bytes(arena, MAX_BYTES);
    pl_str text = {bytes, fread(bytes, 1, MAX_BYTES, file)};
    assert_int_equal(fclose(file), 0);
    return pl_parse(arena, text);
}

static const pl_subtree *whole(const pl_document *document, size_t index) {
    pl_plan *plan = document->plans.items[index];
    return pl_subtree_of(pl_analyze(plan, NULL), plan->ops.items[0]);
}

// Each file has a list of queries, then a twin of each with another result, then the first ones again.
TEST(real_plans_hash_by_their_query) {
    static const char *const FILES[] = {"pairs/3.5.formatted.txt", "pairs/3.5.simple.txt", "pairs/4.1.formatted.txt",
                                        "pairs/4.1.simple.txt"};
    for (size_t file = 0; file < PL_COUNT(FILES); file++) {
        const pl_document *plans = plans_in(arena, FILES[file]);
        size_t count = plans->plans.count / 3;
        size_t renamings = 0;
        assert_true(count > 50);
        for (size_t i = 0; i < count; i++) {
            const pl_subtree *first = whole(plans, i), *twin = whole(plans, count + i),
                             *again = whole(plans, 2 * count + i);
            if (first->hash != again->hash || first->shape != again->shape)
                fail_msg("%s: the hash of query %zu depends on its ids", FILES[file], i);
            renamings += first->hash == twin->hash && !(first->unprinted & ~(unsigned)PL_UNPRINTED_SCAN_DETAILS);
        }
        assert_in_range(renamings, 0, 1); // subqueries-swapped differs only in its aliases
    }
}

TEST(two_spark_processes_give_the_same_hashes) {
    const pl_document *fresh = plans_in(arena, "reruns/4.1/fresh.formatted.txt"),
                      *used = plans_in(arena, "reruns/4.1/used.formatted.txt");
    assert_true(fresh->plans.count > 5);
    PL_EACH (i, fresh->plans)
        assert_int_equal(whole(fresh, i)->hash, whole(used, i)->hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_go_and_their_lookalikes_stay),
        cmocka_unit_test(a_column_that_is_never_defined_is_still_a_column),
        cmocka_unit_test(an_id_can_be_part_of_a_name),
        cmocka_unit_test(only_the_order_of_terms_does_not_count),
        cmocka_unit_test(it_says_what_is_not_printed),
        cmocka_unit_test(ids_aliases_and_plumbing_do_not_count_in_a_subtree),
        cmocka_unit_test(an_alias_stands_for_its_expression),
        cmocka_unit_test(the_sides_of_a_self_join_are_told_apart),
        cmocka_unit_test(a_reused_exchange_equals_the_one_that_it_stands_for),
        cmocka_unit_test(a_shape_has_no_literals),
        cmocka_unit_test(a_subquery_counts_by_its_plan),
        cmocka_unit_test(what_is_not_printed_is_proved_only_by_ids),
        cmocka_unit_test(any_two_strings_differ_and_any_ids_do_not),
        cmocka_unit_test(real_plans_hash_by_their_query),
        cmocka_unit_test(two_spark_processes_give_the_same_hashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
