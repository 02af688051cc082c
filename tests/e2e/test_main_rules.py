"""What the four main rules say, beyond firing or not, which the corpus checks."""

import re

import pytest
from made_logs import Op
from sketch import chain, fired, table
from support import case, findings, report

HEADER = "== Physical Plan ==\n"
COLUMNS = {
    "n#1L": "bigint",
    "i#2": "int",
    "s#3": "string",
    "d#4": "date",
    "t#5": "timestamp",
    "x#6": "double",
    "r#7": "struct<z:int>",
    "b#8": "boolean",
}
SCHEMA = ",".join(f"{column.split('#')[0]}:{kind}" for column, kind in COLUMNS.items())


def only(rule, text, *args):
    (finding,) = findings(text, "--select", rule, *args)
    return finding


def filtered(condition, source="parquet"):
    scan = f"FileScan {source} db.orders[{','.join(COLUMNS)}] Batched: true, ReadSchema: struct<{SCHEMA}>"
    return f"{HEADER}Filter {condition}\n+- {scan}\n"


@pytest.mark.parametrize(
    ("condition", "rewrite"),
    [
        ("(year(d#4) = 2024)", "d >= DATE '2024-01-01' AND d < DATE '2025-01-01'"),
        ("(2024 < year(d#4))", "d >= DATE '2025-01-01'"),
        ("(year(cast(t#5 as date)) <= 2024)", "t < TIMESTAMP '2025-01-01 00:00:00'"),
        ("(cast(t#5 as date) > 19752)", "t >= TIMESTAMP '2024-01-31 00:00:00'"),
        (
            "(date_format(cast(d#4 as timestamp), yyyy-MM, Some(UTC)) = 2024-12)",
            "d >= DATE '2024-12-01' AND d < DATE '2025-01-01'",
        ),
        ("(date_add(d#4, 2) = 2024-03-01)", "d = DATE '2024-02-28'"),
        ("(datediff(2024-03-01, d#4) <= 7)", "d >= DATE '2024-02-23'"),
        ("((n#1L + 100) > 19900)", "n > 19800"),
        ("((i#2 * 3) >= 10)", "i >= 4"),
        ("((10 - i#2) < 3)", "i > 7"),
        ("((r#7.z * -2) > 5)", "r.z < -2"),
        ("(abs(i#2) > 5)", "(i < -5 OR i > 5)"),
        ("(coalesce(i#2, 0) < 5)", "(i < 5 OR i IS NULL)"),
        ("NOT (coalesce(s#3, a) = b)", "NOT (s = 'b' AND s IS NOT NULL)"),
        ("cast(n#1L as string) IN (7,8)", "(n = 7 OR n = 8)"),
        ("((substring(s#3, 1, 2) = ab) OR (i#2 = 1))", "(s LIKE 'ab%' OR i = 1)"),
        ("((year(d#4) >= 2022) AND (year(d#4) <= 2023))", "d >= DATE '2022-01-01' AND d < DATE '2024-01-01'"),
        ("((cast(n#1L as double) / 10.0) > -5.0)", "n > -50"),
        ("(cast(d#4 as timestamp) >= 2024-03-01 00:00:00)", "d >= DATE '2024-03-01'"),
        ("(cast(d#4 as timestamp) >= 2024-03-01 10:00:00)", "d > DATE '2024-03-01'"),
        ("(cast(d#4 as timestamp) < 2024-03-01 00:00:00.5)", "d <= DATE '2024-03-01'"),
        ("(unix_timestamp(t#5, yyyy-MM-dd HH:mm:ss, Some(UTC), true) > 100)", "t >= timestamp_seconds(101)"),
        ("(cast(t#5 as bigint) = 100)", "t >= timestamp_seconds(100) AND t < timestamp_seconds(101)"),
        ("((i#2 > 5) <=> true)", "i > 5"),
        ("coalesce(b#8, true)", "(b = true OR b IS NULL)"),
        ("NOT coalesce(b#8, false)", "NOT (b = true AND b IS NOT NULL)"),
        # Each of these has no rewrite that is sure to keep the rows.
        ("(cast(s#3 as int) = 7)", None),
        ("NOT ((i#2 > 5) <=> true)", None),
        ("CASE WHEN (i#2 > 50) THEN false WHEN (i#2 > 5) THEN true ELSE false END", None),
        ("((cast(n#1L as double) / 10.0) > 0.3)", None),
        ("((cast(n#1L as double) / -10.0) > 3.0)", None),
        ("(cast(d#4 as timestamp) = 2024-03-01 10:00:00)", None),
        ("((month(d#4) >= 2) AND (month(d#4) <= 4))", None),
        ("(cast(n#1L as string) = 007)", None),
        ("(cast(n#1L as string) > 7)", None),
        ("((x#6 + 0.1) = 0.3)", None),
        ("((i#2 * 3) = 10)", None),
        ("(substring(s#3, 1, 3) = ab)", None),
        ("(substring(s#3, 1, 2) = a_)", None),
        ("(upper(s#3) = AB)", None),
        ("(month(d#4) = 2)", None),
        ("(year(cast(s#3 as date)) = 2024)", None),
        ("(date_format(t#5, MM-yyyy, Some(UTC)) = 02-2024)", None),
        ("(trunc(d#4, MM) = 2024-02-02)", None),
    ],
)
def test_rewrites(condition, rewrite):
    finding = only("missing-pushdown", filtered(condition))
    assert finding["rewrite"] == rewrite
    assert finding["fix"].startswith("write ") == (rewrite is not None)


@pytest.mark.parametrize(
    "condition",
    [
        "((i#2 % 2) = 0)",
        "(year(d#4) = i#2)",
        "isnotnull(cast(s#3 as int))",
        "((i#2 + n#1L) > 5)",
        "((upper(s#3) = A) AND (s#3 IN (a,A)))",
    ],
)
def test_conditions_that_pushdown_cannot_help(condition):
    assert findings(filtered(condition), "--select", "missing-pushdown") == []


PARSED = "gettimestamp(s#3, yyyy-MM-dd, TimestampType, Some(UTC), false)"
IS_DAY = "if s always starts with yyyy-MM-dd and names no time zone, write "


@pytest.mark.parametrize(
    ("condition", "fix"),
    [
        (
            "((cast(s#3 as date) >= 2024-02-01) AND (cast(s#3 as date) <= 2024-02-29))",
            IS_DAY + "s >= '2024-02-01' AND s < '2024-03-01'",
        ),
        (
            f"(({PARSED} >= 2024-02-01 00:00:00) AND ({PARSED} < 2024-02-02 00:00:00))",
            IS_DAY + "s >= '2024-02-01' AND s < '2024-02-02'",
        ),
        (
            "NOT ((i#2 > 5) <=> true)",
            "in place of the CASE or when(), compare i itself with constants, joined by AND and OR; mind NULL",
        ),
        ("StartsWith(lower(s#3), ab)", "if s is always stored in lower case, write s LIKE 'ab%'"),
        ("((x#6 * 1.5) > 9.0)", "move the arithmetic to the constant's side, so that x stands alone; mind rounding"),
        (
            "(cast(x#6 as int) = 9)",
            "compare x itself with constants of its own type, double; use a range if the cast rounds",
        ),
        (
            "(hour(t#5, Some(UTC)) = 9)",
            "also compare t itself with constants (=, <, IN), or store hour(t) as a column and filter on that",
        ),
    ],
)
def test_one_fix_for_a_condition_without_a_sure_rewrite(condition, fix):
    finding = only("missing-pushdown", filtered(condition))
    assert (finding["fix"], finding["rewrite"]) == (fix, None)


@pytest.mark.parametrize("column", ["s#3", "static_invoke(CharVarcharCodegenUtils.readSidePadding(s#3, 5))"])
def test_the_rpad_that_spark_adds_is_not_blamed_on_the_query(column):
    finding = only("missing-pushdown", filtered(f"rpad({column}, 7,  ) IN (ab     ,abcdefg)"))
    assert finding["severity"] == "info" and finding["fix"].startswith("declare it as STRING")
    assert only("missing-pushdown", filtered("(rpad(s#3, 7, 0) = 1200000)"))["severity"] == "warning"


def test_a_function_of_a_partition_column_is_left_alone():
    scan = table("events", "n#1:int", "dt#2 hr#3")
    (finding,) = fired("missing-pushdown", chain("Filter (((hr#3 + 1) = 2) AND ((n#1 + 1) = 2))", scan))
    assert finding["rewrite"] == "n = 1"


def test_year_and_month_are_one_finding_and_csv_is_only_info():
    assert "year(d)" in only("missing-pushdown", filtered("((year(d#4) = 2024) AND (month(d#4) = 2))"))["message"]
    assert only("missing-pushdown", filtered("(year(d#4) = 2024)", "csv"))["severity"] == "info"


def test_the_same_condition_on_several_scans_is_one_finding():
    branch = filtered("(year(d#4) = 2024)").split("\n")[1:3]
    text = f"{HEADER}Union\n" + f":- {branch[0]}\n:  {branch[1]}\n" * 5 + f"+- {branch[0]}\n   {branch[1]}\n"
    assert only("missing-pushdown", text)["places"] == 6


def test_redundant_exchange_names_the_call():
    finding = only("redundant-exchange", case("redundant-exchange_round-robin-before-join_bad").read_text())
    assert (finding["fix"], finding["operator"]) == ("remove .repartition(6)", "Exchange")
    assert "KiB of orders" in finding["cost"]
    assert (
        "coalesce(6)"
        in only("redundant-exchange", case("redundant-exchange_same-key-after-join_bad").read_text())["fix"]
    )


ORDERS = table("orders", "k#1:int s#2:string")
DEALT = chain("Exchange RoundRobinPartitioning(5), REPARTITION_BY_NUM", ORDERS)
GATHER = "Exchange SinglePartition, ENSURE_REQUIREMENTS"


def crossed(rows):
    broadcast = chain("BroadcastExchange IdentityBroadcastMode", f"Range (0, {rows}, step=1, splits=1)")
    return chain(GATHER, Op("BroadcastNestedLoopJoin BuildRight, Cross", DEALT, broadcast))


@pytest.mark.parametrize(
    ("plan", "count"),
    [
        (chain("TakeOrderedAndProject(limit=5, orderBy=[k#1 ASC NULLS FIRST], output=[k#1,s#2])", DEALT), 1),
        (chain("GlobalLimit 5", GATHER, "LocalLimit 5", DEALT), 1),
        (chain("CollectLimit 21", DEALT), 0),  # show() of a DataFrame that has other uses
        (crossed(1), 1),
        (crossed(1000), 0),
    ],
)
def test_repartitions_under_limits_and_cross_joins(plan, count):
    assert len(fired("redundant-exchange", plan)) == count


def test_of_two_repartitions_on_one_key_only_one_is_to_go():
    first, second = (f"Exchange hashpartitioning(k#1, {count}), REPARTITION_BY_NUM" for count in (9, 5))
    (finding,) = fired("redundant-exchange", chain(second, "Project [k#1]", first, ORDERS))
    assert finding["fix"] == 'remove .repartition(9, "k")'


def joined_with(*side):
    left, right = (f"Exchange hashpartitioning(k#{n}, 8), ENSURE_REQUIREMENTS" for n in (1, 3))
    return Op("ShuffledHashJoin [k#1], [k#3], LeftOuter, BuildRight", chain(left, ORDERS), chain(right, *side))


@pytest.mark.parametrize(("arguments", "count"), [("0, 30, step=1)", 1), ("0, 30, step=1", 0)])
def test_a_range_without_splits_bounds_its_rows(arguments, count):
    assert len(fired("missed-broadcast", joined_with(f"Range ({arguments}"))) == count


@pytest.mark.parametrize(
    ("rows", "kind", "count"), [(5_000, "string", 1), (10_000, "string", 0), (5_000, "binary", 0), (60_000, "date", 1)]
)
def test_many_rows_of_any_length_are_not_known_to_be_small(rows, kind, count):
    found = fired("missed-broadcast", joined_with(f"GlobalLimit {rows}", table("users", f"k#3:int v#4:{kind}")))
    assert len(found) == count
    assert all("wrap the join's right side" in finding["fix"] for finding in found)  # users itself is large


def test_a_bound_on_the_small_side_follows_its_name():
    plan = joined_with("Filter isnotnull(k#3)", table("users", "k#3:int"))
    (finding,) = fired("missed-broadcast", plan, "--table-size", "users=2m")
    assert (
        "to join it with users (up to 2.0 MiB), which" in finding["message"] and "F.broadcast(users)" in finding["fix"]
    )


@pytest.mark.parametrize(
    ("source", "above", "beside", "severities"),
    [
        ("parquet", "Exchange hashpartitioning(k#{n}, 8), REPARTITION_BY_COL", [], ["warning"]),
        ("csv", "Exchange hashpartitioning(k#{n}, 8), REPARTITION_BY_COL", [], ["info"]),
        ("csv", "Exchange hashpartitioning(k#{n}, 8), REPARTITION_BY_COL", ["ReusedExchange [k#7], Exchange x"], []),
        ("json", "BatchEvalPython [clean(k#{n})#1{n}], [pythonUDF0#2{n}]", [], ["warning"]),
        ("text", "BatchEvalPython [clean(k#{n})#1{n}], [pythonUDF0#2{n}]", [], ["warning"]),
    ],
)
def test_two_reads_of_a_text_format_may_differ_in_their_options(source, above, beside, severities):
    def read(n):
        scan = f"FileScan {source} [k#{n}] Location: InMemoryFileIndex(1 paths)[file:/a], ReadSchema: struct<k:int>"
        return chain(above.format(n=n), scan)

    findings = fired("repeated-subplan", Op("Union", read(1), read(2), *map(Op, beside)))
    assert [finding["severity"] for finding in findings] == severities
    assert all(("the same options" in finding["cost"]) == (source != "parquet") for finding in findings)


UNSIZED = case("missed-broadcast_no-size-evidence_trap").read_text()


def test_a_join_without_sizes_is_listed_as_unchecked():
    reasons = {entry["rule"]: entry["reason"] for entry in report("-", stdin=UNSIZED)["unchecked"]}
    assert "SortMergeJoin (9)" in reasons["missed-broadcast"]
    assert "--table-size visits=SIZE" in reasons["missed-broadcast"]
    assert "has not run" in reasons["aqe-join-change"]


@pytest.mark.parametrize(
    ("args", "severities"),
    [
        (["--table-size", "visits=10m"], ["warning"]),
        (["--table-size", "warehouse/VISITS=10 MiB"], ["warning"]),
        (["--table-size", "visits=11MB"], []),
        (["--table-size", "visits=11MB", "--broadcast-threshold", "12m"], ["warning"]),
        (["--table-size", "visits=60m", "--table-size", "clicks=2g"], ["info"]),
        (["--table-size", "visits=60m", "--table-size", "clicks=1g"], []),
        (["--table-size", "visits=65m", "--table-size", "clicks=1t"], []),
    ],
)
def test_table_sizes(args, severities):
    assert [finding["severity"] for finding in findings(UNSIZED, *args)] == severities


def test_a_table_size_that_matches_nothing_is_reported():
    assert "vists matches no table" in report("--table-size", "vists=1m", "-", stdin=UNSIZED)["unchecked"][-1]["reason"]


def test_estimates_serve_a_plan_with_other_column_ids():
    estimates = case("missed-broadcast_cost-estimate_bad", "cost").read_text().partition(HEADER)[0].replace("#", "#9")
    formatted = case("missed-broadcast_cost-estimate_bad").read_text()
    assert "6.7 KiB by Spark's estimate" in only("missed-broadcast", estimates + formatted)["cost"]
    assert findings(estimates.replace("customer_id", "user_id") + formatted, "--select", "missed-broadcast") == []


def test_estimates_serve_the_formatted_plan_that_follows_them_directly():
    estimates = case("missed-broadcast_cost-estimate_bad", "cost").read_text().partition(HEADER)[0]
    formatted = case("missed-broadcast_cost-estimate_bad").read_text()
    assert "by Spark's estimate" in only("missed-broadcast", estimates + formatted)["cost"]
    assert findings(estimates + "Another query:\n" + formatted, "--select", "missed-broadcast") == []


def test_spark_cannot_size_an_rdd():
    sides = [f"Exchange hashpartitioning(k#{n}, 8), ENSURE_REQUIREMENTS, [plan_id={n}]" for n in (1, 2)]
    text = (
        f"{HEADER}ShuffledHashJoin [k#1], [k#2], LeftOuter, BuildRight\n"
        f":- {sides[0]}\n:  +- LocalTableScan [k#1]\n+- {sides[1]}\n   +- Scan ExistingRDD[k#2]\n"
    )
    assert "Spark itself cannot size an RDD" in report("-", stdin=text)["unchecked"][0]["reason"]


def test_aqe_join_change_names_both_operators_and_the_shuffles():
    finding = only("aqe-join-change", case("aqe-join-change_inner_bad").read_text())
    assert "SortMergeJoin (" in finding["message"]
    assert f"BroadcastHashJoin ({finding['node']})" in finding["message"]
    assert "MiB of clicks in Exchange (" in finding["cost"]
    assert "F.broadcast(visits)" in finding["fix"]


def replanned(final, initial):
    """An adaptive plan whose two trees are unions of the joins given."""

    def tree(joins):
        return "".join(f"   {line}\n" for line in Op("Union", *joins).lines())

    top = f"{HEADER}AdaptiveSparkPlan isFinalPlan=true\n"
    return f"{top}+- == Final Plan ==\n{tree(final)}+- == Initial Plan ==\n{tree(initial)}"


def test_joins_that_look_alike_match_by_their_order():
    """Spark 3.1 gives the branches of a union the same column ids."""
    users = table("users", "k#3:int")
    merged = Op("SortMergeJoin [k#1], [k#3], Inner", ORDERS, users)
    hashed = Op("BroadcastHashJoin [k#1], [k#3], Inner, BuildRight, false", ORDERS, users)
    (finding,) = fired("aqe-join-change", replanned([merged, hashed], [merged, merged]))
    assert (finding["line"], finding["places"]) == (8, 1)
    assert fired("aqe-join-change", replanned([hashed, merged], [hashed, merged])) == []
    assert fired("aqe-join-change", replanned([hashed, ORDERS], [hashed, merged])) == []


def test_a_join_matches_although_its_initial_scan_has_no_name():
    text = case("aqe-join-change_inner_bad").read_text()
    final, header, rest = text.partition("== Initial Plan ==")
    initial, blank, details = rest.partition("\n\n")
    assert only("aqe-join-change", final + header + re.sub(r"\(\d+\)", "(unknown)", initial) + blank + details)


@pytest.mark.parametrize(
    "call",
    [
        "from_json(StructField(a,ArrayType(IntegerType,true),true), s#3, Some(UTC)).a",
        "element_at(stringsplitsql(s#3, -), 1, Some(), false)",
        "invoke(XPathIntEvaluator(a).evaluate(s#3))",
        "try_cast(s#3 as int)",
        "yearofweek(d#4)",
    ],
)
def test_what_spark_makes_of_a_built_in_function_is_no_udf(call):
    assert len(fired("redundant-exchange", chain(GATHER, f"Project [{call} AS z#9]", DEALT))) == 1
    assert not any("UDF" in finding["message"] for finding in findings(filtered(f"({call} = 1)")))


def test_a_filter_on_thirty_thousand_partition_columns_is_read_whole():
    columns = [f"p{n}#{n + 2}" for n in range(30_000)]
    terms = [f"(({column} + 1) = 2)" for column in [*columns, "k#1"]]
    while len(terms) > 1:  # in pairs, to stay within the depth limit
        terms = [
            f"({' AND '.join(terms[n : n + 2])})" if terms[n + 1 : n + 2] else terms[n] for n in range(0, len(terms), 2)
        ]
    (finding,) = fired("missing-pushdown", chain(f"Filter {terms[0]}", table("wide", "k#1:int", " ".join(columns))))
    assert finding["rewrite"] == "k = 1"


def test_the_shuffles_paid_for_are_named_only_where_they_have_numbers():
    formatted, simple = (
        only("aqe-join-change", case("aqe-join-change_inner_bad", mode).read_text())["cost"]
        for mode in ("formatted", "simple")
    )
    assert "of clicks in Exchange (4) and" in formatted
    assert simple == "Spark first shuffled every row of clicks and every row of visits"
