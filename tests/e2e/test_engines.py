"""Other engines and sources, on small plans that we wrote in their forms."""

import pytest
from made_logs import Op
from sketch import chain, fired, only, table, text
from support import findings, report

ORDERS = table("orders", "k#1:int v#2:string")
USERS = table("users", "id#11:int")
FRAME = "specifiedwindowframe(RowFrame, unboundedpreceding$(), currentrow$())"
RANK = f"[rank(k#1) windowspecdefinition(k#1 ASC NULLS FIRST, {FRAME}) AS r#4], [k#1 ASC NULLS FIRST]"
SCANS = {
    "Photon": "PhotonScan",
    "RAPIDS": "GpuFileGpuScan",
    "Comet": "CometNativeScan",
    "Gluten": "FileScanTransformer",
    "Auron": "NativeParquetScan",
}


def native(engine, scan=ORDERS):
    return Op(scan.line.replace("FileScan", SCANS[engine]))


def photon_shuffle(partitioning, origin, below):
    stage = ["PhotonShuffleExchangeSource", f"PhotonShuffleMapStage {origin}, [id=#9]"]
    return chain(*stage, f"PhotonShuffleExchangeSink {partitioning}", below)


def rules_of(plan):
    result = report("-", stdin=text(plan))
    assert [entry for entry in result["unchecked"] if not entry["rule"]] == []
    return sorted(finding["rule"] for finding in result["findings"])


@pytest.mark.parametrize(
    ("plan", "rules"),
    [
        (
            chain(f"PhotonWindow {RANK}", photon_shuffle("SinglePartition", "ENSURE_REQUIREMENTS", native("Photon"))),
            ["single-partition"],
        ),
        (
            Op(
                "PhotonBroadcastNestedLoopJoin BuildRight, Cross",
                native("Photon"),
                photon_shuffle("SinglePartition", "EXECUTOR_BROADCAST", native("Photon", USERS)),
            ),
            ["nested-loop-join"],
        ),
        (
            chain(
                "PhotonGroupingAgg(keys=[k#1], functions=[finalmerge_collect_set(merge buf#5) AS all#6])",
                photon_shuffle(
                    "hashpartitioning(k#1, 8)",
                    "ENSURE_REQUIREMENTS",
                    chain(
                        "PhotonGroupingAgg(keys=[k#1], functions=[partial_collect_set(v#2) AS buf#5])", native("Photon")
                    ),
                ),
            ),
            ["unbounded-collect"],
        ),
        (
            chain(
                "GpuRunningWindow [v#2, gpurownumber$() "
                f"gpuwindowspecdefinition(k#1 ASC NULLS FIRST, gpu{FRAME}) AS r#4], [k#1 ASC NULLS FIRST]",
                "GpuShuffleCoalesce 1024",
                "GpuColumnarExchange gpusinglepartitioning$(), ENSURE_REQUIREMENTS",
                native("RAPIDS"),
            ),
            ["single-partition"],
        ),
        (
            chain(
                "GpuColumnarExchange gpuhashpartitioning(k#1, 8), ENSURE_REQUIREMENTS",
                "GpuColumnarExchange gpuroundrobinpartitioning(3), REPARTITION_BY_NUM",
                native("RAPIDS"),
            ),
            ["redundant-exchange"],
        ),
        (
            Op(
                "GpuShuffledAsymmetricHashJoin Inner, [cast(v#2 as int)], [id#11], false",
                native("RAPIDS"),
                native("RAPIDS", USERS),
            ),
            ["join-key-cast"],
        ),
        (
            chain(
                "GpuHashAggregate (keys=[], functions=[collect_list(v#2, 0, 0)], output=[all#4]) [loreId=3]",
                native("RAPIDS"),
            ),
            ["unbounded-collect"],
        ),
        (
            Op(
                "GpuBroadcastNestedLoopJoin LeftSemi, GpuBuildRight, 1073741824",
                native("RAPIDS"),
                chain("GpuBroadcastExchange IdentityBroadcastMode", native("RAPIDS", USERS)),
            ),
            [],
        ),
        (
            chain(
                f"CometWindowExec [k#1, v#2, r#4], {RANK}",
                "CometExchange SinglePartition, ENSURE_REQUIREMENTS, CometNativeShuffle",
                native("Comet"),
            ),
            ["single-partition"],
        ),
        (chain("CometFilter [k#1, v#2], ((k#1 + 1) = 7)", native("Comet")), ["missing-pushdown"]),
        (
            chain(
                "CometCoalesce 1",
                "CometHashAggregate [max#5], [Final], [max(k#1)]",
                "CometExchange SinglePartition, ENSURE_REQUIREMENTS",
                "CometHashAggregate [k#1], Partial, [partial_max(k#1)]",
                native("Comet"),
            ),
            [],
        ),
        (
            chain("CometHashAggregate [k#1, v#2], Final, [k#1], [collect_set(v#2, 0, 0)]", native("Comet")),
            ["unbounded-collect"],
        ),
        (
            Op(
                "VeloxBroadcastNestedLoopJoinExecTransformer BuildRight, Inner",
                native("Gluten"),
                chain(
                    "ColumnarBroadcastExchange IdentityBroadcastMode",
                    "LimitExecTransformer 0, 500",
                    native("Gluten", USERS),
                ),
            ),
            ["nested-loop-join"],
        ),
        (
            Op(
                "VeloxBroadcastNestedLoopJoinExecTransformer BuildRight, Inner",
                native("Gluten"),
                chain(
                    "ColumnarBroadcastExchange IdentityBroadcastMode",
                    "LimitExecTransformer 0, 1",
                    native("Gluten", USERS),
                ),
            ),
            [],
        ),
        (
            chain(
                "HashAggregateTransformer(keys=[k#1], functions=[velox_collect_list(v#2)], isStreamingAgg=false)",
                native("Gluten"),
            ),
            ["unbounded-collect"],
        ),
        (
            Op("NativeSortMergeJoin(skew=true) [k#1], [id#11], Inner", native("Auron"), native("Auron", USERS)),
            ["aqe-skew-split"],
        ),
        (
            chain(
                "NativeShuffleExchange RoundRobinPartitioning(3), REPARTITION_BY_NUM",
                "NativeSort [k#1 ASC NULLS FIRST], true",
                native("Auron"),
            ),
            ["wasted-sort"],
        ),
    ],
)
def test_the_same_rules_run_on_every_engine(plan, rules):
    assert rules_of(plan) == rules


@pytest.mark.parametrize("engine", SCANS)
def test_the_first_operator_on_spark_is_blamed(engine):
    finding = only("engine-fallback", chain("Project [k#1]", "Filter (k#1 > 1)", "ColumnarToRow", native(engine)))
    assert finding["message"] == f"Filter of orders runs on Spark, not on {engine}"
    assert (finding["severity"], finding["places"]) == ("info", 1)


def test_an_exchange_is_blamed_only_between_operators_of_the_engine():
    below = chain("Exchange hashpartitioning(k#1, 8), ENSURE_REQUIREMENTS", "ColumnarToRow", native("Comet"))
    assert only("engine-fallback", chain(f"Window {RANK}", below))["operator"] == "Window"
    assert only("engine-fallback", chain("CometProject [k#1], [k#1]", below))["operator"] == "Exchange"


@pytest.mark.parametrize(
    "plan",
    [
        chain("ColumnarToRow", native("Comet")),
        chain("CollectLimit 21", "ColumnarToRow", native("Photon")),
        chain("WriteFiles", "GpuColumnarToRow false", native("RAPIDS")),
        chain("GpuFilter (k#1 > 1)", "GpuRowToColumnar targetsize(1024)", ORDERS),
    ],
)
def test_the_ends_of_a_plan_are_no_fallback(plan):
    assert fired("engine-fallback", plan) == []


def test_comets_reasons_are_quoted_and_folded():
    reasons = ["rounding of k#1", "rounding of k#7", "a time zone"]
    branches = [chain(f"Project [COMET: {reason}]", "CometColumnarToRow", "CometScan parquet") for reason in reasons]
    found = fired("engine-fallback", Op("Union", *branches))
    assert sorted((finding["message"].split(": ")[1], finding["places"]) for finding in found) == [
        ("a time zone", 1),
        ("rounding of k", 2),
    ]


def test_photons_reason_for_this_operator_is_quoted():
    plan = text(chain("Project [UDF(v#2) AS w#3]", "ColumnarToRow", "PhotonResultStage", native("Photon")))
    explanation = (
        "\n== Photon Explanation ==\nPhoton does not fully support the query because:\n"
        "\tUnsupported node: Sample.\nReference node:\n\tSample 0.0, 0.1\n"
        "\tUDF(v#2) is not supported:\n\t\tIt is a Scala function.\nReference node:\n\tProject [UDF(v#2) AS w#3]\n"
    )
    message = only("engine-fallback", plan + explanation)["message"]
    assert message.endswith("not on Photon: UDF(v) is not supported: It is a Scala function.")


def test_photons_word_is_taken_where_the_tree_does_not_show_it():
    header = "\n== Photon Explanation ==\n"
    refused = "Photon does not fully support the query because:\n\tUnsupported node: Scan ExistingRDD[k#1].\n"
    plan = text(chain("Filter (k#1 > 1)", "Scan ExistingRDD[k#1]"))
    assert only("engine-fallback", plan + header + refused)["operator"] == "Scan"
    plan = text(chain("Project [k#1]", "ColumnarToRow", "PhotonResultStage", native("Photon")))
    assert fired("engine-fallback", plan + header + "The query is fully supported by Photon.\n") == []


def test_a_fallback_for_a_python_udf_folds_under_it():
    found = findings(text(chain("BatchEvalPython [f(v#2)#3], [pythonUDF0#4]", "ColumnarToRow", native("Comet"))))
    assert {finding["rule"]: bool(finding["folded_into"]) for finding in found} == {
        "python-udf": False,
        "engine-fallback": True,
    }


def delta(ids):
    return Op(
        table("orders", f"k#{ids}1:int", f"dt#{ids}2").line.replace("InMemoryFileIndex", "PreparedDeltaFileIndex")
    )


def iceberg(ids):
    return Op(
        f"BatchScan lake.shop.orders[k#{ids}1] lake.shop.orders (branch=null) [filters=, groupedBy=] RuntimeFilters: []"
    )


@pytest.mark.parametrize("source", [delta, iceberg])
def test_table_formats_take_filters_and_may_be_read_at_two_versions(source):
    assert rules_of(chain("Filter ((k#11 + 1) = 7)", source(1))) == ["missing-pushdown"]
    assert rules_of(Op("Union", *(chain(f"Exchange hashpartitioning(k#{ids}1, 8)", source(ids)) for ids in "12"))) == []


def test_delta_partitions_are_known():
    assert rules_of(chain("Filter ((dt#12 = 2024-01-30) OR (k#11 = 2))", delta(1))) == ["missing-partition-pruning"]


@pytest.mark.parametrize(
    "user",
    [
        "AppendData org.example.Writer",
        "WriteFiles",
        "DeltaOptimizedWriter [k]",
        "StreamingDeduplicate [k#1-T5000ms], state info [ checkpoint = file:/c, opId = 0, numPartitions = 8], 0",
        "MergingSessions true, [k#1]",
    ],
)
def test_writes_and_streams_use_the_layout_under_them(user):
    below = chain(
        "Sort [k#1 ASC NULLS FIRST], false, 0", "Exchange hashpartitioning(k#1, 8), REPARTITION_BY_COL", ORDERS
    )
    assert rules_of(chain("Exchange RoundRobinPartitioning(2), REPARTITION_BY_NUM", user, below)) == []
