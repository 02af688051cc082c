#include "tests/unit/unit.h"

#include "analysis/describe.h"
#include "analysis/lineage.h"
#include "parse/parse.h"

#define SCAN(table, columns, schema)                                                                                   \
    "FileScan parquet db." table "[" columns "] Batched: true, ReadSchema: struct<" schema ">\n"

static pl_analysis *analyzed(pl_arena *arena, const char *tree) {
    const pl_document *document = pl_parse(arena, pl_str_of(pl_format(arena, "== Physical Plan ==\n%s", tree)));
    assert_int_equal(document->plans.count, 1);
    assert_int_equal(document->plans.items[0]->damage.count, 0);
    return pl_analyze(document->plans.items[0], NULL);
}

static pl_op *op_at(const pl_analysis *analysis, size_t index) {
    return analysis->plan->ops.items[index];
}

static const char *partitioning_at(pl_analysis *analysis, size_t index) {
    const char *words =
        pl_describe_partitioning(analysis->arena, &pl_properties_of(analysis, op_at(analysis, index))->partitioning);
    return words ? words : "unknown";
}

static pl_analysis *joined(pl_arena *arena, const char *type) {
    return analyzed(
        arena, pl_format(arena,
                         "Project [b#2 AS buyer#3]\n"
                         "+- SortMergeJoin [a#1], [b#2], %s\n"
                         "   :- Sort [a#1 ASC NULLS FIRST], false, 0\n"
                         "   :  +- Exchange hashpartitioning(a#1, 8), ENSURE_REQUIREMENTS, [plan_id=1]\n"
                         "   :     +- " SCAN(
                             "t", "a#1",
                             "a:int") "   +- Sort [b#2 ASC NULLS FIRST], false, 0\n"
                                      "      +- Exchange hashpartitioning(b#2, 8), ENSURE_REQUIREMENTS, [plan_id=2]\n"
                                      "         +- " SCAN("u", "b#2", "b:date"),
                         type));
}

TEST(partitioning_follows_the_join_type_and_aliases) {
    assert_string_equal(partitioning_at(joined(arena, "Inner"), 0), "hashed on buyer into 8 partitions");
    assert_string_equal(partitioning_at(joined(arena, "RightOuter"), 1), "hashed on b into 8 partitions");
    assert_string_equal(partitioning_at(joined(arena, "LeftOuter"), 0),
                        "partitioned on a column that is no longer selected into 8 partitions");
    assert_string_equal(partitioning_at(joined(arena, "FullOuter"), 1), "unknown");
}

TEST(a_join_requires_its_inputs_hashed_and_sorted) {
    pl_analysis *analysis = joined(arena, "Inner");
    const pl_properties *left = pl_properties_of(analysis, op_at(analysis, 2));
    assert_int_equal(left->required.kind, PL_HASH_CLUSTERED_DISTRIBUTION);
    assert_true(left->required.needs_order);
    assert_string_equal(pl_describe_keys(arena, &left->ordering), "a");
    assert_int_equal(pl_properties_of(analysis, op_at(analysis, 3))->required.kind, PL_UNSPECIFIED_DISTRIBUTION);
    assert_int_equal(pl_properties_of(analysis, op_at(analysis, 3))->ordering.count, 0);
}

TEST(a_column_is_traced_through_aliases_and_reuse) {
    pl_analysis *analysis =
        analyzed(arena, "Union\n"
                        ":- Exchange hashpartitioning(a#1, 8), REPARTITION_BY_COL, [plan_id=1]\n"
                        ":  +- " SCAN("t", "a#1,d#2",
                                      "a:int,d:date") "+- Project [d#6 AS day#7]\n"
                                                      "   +- ReusedExchange [a#5, d#6], Exchange hashpartitioning(a#1, "
                                                      "8), REPARTITION_BY_COL, [plan_id=1]\n");
    const pl_expr *day = pl_expr_parse(arena, pl_str_of("day#7"));
    assert_ptr_equal(pl_trace_column(analysis, op_at(analysis, 0), day).op, op_at(analysis, 2));
    assert_str_is(pl_type_of(analysis, op_at(analysis, 0), day)->text, "date");
    assert_null(pl_trace_column(analysis, op_at(analysis, 1), day).op);
}

TEST(row_bounds) {
    static const struct {
        const char *tree;
        double rows;
    } CASES[] = {
        {"*(1) Range (0, 10, step=3, splits=2)\n", 4},
        {"*(1) Range (10, 0, step=1, splits=2)\n", 0},
        {"Union\n:- Range (0, 5, step=1, splits=2)\n+- CollectLimit 7\n   +- " SCAN("t", "a#1", "a:int"), 12},
        {"LocalLimit 7\n+- " SCAN("t", "a#1", "a:int"), PL_UNKNOWN},
        {"GlobalLimit -1, 5\n+- " SCAN("t", "a#1", "a:int"), PL_UNKNOWN},
        {"HashAggregate(keys=[], functions=[sum(a#1)])\n+- " SCAN("t", "a#1", "a:int"), 1},
        {"HashAggregate(keys=[], functions=[partial_sum(a#1)])\n+- Range (0, 1, step=1, splits=9)\n", PL_UNKNOWN},
        {"Expand [[id#1L, 0], [null, 1]], [id#2L, g#3]\n+- Range (0, 5, step=1, splits=2)\n", 10},
        {"Generate explode(a#1), [x#2]\n+- Range (0, 5, step=1, splits=2)\n", PL_UNKNOWN},
        {"VendorMagic [id#1L]\n+- Range (0, 5, step=1, splits=2)\n", PL_UNKNOWN},
    };
    for (size_t i = 0; i < PL_COUNT(CASES); i++) {
        pl_analysis *analysis = analyzed(arena, CASES[i].tree);
        assert_int_equal((int64_t)pl_statistics_of(analysis, op_at(analysis, 0))->max_rows, (int64_t)CASES[i].rows);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partitioning_follows_the_join_type_and_aliases),
        cmocka_unit_test(a_join_requires_its_inputs_hashed_and_sorted),
        cmocka_unit_test(a_column_is_traced_through_aliases_and_reuse),
        cmocka_unit_test(row_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
