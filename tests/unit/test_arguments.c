#include "tests/unit/unit.h"

#include "parse/parse.h"
#include "plan/argument_text.h"
#include "plan/partitioning.h"
#include "plan/photon.h"
#include "plan/scan.h"
#include "plan/window.h"

static pl_op *root_of(pl_arena *arena, const char *text) {
    pl_document *document = pl_parse(arena, pl_str_of(pl_format(arena, "== Physical Plan ==\n%s\n", text)));
    assert_int_equal(document->plans.count, 1);
    return document->plans.items[0]->ops.items[0];
}

// An operator above as many inputs as it takes.
static pl_op *one_line(pl_arena *arena, const char *line) {
    int inputs = pl_operator_named((pl_str){line, strcspn(line, " (")}).inputs;
    return root_of(arena, pl_format(arena, "%s%s%s", line, inputs == 2 ? "\n:- LocalTableScan [a#1]" : "",
                                    inputs ? "\n+- LocalTableScan [b#2]" : ""));
}

static pl_op *formatted(pl_arena *arena, const char *label, const char *fields) {
    int inputs = pl_operator_named((pl_str){label, strcspn(label, " (")}).inputs;
    return root_of(arena,
                   pl_format(arena, "%s (3)%s%s\n\n\n(3) %s\n%s\n", label, inputs == 2 ? "\n:- LocalTableScan (1)" : "",
                             inputs ? "\n+- LocalTableScan (2)" : "", label, fields));
}

static const pl_arguments *values(pl_arena *arena, const char *line) {
    return pl_arguments_of(one_line(arena, line));
}

TEST(a_join_has_its_arguments_in_any_order) {
    static const char *const LINES[] = {
        "BroadcastHashJoin [a#1], [b#2], LeftSemi, BuildRight, (a#1 > b#2), false",
        "CometBroadcastHashJoin [a#1], [b#2], LeftSemi, (a#1 > b#2), BuildRight",
        "GpuBroadcastHashJoin [a#1], [b#2], LeftSemi, GpuBuildRight, (a#1 > b#2), 1073741824",
    };
    for (size_t i = 0; i < PL_COUNT(LINES); i++) {
        pl_op *join = one_line(arena, LINES[i]);
        assert_true(pl_arguments_of(join)->join_type == PL_JOIN_LEFT_SEMI && pl_arguments_of(join)->build_side == 1);
        assert_int_equal(pl_op_expr(join, PL_RIGHT_KEYS)->first->id, 2);
        assert_str_is(pl_op_expr(join, PL_CONDITION)->text, "(a#1 > b#2)");
    }
    pl_op *in_set = one_line(arena, "SortMergeJoin [a#1], [b#2], ExistenceJoin(exists#5), a#1 INSET 1, 2, 3");
    assert_int_equal(pl_op_expr(in_set, PL_CONDITION)->last->count, 3);
}

TEST(numbers_and_flags_have_names) {
    assert_true(values(arena, "GlobalLimit 15, 5")->limit == 15 && values(arena, "GlobalLimit 15, 5")->offset == 5);
    assert_true(values(arena, "GlobalLimit -1, 5")->limit == PL_UNKNOWN);
    assert_true(values(arena, "TakeOrderedAndProject(limit=7, orderBy=[b#2 ASC NULLS FIRST], output=[b#2])")->limit ==
                7);
    assert_true(values(arena, "Coalesce 4")->num_partitions == 4);
    assert_true(values(arena, "Range (10, 0, step=-3, splits=2)")->range_rows == 4);
    assert_true(values(arena, "Range (10, 0, step=-3, splits=2)")->num_partitions == 2);
    assert_int_equal(values(arena, "Sort [b#2 ASC NULLS FIRST], true, 0")->global, PL_FLAG_TRUE);
    assert_int_equal(values(arena, "PhotonSort [b#2 ASC NULLS FIRST]")->global, PL_FLAG_UNKNOWN);
    assert_int_equal(values(arena, "Sample 0.0, 0.5, true, 987")->with_replacement, PL_FLAG_TRUE);
    assert_true(values(arena, "AQEShuffleRead coalesced and skewed")->is_skewed);
    assert_false(values(arena, "CustomShuffleReader no skewed partition")->is_skewed);
}

TEST(a_partitioning_has_a_kind_keys_and_a_count) {
    pl_op *shuffle =
        one_line(arena, "Exchange rangepartitioning(b#2 DESC NULLS LAST, 8), REPARTITION_BY_NUM, [plan_id=3]");
    pl_printed_partitioning range = pl_op_partitioning(shuffle);
    assert_true(range.kind == PL_RANGE_PARTITIONING && range.count == 8 && range.keys.count == 1);
    assert_true(range.keys.items[0]->is_descending && !range.keys.items[0]->nulls_first);
    assert_int_equal(pl_arguments_of(shuffle)->origin, PL_ORIGIN_REPARTITION_BY_NUMBER);
    pl_printed_partitioning cut =
        pl_op_partitioning(one_line(arena, "Exchange hashpartitioning(b#2, ... 3 more fields)"));
    assert_true(cut.kind == PL_HASH_PARTITIONING && cut.count == PL_UNKNOWN && !cut.keys.count);
}

TEST(a_running_sum_is_not_a_total) {
    pl_op *op = one_line(arena, "Window [sum(b#2) windowspecdefinition(k#3, b#2 ASC NULLS FIRST, specifiedwindowframe("
                                "RowFrame, -2, currentrow$())) AS r#4L, sum(b#2) windowspecdefinition(k#3, "
                                "specifiedwindowframe(RangeFrame, unboundedpreceding$(), unboundedfollowing$())) AS "
                                "t#5L], [k#3], [b#2 ASC NULLS FIRST]");
    pl_window_function running = pl_window_function_of(arena, pl_op_expr(op, PL_FUNCTIONS)->first);
    pl_window_function total = pl_window_function_of(arena, pl_op_expr(op, PL_FUNCTIONS)->last);
    assert_true(running.frame_type == PL_ROW_FRAME && running.upper.kind == PL_CURRENT_ROW);
    assert_str_is(running.lower.offset->text, "-2");
    assert_true(running.partition_spec.count == 1 && running.order_spec.count == 1);
    assert_true(!pl_frame_is_whole_partition(&running) && pl_frame_is_whole_partition(&total));
}

TEST(a_scan_names_its_source) {
    const pl_scan *jdbc = pl_op_scan(one_line(arena, "Scan JDBCRelation((SELECT max(id) FROM t) q) [numPartitions=4] "
                                                     "[id#1] PushedFilters: [], ReadSchema: struct<id:int>"));
    assert_true(jdbc->format == PL_FORMAT_JDBC && jdbc->jdbc_partitions == 4 && jdbc->is_query && jdbc->is_reduced);
    const pl_scan *delta =
        pl_op_scan(formatted(arena, "Scan parquet",
                             "Output [1]: [a#1]\nBucketed: true\nLocation: PreparedDeltaFileIndex [s3://lake/orders]\n"
                             "ReadSchema: struct<a:int>\nSelectedBucketsCount: 2 out of 8"));
    assert_true(delta->format == PL_FORMAT_PARQUET && delta->has_versions);
    assert_true(delta->buckets == 8 && delta->selected_buckets == 2);
    assert_str_is(delta->name, "orders");
}

static const char *what_every_mode_prints(pl_arena *arena, pl_op *op) {
    pl_buf out = {.arena = arena};
    pl_argument_list all = pl_op_all_arguments(op);
    PL_EACH (i, all)
        if (!all.items[i]->is_optional)
            pl_buf_printf(&out, "%d=%.*s;", (int)all.items[i]->role, PL_STR_ARG(all.items[i]->text));
    assert_true(out.len > 0);
    return pl_buf_text(&out);
}

TEST(every_mode_gives_the_same_arguments) {
    static const char *const CASES[][3] = {
        {"SortMergeJoin [a#1], [b#2], Inner", "SortMergeJoin Inner",
         "Left keys [1]: [a#1]\nRight keys [1]: [b#2]\nJoin type: Inner\nJoin condition: None"},
        {"HashAggregate(keys=[b#2], functions=[count(1)])", "HashAggregate",
         "Input [1]: [b#2]\nKeys [1]: [b#2]\nFunctions [1]: [count(1)]\nAggregate Attributes [1]: [count(1)#4L]\n"
         "Results [1]: [count(1)#4L AS n#5L]"},
        {"TakeOrderedAndProject(limit=7, orderBy=[b#2 ASC NULLS FIRST], output=[b#2])", "TakeOrderedAndProject",
         "Input [1]: [b#2]\nArguments: 7, [b#2 ASC NULLS FIRST], [b#2]"},
        {"Mystery 3, [b#2], slowly, [plan_id=1]", "Mystery",
         "Input [1]: [b#2]\nArguments: 3, [b#2], slowly, [plan_id=9]"},
        {"FileScan parquet db.t[a#1] Batched: true, DataFilters: [isnotnull(a#1)], Format: Parquet, Location: "
         "InMemoryFileIndex(1 paths)[file:/t], PartitionFilters: [], PushedFilters: [IsNotNull(a)], ReadSchema: "
         "struct<a:int>",
         "Scan parquet db.t",
         "Output [1]: [a#1]\nBatched: true\nLocation: InMemoryFileIndex [file:/t]\nPushedFilters: [IsNotNull(a)]\n"
         "ReadSchema: struct<a:int>"},
    };
    for (size_t i = 0; i < PL_COUNT(CASES); i++)
        assert_string_equal(what_every_mode_prints(arena, one_line(arena, CASES[i][0])),
                            what_every_mode_prints(arena, formatted(arena, CASES[i][1], CASES[i][2])));
}

TEST(what_does_not_fit_a_signature_is_still_read) {
    static const char *const NAMES[] = {"Sort", "GlobalLimit", "Coalesce", "Sample", "ArrowEvalPython", "Mystery"};
    static const char *const WORDS[] = {"7", "true", "[a#1]", "f(a#1, 2)", "Inner", "Final", "[a#1 ASC NULLS FIRST]"};
    uint64_t seed = 11;
    for (int round = 0; round < 500; round++) {
        pl_buf line = {.arena = arena};
        pl_buf_printf(&line, "%s ", NAMES[random_below(&seed, PL_COUNT(NAMES))]);
        for (size_t count = random_below(&seed, 6); count > 0; count--)
            pl_buf_printf(&line, "%s, ", WORDS[random_below(&seed, PL_COUNT(WORDS))]);
        pl_buf_puts(&line, "last(b#2)");
        pl_op *op = one_line(arena, pl_buf_text(&line));
        pl_argument_list all = pl_op_all_arguments(op);
        assert_true(all.count && pl_expr_is_call(pl_argument_value(op, PL_LAST(all)), "last"));
    }
}

TEST(each_reason_of_photon_has_its_operator) {
    pl_photon_explanation explanation = pl_read_photon_explanation(
        arena, pl_str_of("Photon does not fully support the query because:\n\tOne.\n\nReference node:\n\tSort [a#1]\n"
                         "\tTwo.\nreference node:\n\tWindow [b#2]\n"));
    assert_true(!explanation.is_fully_supported && explanation.reasons.count == 2);
    assert_str_is(explanation.unsupported_node, "Sort [a#1]");
    assert_str_is(pl_str_trim(explanation.reasons.items[1].text), "Two.");
    assert_str_is(explanation.reasons.items[1].node, "Window [b#2]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_join_has_its_arguments_in_any_order),
        cmocka_unit_test(numbers_and_flags_have_names),
        cmocka_unit_test(a_partitioning_has_a_kind_keys_and_a_count),
        cmocka_unit_test(a_running_sum_is_not_a_total),
        cmocka_unit_test(a_scan_names_its_source),
        cmocka_unit_test(every_mode_gives_the_same_arguments),
        cmocka_unit_test(what_does_not_fit_a_signature_is_still_read),
        cmocka_unit_test(each_reason_of_photon_has_its_operator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
