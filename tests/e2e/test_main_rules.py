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
