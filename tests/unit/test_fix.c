#include "fix/fix.h"
#include "unit.h"

static const pl_op SHUFFLE = {.name = {"Exchange", 8}, .id = 4, .offset = 120};

static pl_fix removal(pl_arena *arena) {
    return pl_exact_fix(arena, PL_FEWER_SHUFFLES, pl_remove_step(&SHUFFLE, ".repartition(7)"));
}

TEST(the_text_follows_the_edits) {
    pl_fix fix = removal(arena);
    pl_fix_add_edit(arena, &fix, pl_insert_before(&SHUFFLE, PL_UNKNOWN, "the write", ".coalesce(2)"));
    pl_fix_add_remark(arena, &fix, "or leave the count to AQE");
    assert_string_equal(pl_fix_show(arena, &fix),
                        "remove .repartition(7), and add .coalesce(2) before the write; or leave the count to AQE");
    assert_int_equal(fix.applicability, PL_FIX_SAFE);
    assert_int_equal(fix.edits.count, 2);
}

TEST(an_assumption_makes_a_fix_conditional_and_takes_its_rewrite) {
    pl_fix fix = pl_exact_fix(arena, PL_PUSHES_FILTER, pl_replace_expression(&SHUFFLE, "int(code) = 7", "code = '7'"));
    fix.rewrite = "code = '7'";
    pl_fix_assume(arena, &fix, NULL);
    assert_string_equal(fix.rewrite, "code = '7'");
    pl_fix_assume(arena, &fix, "code has no leading zeros");
    assert_null(fix.rewrite);
    assert_string_equal(fix.assumes, "code has no leading zeros");
    assert_string_equal(pl_fix_show(arena, &fix), "if code has no leading zeros, write code = '7' [conditional]");
}

TEST(a_fix_with_only_a_text_is_manual_and_stays_so) {
    pl_fix fix = {.text = "add executors"};
    pl_fix_assume(arena, &fix, "the cluster has room");
    assert_null(fix.assumes);
    assert_string_equal(pl_fix_show(arena, &fix), "if the cluster has room, add executors [manual]");
}

TEST(a_copy_outlives_the_plan) {
    pl_arena of_plan = {0};
    pl_op *op = PL_NEW(&of_plan, pl_op);
    op->name = pl_str_of(pl_format(&of_plan, "Sort"));
    pl_fix fix = pl_exact_fix(&of_plan, PL_FEWER_SORTS, pl_remove_step(op, pl_format(&of_plan, ".orderBy(%s)", "a")));
    pl_fix_assume(&of_plan, &fix, pl_format(&of_plan, "no order is needed"));
    pl_fix copy = pl_fix_copy(arena, &fix);
    pl_arena_free(&of_plan);
    assert_string_equal(copy.text, "if no order is needed, remove .orderBy(a)");
    assert_string_equal(copy.assumes, "no order is needed");
    assert_string_equal(copy.edits.items[0].target, ".orderBy(a)");
    assert_str_is(copy.edits.items[0].operator_name, "Sort");
    assert_int_equal(copy.promises, PL_FEWER_SORTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_follows_the_edits),
        cmocka_unit_test(an_assumption_makes_a_fix_conditional_and_takes_its_rewrite),
        cmocka_unit_test(a_fix_with_only_a_text_is_manual_and_stays_so),
        cmocka_unit_test(a_copy_outlives_the_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
