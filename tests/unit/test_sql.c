#include "tests/unit/filtered_scan.h"

#include "base/brackets.h"
#include "fix/sql.h"
#include "plan/signature.h"

typedef const char *printing(pl_analysis *, const pl_op *, const pl_expr *);

static const char *printed_by(printing *print, pl_arena *arena, const char *text) {
    pl_analysis *analysis =
        analyze_over_table(arena, "Project [i#2, (i#2 + 1) AS _groupingexpression#30, st#14.c AS _extract_c#31]\n+- ");
    const char *sql = print(analysis, root_of(analysis), pl_expr_parse(arena, pl_str_of(text)));
    return sql ? sql : "cannot";
}

static void check_rows(printing *print, pl_arena *arena, const char *const rows[][2], size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_string_equal(printed_by(print, arena, rows[i][0]), rows[i][1]);
}

TEST(a_literal_is_spelled_by_its_type) {
    static const char *const ROWS[][2] = {
        {"(s#4 = 2024)", "s = '2024'"},
        {"(i#2 = 2024)", "i = 2024"},
        {"(s#4 = it's a\\b)", "s = 'it\\'s a\\\\b'"},
        {"(s#4 = null)", "s = 'null'"},
        {"(d#5 > 2024-03-01)", "d > DATE '2024-03-01'"},
        {"(d#5 > 19783)", "d > DATE '2024-03-01'"},
        {"(ts#6 > 1706832000000000)", "ts > TIMESTAMP '2024-02-02 00:00:00Z'"},
        {"(ts#6 > -1)", "ts > TIMESTAMP '1969-12-31 23:59:59.999999Z'"},
        {"(ntz#7 > 2024-03-01 10:00:00.5)", "ntz > TIMESTAMP_NTZ '2024-03-01 10:00:00.5'"},
        {"(f#9 = 0.1)", "f = 0.1F"},
        {"(x#8 = NaN)", "x = double('NaN')"},
        {"(part#20 = 2024-01-02)", "part = '2024-01-02'"},
        {"(part#20 = 7)", "part = '7'"},
        {"coalesce(d#5, 9999-12-31)", "coalesce(d, DATE '9999-12-31')"},
        {"coalesce(s#4, null)", "coalesce(s, 'null')"},
        {"element_at(stringsplitsql(s#4, -), 2, Some(), false)", "split_part(s, '-', 2)"},
        {"lpad(s#4, 5, 0)", "lpad(s, 5, '0')"},
        {"(d#5 - 2024-01-01)", "d - DATE '2024-01-01'"},
        {"ts#6 + INTERVAL '01' HOUR", "ts + INTERVAL '01' HOUR"},
        {"m#13[7]", "m['7']"},
        {"array_contains(a#12, 7)", "array_contains(a, '7')"},
        {"year(d#5) INSET 1, 10, 2", "year(d) IN (1, 10, 2)"},
        {"CASE WHEN (i#2 > 1) THEN 1 WHEN b#11 THEN null ELSE hi END",
         "CASE WHEN i > 1 THEN '1' WHEN b THEN NULL ELSE 'hi' END"},
    };
    check_rows(pl_sql, arena, ROWS, PL_COUNT(ROWS));
}

TEST(what_spark_adds_is_left_out) {
    static const char *const ROWS[][2] = {
        {"date_format(cast(d#5 as timestamp), yyyy-MM, Some(Europe/Oslo))", "date_format(d, 'yyyy-MM')"},
        {"year(cast(cast(id#1L as timestamp) as date))", "year(CAST(id AS TIMESTAMP))"},
        {"gettimestamp(s#4, yyyyMMdd, TimestampType, try_to_date, Some(UTC), true)", "to_timestamp(s, 'yyyyMMdd')"},
        {"trim(s#4, None)", "trim(s)"},
        {"ltrim(s#4, Some(0))", "trim(LEADING '0' FROM s)"},
        {"hash(i#2, s#4, 42)", "hash(i, s)"},
        {"upper(static_invoke(CharVarcharCodegenUtils.readSidePadding(s#4, 4)))", "upper(s)"},
        {"knownfloatingpointnormalized(normalizenanandzero(x#8))", "x"},
        {"partial_collect_list(s#4, 0, 0)", "collect_list(s)"},
        {"(_groupingexpression#30 * 2)", "(i + 1) * 2"},
        {"sum(i#2)#40L", "sum(i)"},
        {"sum(i)#41L", "`sum(i)`"},
    };
    check_rows(pl_sql, arena, ROWS, PL_COUNT(ROWS));
}

TEST(brackets_stand_where_the_meaning_needs_them) {
    static const char *const ROWS[][2] = {
        {"(((i#2 = 1) OR (i#2 = 2)) AND NOT (s#4 = a))", "(i = 1 OR i = 2) AND s != 'a'"},
        {"(i#2 - (i#2 - 1))", "i - (i - 1)"},
        {"((i#2 - i#2) - -1)", "i - i - -1"},
        {"-(-i#2)", "-(-i)"},
        {"((i#2 > 1) <=> true)", "(i > 1) <=> true"},
        {"NOT s#4 LIKE a%b%", "NOT (s LIKE 'a%b%')"},
        {"isnull((i#2 + 1))", "i + 1 IS NULL"},
    };
    check_rows(pl_sql, arena, ROWS, PL_COUNT(ROWS));
}

TEST(it_says_when_it_cannot) {
    static const char *const TEXTS[] = {
        "<lambda>(i#2)#50",  "my_udf(i#2)",  "(i#2 > Subquery subquery#3, [id=#41])",
        "concat(s#4, a, b)", "(i#2 = i#60)", "i#2 IN (1,2,... 30 more fields)",
        "(s#4 = ${x})",      "_we0#70",      "s#4 LIKE a!_% ESCAPE '!'",
    };
    for (size_t i = 0; i < PL_COUNT(TEXTS); i++)
        assert_string_equal(printed_by(pl_sql, arena, TEXTS[i]), "cannot");
    assert_string_equal(printed_by(pl_sql_show, arena, TEXTS[0]), "<lambda>(i)");
    assert_string_equal(printed_by(pl_sql, arena, "sum(UnscaledValue(p#10))"), "sum(p)");
    assert_string_equal(printed_by(pl_sql, arena, "(avg(UnscaledValue(p#10)) / 100.0)"), "cannot");
    assert_string_equal(printed_by(pl_sql_show, arena, "MakeDecimal(sum(UnscaledValue(p#10)),19,2)"), "sum(p)");
}

TEST(pyspark_takes_names_as_strings) {
    static const char *const ROWS[][2] = {
        {"i#2", "\"i\""},
        {"a.b#16", "\"`a.b`\""},
        {"_extract_c#31", "\"st.c\""},
        {"i#2 ASC NULLS FIRST", "\"i\""},
        {"i#2 DESC NULLS LAST", "F.col(\"i\").desc()"},
        {"(s#4 = \")", "F.expr(\"s = '\\\"'\")"},
    };
    check_rows(pl_pyspark_column, arena, ROWS, PL_COUNT(ROWS));
}

TEST(names_follow_the_place_where_they_are_typed) {
    pl_analysis *analysis = analyze_over_table(arena, "CartesianProduct (i#40 < day#41)\n"
                                                      ":- LocalTableScan [i#40]\n"
                                                      "+- Project [i#2, dayofmonth(d#5) AS day#41]\n"
                                                      "   +- ");
    const pl_op *join = root_of(analysis);
    assert_string_equal(pl_sql_qualified(analysis, join, pl_expr_parse(arena, pl_str_of("(i#40 < i#2)")), "a", "b"),
                        "a.i < b.i");
    assert_string_equal(pl_sql_at_source(analysis, join, pl_expr_parse(arena, pl_str_of("(day#41 = 3)"))),
                        "dayofmonth(d) = 3");
}

static const char *random_expression(pl_arena *arena, uint64_t *seed, int depth) {
    static const char *const SHAPES[][3] = {
        {"concat(", ", ", ")"}, {"(", " + ", ")"}, {"coalesce(", ", ", ")"}, {"if (b#11) ", " else ", ""}};
    if (!depth)
        return random_below(seed, 2) ? "s#4" : "a_rather_long_name_of_a_column#80";
    const char *const *shape = SHAPES[random_below(seed, PL_COUNT(SHAPES))];
    const char *first = random_expression(arena, seed, depth - 1);
    return pl_format(arena, "%s%s%s%s%s", shape[0], first, shape[1], random_expression(arena, seed, depth - 1),
                     shape[2]);
}

TEST(a_long_expression_is_abridged_between_its_arguments) {
    for (uint64_t round = 0, seed = 1; round < 200; round++) {
        const char *text = random_expression(arena, &seed, (int)(round % 8));
        pl_str shown = pl_str_of(printed_by(pl_sql_show, arena, text));
        assert_in_range(shown.len, 1, 160);
        int open = 0;
        for (size_t i = 0; i < shown.len; i++)
            open += pl_bracket_step(shown.ptr[i]);
        assert_int_equal(open, 0);
        assert_false(pl_str_has(shown, "#"));
    }
}

TEST(the_signatures_are_in_name_order) {
    for (size_t i = 1; pl_signature_table_name(i); i++)
        assert_true(strcmp(pl_signature_table_name(i - 1), pl_signature_table_name(i)) < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_literal_is_spelled_by_its_type),
        cmocka_unit_test(what_spark_adds_is_left_out),
        cmocka_unit_test(brackets_stand_where_the_meaning_needs_them),
        cmocka_unit_test(it_says_when_it_cannot),
        cmocka_unit_test(pyspark_takes_names_as_strings),
        cmocka_unit_test(names_follow_the_place_where_they_are_typed),
        cmocka_unit_test(a_long_expression_is_abridged_between_its_arguments),
        cmocka_unit_test(the_signatures_are_in_name_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
