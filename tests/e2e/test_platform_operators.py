"""Operators of Databricks, EMR, Sedona and connectors. We wrote these plans in the shape of theirs."""

import pytest
from made_logs import Op
from sketch import chain, fired, only, table, text
from support import report

ZONES, PINGS = table("zones", "zone#1:int shape#2:binary"), table("pings", "ping#3:int spot#4:binary")
CONTAINS = " **org.apache.spark.sql.sedona_sql.expressions.ST_Contains**  "
RANK = (
    "row_number() windowspecdefinition({}ping#3 ASC NULLS FIRST, "
    "specifiedwindowframe(RowFrame, unboundedpreceding$(), currentrow$())) AS rn#5"
)


@pytest.mark.parametrize(
    "plan",
    [
        chain("Cassandra Direct Join [id = ping#3] fleet.trucks - Reading (id, plate) Pushed {} ", PINGS),
        Op("RangeJoin shape#2: geometry, spot#4: geometry, CONTAINS", ZONES, PINGS),
        Op(
            "BroadcastIndexJoin spot#4: geometry, RightSide, RightSide, Inner, CONTAINS",
            PINGS,
            Op("SpatialIndex shape#2: geometry, RTREE, false, false", ZONES),
        ),
        chain("VeloxColumnarToRowExec", "^ ProjectExecTransformer [ping#3]", "GlutenRowToArrowColumnar", PINGS),
        chain("PhotonResultStage", "PhotonUnionShuffleMapStage", Op("PhotonUnionShuffleExchangeSink", ZONES, PINGS)),
    ],
)
def test_these_are_known_and_healthy(plan):
    result = report("-", stdin=text(plan))
    assert (result["findings"], result["unchecked"], result["errors"]) == ([], [], [])


def test_a_running_window_is_a_window():
    def plan(keys, listed, partitioning):
        window = f"RunningWindowFunction [spot#4, {RANK.format(keys)}], {listed}[ping#3 ASC NULLS FIRST], false"
        return chain(
            window, "Sort [ping#3 ASC NULLS FIRST], false, 0", f"Exchange {partitioning}, ENSURE_REQUIREMENTS", PINGS
        )

    as_spark_prints_it = text(plan("", "", "SinglePartition")).replace("RunningWindowFunction [spot#4, ", "Window [")
    assert (
        only("single-partition", plan("", "", "SinglePartition"))["fix"]
        == only("single-partition", as_spark_prints_it)["fix"]
    )
    assert fired("single-partition", plan("spot#4, ", "[spot#4], ", "hashpartitioning(spot#4, 8)")) == []


@pytest.mark.parametrize(
    "tag", ["(skew=true)", "(spill=true, skew=true)", "(ordered)", " [ordered]", "[ordered](skew=true)"]
)
def test_a_tag_after_a_joins_name_hides_no_keys(tag):
    join = Op(f"SortMergeJoin{tag} [cast(code#6 as int)], [zone#1], Inner", table("codes", "code#6:string"), ZONES)
    assert "codes.code" in only("join-key-cast", join)["message"]


@pytest.mark.parametrize(
    "condition", [CONTAINS, f"((zone#1 > ping#3) AND {CONTAINS})", CONTAINS.replace("s**", "s$**")]
)
def test_a_spatial_condition_is_a_condition(condition):
    join = Op(
        f"BroadcastNestedLoopJoin BuildRight, Inner, {condition}",
        PINGS,
        Op("BroadcastExchange IdentityBroadcastMode", ZONES),
    )
    finding = only("nested-loop-join", join)
    assert (
        "no key to match on" in finding["message"] and "give ST_Contains one geometry from each side" in finding["fix"]
    )


def test_each_photon_reason_goes_to_its_own_operator():
    def side(project, name, column):
        scan = table(name, column).line.replace("FileScan", "PhotonScan")
        return chain(project, "ColumnarToRow", "PhotonResultStage", scan)

    projects = {"first": "Project [first(a#1) AS x#3]", "second": "Project [second(b#2) AS y#4]"}
    plan = Op("Union", side(projects["first"], "a", "a#1:int"), side(projects["second"], "b", "b#2:int"))
    reasons = "".join(
        f"Photon does not fully support the query because:\n\t{name} is not supported\n\nReference node:\n\t{line}\n\n"
        for name, line in projects.items()
    )
    assert sorted(
        each["message"] for each in fired("engine-fallback", f"{text(plan)}\n== Photon Explanation ==\n{reasons}")
    ) == [
        "Project of a runs on Spark, not on Photon: first is not supported",
        "Project of b runs on Spark, not on Photon: second is not supported",
    ]
