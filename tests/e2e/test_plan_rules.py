"""What the other plan rules say, and the near misses that the corpus lacks."""

import re

import pytest
from made_logs import Op
from sketch import chain, fired, only, table, text
from support import case, findings

ORDERS = table("orders", "k#1:int v#2:string n#3:int")
USERS = table("users", "id#11:int name#12:string code#13L:bigint")
EVENTS = table("events", "e#21:int ts#22:timestamp", "dt#23")
BROADCAST = "BroadcastExchange IdentityBroadcastMode"
GATHER = "Exchange SinglePartition, ENSURE_REQUIREMENTS"
HASH = "Exchange hashpartitioning(k#1, 200), ENSURE_REQUIREMENTS"
DEAL = "Exchange RoundRobinPartitioning(6), REPARTITION_BY_NUM"
SORT = "Sort [n#3 ASC NULLS FIRST], true, 0"
FRAME = "specifiedwindowframe(RowFrame, unboundedpreceding$(), currentrow$())"
RANK = f"Window [rank(n#3) windowspecdefinition(n#3 ASC NULLS FIRST, {FRAME}) AS r#4], [n#3 ASC NULLS FIRST]"


def aggregate(keys, function, below, name="HashAggregate", shuffle=HASH):
    line = f"{name}(keys=[{keys}], functions=[%s{function}])"
    return chain(line % "", shuffle, line % "partial_", below)


def limit(rows, below):
    return chain(f"GlobalLimit {rows}, 0", GATHER, f"LocalLimit {rows}", below)


def resized(name, stage, size):
    """A corpus plan whose first such stage has another size."""
    plan, count = re.subn(rf"({stage}.*sizeInBytes=)[^,]*", rf"\g<1>{size}", case(name).read_text(), count=1)
    assert count == 1
    return plan


@pytest.mark.parametrize(
    ("name", "severity", "said", "fix"),
    [
        (
            "aqe-skew-split_hot-key",
            "info",
            "partitions of clicks in this join on customer_id",
            '.groupBy("customer_id")',
        ),
        ("cartesian-product_array-contains", "warning", "orders with every row of products", "array_distinct(tags)"),
        ("expand-blowup_four-distinct-counts", "info", "copy each row of orders 4 times", "approx_count_distinct("),
        ("join-key-cast_defeats-buckets", "warning", "cannot use the table's buckets", "which are both bigint"),
        ("join-key-cast_string-to-number", "warning", "orders.store_code (string) to bigint", "store_code as bigint"),
        ("large-broadcast_forced-by-hint", "warning", "51 times the broadcast threshold", 'put .hint("merge")'),
        ("missing-partition-pruning_above-rand", "warning", "partition column dt", "dt = '2024-01-30'"),
        ("missing-partition-pruning_filter-on-timestamp", "info", "filters on ts", "dt >= '2024-02-02'"),
        ("missing-partition-pruning_or-with-data-column", "warning", "events is read whole", "UNION ALL"),
        ("nested-loop-join_not-in-two-columns", "warning", "customers with every row of stores", "NOT EXISTS"),
        (
            "nested-loop-join_or-condition",
            "warning",
            "each row of orders is paired with 500 rows",
            "then on orders.refund = customers.customer_id AND NOT",
        ),
        (
            "partition-size_count-in-repartition",
            "warning",
            "1.1 GiB on average",
            'with .repartition(18, "customer_id")',
        ),
        ("partition-size_few-shuffle-partitions", "warning", "go to 2 partitions", "spark.sql.shuffle.partitions=18;"),
        ("python-udf_row-at-a-time", "warning", "<lambda>(name) runs once for each row of customers", "pandas_udf"),
        ("repeated-subplan_reuse-switched-off", "warning", "with 3 shuffles, is done twice", "exchange.reuse"),
        ("repeated-subplan_udf-and-explode-twice", "warning", "the Python UDF <lambda>(tag)", ".cache()"),
        ("serial-jdbc-scan_one-connection", "warning", "reads PAYMENTS", 'partitionColumn="CUSTOMER_ID"'),
        ("single-partition_coalesce-one", "warning", "coalesce(1) puts every row of orders", ".repartition(1)"),
        ("single-partition_repartition-one", "warning", "works through 469 KiB", "remove .repartition(1)"),
        ("single-partition_unpartitioned-window", "warning", "sum(amount) over a window", "compute sum(amount) once"),
        ("single-partition_window-over-aggregate", "info", "every aggregated row of orders", "scalar subquery"),
        ("sort-aggregate_max-of-string", "info", "sorts orders by customer_id", "CAST(max(order_date) AS STRING)"),
        ("unbounded-collect_list-to-count", "info", "collect_list(order_id) of orders", "count(order_id)"),
        ("wasted-sort_before-round-robin", "warning", "sort of orders by amount", "remove this .orderBy"),
        (
            "wasted-sort_within-partitions",
            "warning",
            "it sorts every row of orders",
            "remove this .sortWithinPartitions",
        ),
    ],
)
def test_one_finding_with_its_numbers_and_fix(name, severity, said, fix):
    rule, plan = name.split("_")[0], case(f"{name}_bad").read_text()
    finding = only(rule, plan)
    assert (finding["severity"], finding["places"]) == (severity, 1)
    assert said in f"{finding['message']} {finding['cost']}"
    assert fix in finding["fix"]
    renumbered = re.sub(r"#(\d+)", lambda found: f"#{int(found[1]) + 5000}", plan)
    assert only(rule, renumbered)["fingerprint"] == finding["fingerprint"]


def looped(side, rest="Inner"):
    return Op(f"BroadcastNestedLoopJoin BuildRight, {rest}", ORDERS, chain(BROADCAST, side))


@pytest.mark.parametrize(
    ("join", "severity"),
    [
        (looped(USERS), "warning"),
        (looped(limit(50, USERS)), "info"),
        (looped(Op("LocalTableScan [a#11]")), None),
        (looped(USERS, "LeftSemi, (n#3 < id#11)"), "warning"),
        (looped(USERS, "LeftSemi"), None),
        (looped(limit(1, USERS)), None),
        (looped(Op("Range (0, 1, step=1, splits=2)")), None),
        (looped(Op("Scan OneRowRelation[]")), None),
        (looped(chain("AggregateInPandas [f(id#11)#5], [f(id#11)#6]", GATHER, USERS)), None),
        (
            looped(
                chain(
                    "HashAggregate(keys=[0#5], functions=[max(id#11)])",
                    "Exchange hashpartitioning(0#5, 8), ENSURE_REQUIREMENTS",
                    "HashAggregate(keys=[0 AS 0#5], functions=[partial_max(id#11)])",
                    USERS,
                )
            ),
            None,
        ),
        (looped(chain("SomethingNew", USERS)), None),
    ],
)
def test_every_pair(join, severity):
    assert [finding["severity"] for finding in fired("nested-loop-join", join)] == [severity] * bool(severity)


@pytest.mark.parametrize(("rows", "count"), [(1, 0), (2, 1)])
def test_a_cached_table_is_seen_through(rows, count):
    plan = text(looped(Op("Scan In-memory table few [id#11L]"))) + (
        "         +- InMemoryRelation [id#11L], StorageLevel(disk, memory, deserialized, 1 replicas)\n"
        f"               +- Range (0, {rows}, step=1, splits=2)\n"
    )
    assert len(fired("nested-loop-join", plan)) == count


def test_pairs_are_counted():
    ranges = (Op(f"Range (0, {rows}, step=1, splits=2)") for rows in (2000, 30000))
    assert only("cartesian-product", Op("CartesianProduct", *ranges))["cost"] == (
        "2,000 rows times 30,000 make 60,000,000 pairs"
    )


@pytest.mark.parametrize(
    ("condition", "fix"),
    [("", "join on a key"), (" (k#1 = id#11)", "SHUFFLE_REPLICATE_NL"), (" (k#1 < id#11)", "floor(x / 100)")],
)
def test_the_fix_for_a_product_follows_its_condition(condition, fix):
    assert fix in only("cartesian-product", Op(f"CartesianProduct{condition}", ORDERS, USERS))["fix"]


@pytest.mark.parametrize(
    ("plan", "count"),
    [
        (chain(RANK, GATHER, ORDERS), 1),
        (chain(RANK.replace("rank(n#3)", "lag(n#3)"), RANK, GATHER, ORDERS), 1),
        (chain(RANK, "Coalesce 1", ORDERS), 1),
        (
            chain(
                RANK.replace("r#4], ", "r#4], [1], "), "Exchange hashpartitioning(1, 8), ENSURE_REQUIREMENTS", ORDERS
            ),
            1,
        ),
        (chain("FlatMapGroupsInPandas f(n#3)#4, [n#5]", GATHER, ORDERS), 1),
        (chain("Exchange RoundRobinPartitioning(1)", ORDERS), 1),
        (chain("Coalesce 1", "Range (0, 10001, step=1, splits=2)"), 1),
        (chain("Coalesce 1", "Range (0, 10000, step=1, splits=2)"), 0),
        (chain("Coalesce 1", "LocalTableScan [a#1]"), 0),
        (chain("Coalesce 2", ORDERS), 0),
        (chain(RANK, GATHER, "WindowGroupLimit [n#3 ASC NULLS FIRST], rank(n#3), 10, Partial", ORDERS), 0),
        (chain("Exchange hashpartitioning(k#1, 1), ENSURE_REQUIREMENTS", ORDERS), 0),
    ],
)
def test_one_task(plan, count):
    assert len(fired("single-partition", plan)) == count


@pytest.mark.parametrize(
    ("rule", "name", "stage", "size", "threshold", "severity"),
    [
        ("large-broadcast", "forced-by-hint", "BroadcastQueryStage", "255.0 MiB", "10m", None),
        ("large-broadcast", "forced-by-hint", "BroadcastQueryStage", "256.0 MiB", "10m", "warning"),
        ("large-broadcast", "forced-by-hint", "BroadcastQueryStage", "256.0 MiB", "100m", None),
        ("large-broadcast", "forced-by-hint", "BroadcastQueryStage", "7.0 GiB", "4g", "error"),
        ("single-partition", "repartition-one", r"ShuffleQueryStage \(5\)", "20.0 GiB", "10m", "error"),
        ("partition-size", "count-in-repartition", r"ShuffleQueryStage \(4\)", "500.0 MiB", "10m", None),
        ("partition-size", "count-in-repartition", r"ShuffleQueryStage \(4\)", "512.0 MiB", "10m", "warning"),
    ],
)
def test_measured_sizes_set_the_severity(rule, name, stage, size, threshold, severity):
    found = fired(rule, resized(f"{rule}_{name}_bad", stage, size), "--broadcast-threshold", threshold)
    assert [finding["severity"] for finding in found] == [severity] * bool(severity)


def test_a_given_size_counts_only_for_a_table_that_is_broadcast_whole():
    def broadcast(condition):
        return fired("large-broadcast", looped(chain(f"Filter {condition}", USERS)), "--table-size", "users=1g")

    assert [finding["message"] for finding in broadcast("isnotnull(id#11)")] == ["up to 1.0 GiB of users is broadcast"]
    assert broadcast("(id#11 = 7)") == []


def test_a_chain_of_udfs_and_all_that_it_blocks_are_one_finding():
    plan = chain(
        "Filter ((pythonUDF0#31 = a) AND pythonUDF0#33)",
        "BatchEvalPython [g(dt#23)#32], [pythonUDF0#33]",
        "BatchEvalPython [f(e#21)#30], [pythonUDF0#31]",
        EVENTS,
    )
    found = {finding["rule"]: finding for finding in findings(text(plan))}
    udf = found.pop("python-udf")
    assert "f(e), g(dt) run once" in udf["message"] and "in 2 round trips" in udf["cost"]
    assert {rule: finding["folded_into"] for rule, finding in found.items()} == {
        "missing-pushdown": udf["fingerprint"],
        "missing-partition-pruning": udf["fingerprint"],
    }


@pytest.mark.parametrize(("second", "is_twice"), [("<lambda>(v#2)#4", True), ("<lambda>(v#2)#7", False)])
def test_a_udf_that_a_filter_calls_again(second, is_twice):
    plan = chain(
        f"BatchEvalPython [{second}], [pythonUDF0#6]",
        "Filter pythonUDF0#5",
        "BatchEvalPython [<lambda>(v#2)#4], [pythonUDF0#5]",
        ORDERS,
    )
    assert (".asNondeterministic()" in only("python-udf", plan)["fix"]) == is_twice


def scored(ids, call="<lambda>(v#%s2)#90", above=(), source="orders"):
    """A Python UDF over a scan, with column ids that start with `ids`."""
    lines = [*above, f"BatchEvalPython [{call}], [pythonUDF0#%s5]"]
    return chain(*(line.replace("%s", ids) for line in lines), table(source, f"k#{ids}1:int v#{ids}2:string"))


def shuffled(ids, *above, source=None):
    lines = ["Exchange hashpartitioning(k#%s1, 8), ENSURE_REQUIREMENTS, [plan_id=%s]", *above]
    return chain(*(line.replace("%s", ids) for line in lines), source or table("orders", f"k#{ids}1:int"))


def unrun(*branches):
    return Op("AdaptiveSparkPlan isFinalPlan=false", Op("Union", *branches))


def exchanged(ids, output):
    return scored(ids, above=["Exchange hashpartitioning(k#%s1, 8), ENSURE_REQUIREMENTS", f"Project [k#%s1, {output}]"])


ABOVE_AVERAGE = "Filter (k#%s1 > Subquery scalar-subquery#7, [id=#70])"


@pytest.mark.parametrize(
    ("plan", "times"),
    [
        (unrun(scored("1"), scored("2"), scored("3")), "3 times"),
        (unrun(scored("1", "f(v#%s2)#91"), scored("2", "f(v#%s2)#92")), "twice"),
        (unrun(scored("1"), scored("2", "<lambda>(v#%s2)#91")), None),
        (unrun(scored("1"), scored("2", "<lambda>(k#%s1)#90")), None),
        (unrun(scored("1"), scored("2", source="returns")), None),
        (unrun(exchanged("1", "pythonUDF0#%s5 AS a#8"), exchanged("2", "(pythonUDF0#%s5 + 1) AS a#9")), "twice"),
        (unrun(exchanged("1", "pythonUDF0#%s5 AS a#8"), exchanged("2", "pythonUDF0#%s5 AS b#9")), None),
        (unrun(exchanged("1", "... 9 more fields"), exchanged("2", "... 9 more fields")), None),
        (unrun(shuffled("1"), shuffled("2")), None),
        (Op("Union", shuffled("1"), shuffled("2")), "twice"),
        (
            Op("Union", shuffled("1", ABOVE_AVERAGE), shuffled("2", ABOVE_AVERAGE.replace("> ", "> ReusedSubquery "))),
            "twice",
        ),
        (Op("Union", shuffled("1", ABOVE_AVERAGE), shuffled("2", ABOVE_AVERAGE.replace("#7", "#8"))), None),
        (Op("Union", shuffled("1", "Filter (k#%s1 = 1)"), shuffled("2", "Filter (k#%s1 = 2)")), None),
        (Op("Union", shuffled("1", "Filter UDF(k#%s1)"), shuffled("2", "Filter UDF(k#%s1)")), None),
        (Op("Union", *(shuffled(ids, source=Op(f"Scan ExistingRDD[k#{ids}1]")) for ids in "12")), None),
        (Op("Union", *(shuffled(ids, source=Op(f"LocalTableScan [k#{ids}1]")) for ids in "12")), None),
    ],
)
def test_repeats(plan, times):
    assert [finding["message"].split(" is done ")[1] for finding in fired("repeated-subplan", plan)] == [times] * bool(
        times
    )


BUCKETED = table("orders", "k#1:int v#2:string", more="Bucketed: false (disabled by query planner), ")


@pytest.mark.parametrize(
    ("left", "right", "source", "severity", "said"),
    [
        ("cast(v#2 as int)", "id#11", ORDERS, "warning", "'007' matches 7"),
        ("cast(trim(v#2, None) as int)", "id#11", ORDERS, "warning", "'007' matches 7"),
        ("v#2", "cast(id#11 as string)", ORDERS, "warning", "turned into text"),
        (
            "knownfloatingpointnormalized(normalizenanandzero(cast(v#2 as double)))",
            "x#14",
            ORDERS,
            "warning",
            "15 digits",
        ),
        ("cast(v#2 as date)", "d#14", ORDERS, "info", "text that is no date"),
        ("cast(k#1 as bigint)", "code#13L", BUCKETED, "info", "buckets on k"),
        ("cast(k#1 as bigint)", "code#13L", ORDERS, None, None),
        ("cast(k#1 as bigint)", "code#13L", Op("Scan ExistingRDD[k#1]"), None, None),
    ],
)
def test_casts_of_keys(left, right, source, severity, said):
    shuffles = (chain(f"Exchange hashpartitioning({key}, 8)", rows) for key, rows in [(left, source), (right, USERS)])
    found = fired("join-key-cast", Op(f"SortMergeJoin [{left}], [{right}], Inner", *shuffles))
    assert [(finding["severity"], said in finding["cost"]) for finding in found] == [(severity, True)] * bool(severity)


def jdbc(source="fees", partitions=1, pushed=""):
    return Op(
        f"Scan JDBCRelation({source}) [numPartitions={partitions}] [note#11,fee#12] PushedFilters: [{pushed}], "
        "ReadSchema: struct<note:string,fee:int>"
    )


@pytest.mark.parametrize(
    ("plan", "args", "severity"),
    [
        (jdbc(), [], "warning"),
        (jdbc(pushed="*EqualTo(fee,3)"), [], "info"),
        (jdbc(), ["--table-size", "fees=1g"], "warning"),
        (jdbc(), ["--table-size", "fees=1m"], None),
        (jdbc(partitions=12), [], None),
        (jdbc("(SELECT * FROM fees LIMIT 10) t"), [], None),
        (jdbc("(SELECT min(fee), max(fee) FROM fees) t"), [], None),
        (jdbc("(SELECT max(fee), note FROM fees GROUP BY note) t"), [], "warning"),
        (chain("CollectLimit 21", jdbc()), [], None),
        (looped(chain("Filter (fee#12 > 1)", jdbc())), [], None),
    ],
)
def test_one_connection(plan, args, severity):
    found = fired("serial-jdbc-scan", plan, *args)
    assert [finding["severity"] for finding in found] == [severity] * bool(severity)
    assert all('partitionColumn="fee"' in finding["fix"] for finding in found)


def collected(keys, below):
    return aggregate(keys, "collect_list(v#2, 0, 0)", below, "ObjectHashAggregate", HASH if keys else GATHER)


def top_rows(key):
    window = f"Window [row_number() windowspecdefinition({key}, n#3 ASC NULLS FIRST, {FRAME}) AS r#4], [{key}]"
    return chain("Filter (r#4 <= 3)", window, ORDERS)


def collected_over(frame):
    return chain(f"Window [collect_list(v#2, 0, 0) windowspecdefinition(k#1, {frame}) AS all#4], [k#1]", ORDERS)


@pytest.mark.parametrize(
    ("plan", "severity"),
    [
        (collected("k#1", ORDERS), "info"),
        (collected("", ORDERS), "warning"),
        (collected("", limit(10, ORDERS)), None),
        (collected("k#1", top_rows("k#1")), None),
        (collected("k#1", top_rows("v#2")), "info"),
        (collected_over(FRAME), "info"),
        (collected_over("specifiedwindowframe(RowFrame, -2, currentrow$())"), None),
    ],
)
def test_collects(plan, severity):
    found = fired("unbounded-collect", plan)
    assert [(finding["severity"], finding["places"]) for finding in found] == [(severity, 1)] * bool(severity)


def test_a_sort_aggregate_blames_the_function_of_a_string():
    line = "SortAggregate(key=[k#1], functions=[%smax(n#3), %sfirst(v#2, false)])"
    sort = "Sort [k#1 ASC NULLS FIRST], false, 0"
    finding = only("sort-aggregate", chain(line % ("", ""), sort, HASH, line % ("partial_", "partial_"), sort, ORDERS))
    assert "the string of first(v)" in finding["message"] and len(finding["related"]) == 2


@pytest.mark.parametrize(
    ("expand", "said"),
    [
        ("[[null, null, 0, n#3], [k#1, null, 1, null], [null, v#2, 2, null]], [k#4, v#5, gid#6, n#7]", "of k, v copy"),
        ("[List(k#1, null, 1), List(null, v#2, 2), List(k#1, v#2, 3)], [k#4, v#5, gid#6]", "3 times"),
        ("[[k#1, null, 1], [null, v#2, 2]], [k#4, v#5, gid#6]", None),
        ("[[k#1, v#2, 0], [k#1, null, 1], [null, null, 3]], [gid#4, v#5, spark_grouping_id#6L]", None),
    ],
)
def test_copies(expand, said):
    found = fired("expand-blowup", chain(f"Expand {expand}", ORDERS))
    assert [said in finding["message"] for finding in found] == [True] * bool(said)


@pytest.mark.parametrize(
    ("plan", "count"),
    [
        (aggregate("k#1", "stddev(n#3)", chain(SORT, ORDERS)), 1),
        (aggregate("k#1", "first(n#3, false)", chain(SORT, ORDERS)), 0),
        (chain(DEAL, "Generate explode(v#2), false, [w#4]", SORT, ORDERS), 1),
        (chain(DEAL, "Filter (rand(1) < 0.5)", SORT, ORDERS), 0),
        (chain(DEAL, "Project [k#1, ... 30 more fields]", SORT, ORDERS), 0),
        (chain("GlobalLimit -1, 5", GATHER, SORT, ORDERS), 0),
        (chain("GlobalLimit -1, 5", SORT.replace("true", "false"), GATHER, SORT, ORDERS), 0),
        (chain(DEAL, Op("Union", chain(SORT, ORDERS), chain("Sort [id#11 ASC NULLS FIRST], true, 0", USERS))), 2),
    ],
)
def test_sorts(plan, count):
    assert len(fired("wasted-sort", plan)) == count


def test_a_thrown_away_repartition_into_one_is_one_finding():
    found = findings(text(chain(HASH, "Exchange SinglePartition, REPARTITION_BY_NUM", ORDERS)))
    assert {finding["rule"]: bool(finding["folded_into"]) for finding in found} == {
        "redundant-exchange": False,
        "single-partition": True,
    }
