"""Table formats and connectors. We wrote these plans in the shape of theirs, with invented names."""

import json
import random

import pytest
from made_logs import Log, Op, task
from sketch import chain, fired, only, table, text
from support import findings, report, run

ES = (
    "ElasticsearchRelation(Map(es.nodes -> search:9200, "
    "es.resource -> trips-2031.*{}),org.apache.spark.sql.SQLContext@28123,None)"
)
ICEBERG = (
    "IcebergScan(table=lake.fleet.trips, schemaId=0, snapshotId={}, "
    "branch=null, filters={}, runtimeFilters=, groupedBy=)"
)
FIELDS = "[km#1,yard#2] PushedFilters: [{}], ReadSchema: struct<km:int,yard:string>"


def v1(relation, pushed=""):
    return f"Scan {relation} {FIELDS.format(pushed)}"


def v2(description):
    return f"BatchScan[km#1, yard#2] {description} RuntimeFilters: []"


def cassandra(filters=""):
    return v2(f"Cassandra Scan: fleet.trips\n - Cassandra Filters: [{filters}]\n - Requested Columns: [km,yard]")


def cassandra_v1(pushed):
    return v1("org.apache.spark.sql.cassandra.CassandraSourceRelation@4be1a0c3", pushed)


def files(index, path="s3://lake/trips", more="", columns="km#1,yard#2", pruning=""):
    return (
        f"FileScan parquet [{columns}] Batched: true, DataFilters: [], "
        f"Format: Parquet, Location: {index}(1 paths)[{path}], "
        f"{more}PartitionFilters: [{pruning}], PushedFilters: [], ReadSchema: struct<km:int,yard:string>"
    )


def unchecked(plan):
    plan = text(plan) if isinstance(plan, Op) else plan
    return [
        each["reason"] for each in report("-", stdin=plan)["unchecked"] if each["rule"] in (None, "full-remote-scan")
    ]


def product_with(scan):
    return Op("CartesianProduct", Op(scan), table("depots", "depot#9:int"))


NAMES = [
    ("BatchScan[km#1] ParquetScan Location: InMemoryFileIndex[/trips], ReadSchema: struct<km:int>", "trips"),
    (cassandra(), "trips"),
    (cassandra_v1(""), "a Cassandra table"),
    (v1(ES.format("")), "trips-2031.*"),
    (v1("BigQueryRelation(acme.fleet.trips\nnumRows=1,000\nnumBytes=9,000\n)"), "trips"),
    (v1("DirectBigQueryRelation[acme.fleet.trips]"), "trips"),
    (v2("Reading table [acme.fleet.trips]"), "trips"),
    (v1("SnowflakeRelation"), "a Snowflake table"),
    (v1("MongoRelation(MongoRDD[0] at RDD at MongoRDD.scala:52,None)"), "a MongoDB collection"),
    (v2("MongoScan{namespaceDescription=fleet.trips}"), "trips"),
    (
        v1(
            "KafkaRelation(strategy=Subscribe[fleet.trips], start=EarliestOffsetRangeLimit, end=LatestOffsetRangeLimit)"
        ),
        "fleet.trips",
    ),
    ("BatchScan[km#1, yard#2] lake.fleet.trips[filters=]", "trips"),
    (v2("lake.fleet.trips (branch=null) [filters=, groupedBy=]"), "trips"),
    (v2(ICEBERG.format(7, "")), "trips"),
    ("ScanV2 iceberg[km#1, yard#2] (Options: [path=fleet.trips,paths=[]])", "trips"),
    (
        v1("MergeOnReadSnapshotRelation(org.apache.spark.sql.SQLContext@1a2b3,Map(path -> s3://lake/trips),None)"),
        "trips",
    ),
    ("StreamingRelation DeltaSource[s3://lake/trips], [km#1, yard#2]", "trips"),
    ("StreamingRelation FileSource[/in/trips], [km#1, yard#2]", "trips"),
    ("StreamingRelation kafka, [km#1, yard#2]", "a Kafka topic"),
    (
        "MicroBatchScan[km#1] class org.apache.spark.sql.execution.streaming.sources.RateStreamTable$$anon$1",
        "the rate source",
    ),
    (files("InMemoryFileIndex", "s3://lake/trips/gz"), "trips/gz"),
]


@pytest.mark.parametrize(("scan", "name"), NAMES)
def test_a_source_is_known_and_named(scan, name):
    assert f"every row of {name} with every row of depots" in only("cartesian-product", product_with(scan))["message"]
    assert unchecked(product_with(scan)) == []


def test_a_better_name_leaves_the_fingerprint_as_it_was():
    scans = (cassandra(), v2("class com.acme.Scan"))
    assert len({only("cartesian-product", product_with(scan))["fingerprint"] for scan in scans}) == 1


@pytest.mark.parametrize(
    "title", ["AcmeRelation(a,b) fleet.trips", "AcmeRelation(fleet.trips)", "Acme(Map(path -> /trips),None)"]
)
def test_an_unknown_source_is_listed_and_keeps_its_name(title):
    plan = product_with(v1(title))
    assert "every row of trips" in only("cartesian-product", plan)["message"]
    assert unchecked(plan) == [
        "Scan reads a source that planlint does not know, so what it pushes down or prunes is not judged"
    ]


def test_formatted_mode_shows_what_cassandra_took():
    plan = (
        "== Physical Plan ==\n* Filter (2)\n+- BatchScan (1)\n\n\n(1) BatchScan\nOutput [2]: [km#1, yard#2]\n"
        "Cassandra Scan: fleet.trips\n - Cassandra Filters: [{}]\n - Requested Columns: [km,yard]\n\n"
        "(2) Filter [codegen id : 1]\nInput [2]: [km#1, yard#2]\nCondition : (km#1 > 5)\n\n"
    )
    assert only("full-remote-scan", plan.format(""))["message"].startswith("trips is read whole")
    assert findings(plan.format('["yard" = ?, east]')) == [] == unchecked(plan.format('["yard" = ?, east]'))


SUM = "HashAggregate(keys=[yard#2], functions=[partial_sum(km#1)])"
KAFKA = (
    "Scan KafkaRelation(strategy=Subscribe[trips], start={}, end=LatestOffsetRangeLimit) "
    "[value#1,offset#2L] ReadSchema: struct<value:binary,offset:bigint>"
)


@pytest.mark.parametrize(
    ("step", "scan", "severity"),
    [
        ("Filter (yard#2 = east)", cassandra(), "warning"),
        ("Filter (km#1 > 5)", cassandra('["yard" = ?, east]'), None),
        ("Filter (km#1 > 5)", cassandra_v1("IsNotNull(km), GreaterThan(km,5)"), "warning"),
        ("Filter (km#1 > 5)", cassandra_v1("*EqualTo(yard,east), GreaterThan(km,5)"), None),
        ("Filter isnotnull(km#1)", cassandra(), None),
        ("Filter NOT (km#1 = 5)", cassandra(), None),
        (SUM, cassandra(), "info"),
        ("HashAggregate(keys=[], functions=[partial_count(1)])", cassandra().replace("km#1, yard#2", ""), None),
        (SUM, v1(ES.format("")), "warning"),
        (SUM, v1(ES.format(", es.query -> ?q=yard:east")), None),
        ("Filter (yard#2 = east)", v1(ES.format(""), "EqualTo(yard,east)"), None),
        ("Filter ((km#1 % 2) = 0)", v1(ES.format(""), "IsNotNull(km)"), "warning"),
        (SUM, v1("SnowflakeRelation"), "info"),
        ("Filter (offset#2L > 5)", KAFKA.format("EarliestOffsetRangeLimit"), "warning"),
        ("Filter (offset#2L > 5)", KAFKA.format("GlobalTimestampRangeLimit(5,Error)"), None),
        ("Filter (length(value#1) > 5)", KAFKA.format("EarliestOffsetRangeLimit"), None),
        (SUM, files("InMemoryFileIndex"), None),
    ],
)
def test_full_remote_scan(step, scan, severity):
    assert [each["severity"] for each in fired("full-remote-scan", chain(step, scan))] == [severity] * bool(severity)


def test_a_cast_is_named_whether_or_not_cassandra_took_a_key():
    def found(pushed):
        return findings(text(chain("Filter (cast(km#1 as string) = 5)", cassandra_v1(pushed))))

    ((whole,), (narrowed,)) = found("IsNotNull(km)"), found("*EqualTo(yard,east)")
    assert whole["rule"] == "full-remote-scan" and "in place of CAST(km AS STRING)" in whole["fix"]
    assert narrowed["rule"] == "missing-pushdown"


def test_a_small_remote_table_may_be_read_whole():
    assert fired("full-remote-scan", chain("Filter (km#1 > 5)", cassandra()), "--table-size=trips=1MiB") == []


def test_filters_that_a_connector_does_not_print_are_not_checked():
    plan = chain(SUM, v2("Reading table [acme.fleet.trips]"))
    assert findings(text(plan)) == []
    assert unchecked(plan) == [
        "the scan of trips does not print which filters BigQuery took; the driver's log has them"
    ]


def delta_merge(
    condition="isnotnull(km#1)", join="[km#8], [km#1], Inner, BuildLeft", index="TahoeBatchFileIndex", **more
):
    target = chain(
        f"Filter {condition}",
        "Project [km#1, yard#2, depot#3, _row_id_#4L, input_file_name() AS _file_name_#5]",
        "Project [km#1, yard#2, depot#3, monotonically_increasing_id() AS _row_id_#4L]",
        files(index, **{"columns": "km#1,yard#2,depot#3", **more}),
    )
    return Op(f"ShuffledHashJoin {join}", table("changes", "km#8:int depot#9:int"), target)


def test_a_delta_merge_names_the_partition_column():
    finding = only("unpruned-merge", delta_merge(more="PartitionCount: 800, "))
    assert (finding["severity"], finding["applicability"]) == ("warning", "manual")
    assert "800 partitions of trips" in finding["cost"] and "target.depot IN (...)" in finding["fix"]
    on_partition = delta_merge(join="[km#8, depot#9], [km#1, depot#3], Inner, BuildLeft")
    assert only("unpruned-merge", on_partition)["fix"].startswith("collect the source's distinct values of depot")
    assert only("unpruned-merge", delta_merge("(yard#2 = east)"))["severity"] == "info"


@pytest.mark.parametrize(
    "plan",
    [
        delta_merge("depot#3 IN (4,7)"),
        delta_merge(pruning="dynamicpruningexpression(depot#3 IN dynamicpruning#7)"),
        delta_merge(join="[km#8], [km#1], RightOuter, BuildLeft"),
        delta_merge(more="PartitionCount: 1, "),
        delta_merge(columns="km#1,yard#2"),
        delta_merge(index="PreparedDeltaFileIndex"),
    ],
    ids=["constants", "run time", "not matched by source", "one partition", "no partitions", "a query"],
)
def test_a_delta_merge_that_needs_no_condition(plan):
    assert fired("unpruned-merge,missing-partition-pruning", plan) == []


def test_photon_tests_the_partitions_inside_its_scan():
    def plan(filters):
        plan = text(delta_merge(more=f"RequiredDataFilters: [{filters}], "))
        return plan.replace("FileScan parquet [", "PhotonScan parquet [")

    assert [len(fired("unpruned-merge", plan(filters))) for filters in ("", "(depot#3 = 4)")] == [1, 0]


def iceberg_merge(filters="", runtime="", columns="km#1, _file#3"):
    def scan(name, columns, filters, runtime):
        return Op(
            f"BatchScan {name}[{columns}] {name} (branch=null) "
            f"[filters={filters}, groupedBy=] RuntimeFilters: [{runtime}]"
        )

    target, source = scan("lake.trips", columns, filters, runtime), scan("lake.changes", "km#8", "", "")
    join = Op("SortMergeJoin [km#1], [km#8], FullOuter", target, source)
    return chain("ReplaceData IcebergWrite(table=lake.trips, format=PARQUET)", "MergeRowsExec[km#11]", join)


@pytest.mark.parametrize(
    ("plan", "fires"),
    [
        (iceberg_merge(), True),
        (iceberg_merge("km IS NOT NULL", "dynamicpruningexpression(_file#3 IN subquery#5)"), True),
        (iceberg_merge(columns="km#1, ... 30 more fields"), True),
        (iceberg_merge("km IS NOT NULL, day >= 22340"), False),
        (iceberg_merge(runtime="dynamicpruningexpression(km#1 IN dynamicpruning#5)"), False),
    ],
)
def test_an_iceberg_merge(plan, fires):
    assert [each["message"][-13:] for each in fired("unpruned-merge", plan)] == ["part of trips"] * fires


def test_icebergs_filters_show_a_string_and_its_own_transforms_are_pushed_down():
    finding = only(
        "missing-pushdown", chain("Filter (cast(yard#2 as date) >= 2031-03-04)", v2(ICEBERG.format(7, "yard < 'x'")))
    )
    assert "yard >= '2031-03-04'" in finding["fix"]
    bucket = "applyfunctionexpression(org.apache.iceberg.spark.functions.BucketFunction$BucketInt@5f2a1b, 16, km#1)"
    assert findings(text(chain(f"Filter ({bucket} = 2)", v2(ICEBERG.format(7, "bucket[16](km) = 2"))))) == []


def test_a_new_snapshot_is_no_difference(tmp_path):
    def differs(*description):
        (tmp_path / "old").write_text(text(chain(v2(ICEBERG.format(81234, "km > 5")))))
        (tmp_path / "new").write_text(text(chain(v2(ICEBERG.format(*description)))))
        return run("diff", tmp_path / "old", tmp_path / "new").returncode

    assert (differs(99, "km > 5"), differs(81234, "km > 6")) == (0, 1)


def test_hudi_can_index_a_function():
    finding = only("missing-pushdown", chain("Filter (length(yard#2) = 3)", files("HoodieFileIndex")))
    assert "USING column_stats(yard) OPTIONS(expr='length')" in finding["fix"] and "may read" in finding["cost"]


@pytest.mark.parametrize(
    "scan", [files("DeltaLogFileIndex"), "Scan ExistingRDD Delta Table State #9 - /t/_delta_log[km#1]"]
)
def test_deltas_own_plans_draw_no_finding(scan):
    assert findings(text(product_with(scan))) == []
    assert unchecked(product_with(scan)) == [
        "Delta runs this plan to read its own log, so there is nothing in it to change"
    ]


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        ("Execute MergeIntoCommand\n   +- MergeIntoCommand SubqueryAlias s, SubqueryAlias t", "this MERGE shows none"),
        ("*(1) Project [km#1]\n+- Scan parquet db.trips[...]", "dots stand in place"),
        ("Execute DeleteCommandEdge", "this DELETE shows none"),
        ("Execute SaveIntoDataSourceCommand", "explain the query itself"),
        ("*(1) Filter (km#1 > 5)\n+- FileScan parquet [km#1] ... PartitionCount: 40 ...", "dots stand in place"),
    ],
)
def test_a_plan_that_shows_nothing_is_not_clean(plan, reason):
    (found,) = unchecked(f"== Physical Plan ==\n{plan}\n")
    assert reason in found


def test_trimmed_scans_hold_back_only_the_rules_that_need_them():
    def result(trim):
        left, right = table("a", "k#1:string v#3:int").line, table("b", "k#2:int w#4:int").line
        join = Op("SortMergeJoin [cast(k#1 as int)], [k#2], Inner", Op(trim(left)), Op(trim(right)))
        found = report("-", stdin=text(join))
        return {each["rule"] for each in found["findings"]}, {each["rule"] for each in found["unchecked"]}

    found, held_back = result(lambda line: line[:-6])
    assert "join-key-cast" in found and "missing-pushdown" in held_back and "wasted-sort" not in held_back
    found, held_back = result(lambda line: line[: line.index(", Location")])
    assert "join-key-cast" in held_back - found


def test_two_casts_to_double_need_no_types():
    scans = [Op(f"FileScan parquet db.{name}[{key}] Batched: true") for name, key in (("a", "k#1L"), ("b", "k#2"))]
    join = Op("SortMergeJoin [cast(k#1L as double)], [cast(k#2 as double)], Inner", *scans)
    assert only("join-key-cast", join)["message"] == "this join casts b.k to double to match a.k (bigint)"


def test_a_tree_on_one_line_is_told_from_one_that_was_cut_off():
    (reason,) = unchecked("== Physical Plan ==\nCollectLimit 21+- *(1) Scan ExistingRDD[km#1]\n")
    assert "lost its line breaks" in reason


def test_a_deletion_vectors_filter_hides_no_condition():
    flag = "_databricks_internal_edge_computed_column_skip_row#7"
    kept = f"if (isnotnull({flag})) ({flag} = false) else isnotnull(raise_error(NOT_FILLED, map(keys: []), NullType))"
    plan = chain(f"Filter ({kept} AND (lower(yard#2) = east))", files("PreparedDeltaFileIndex"))
    assert only("missing-pushdown", plan)["message"].startswith("lower(yard) prevents")


def test_lines_quoted_from_a_plan_are_no_other_plan():
    sides = [chain(f"Exchange hashpartitioning(k#{n}, 8), [plan_id={n}]", table("t", f"k#{n}:int")) for n in (1, 2)]
    plan = text(Op("ShuffledHashJoin [k#1], [k#2], Inner, BuildLeft", *sides))
    quoted = "".join(line for line in plan.splitlines(keepends=True) if "Exchange" in line)
    assert report("-", stdin=f"{plan}\nThe shuffles:\n{quoted}") == report("-", stdin=plan)


@pytest.mark.parametrize(
    ("line", "below", "target"),
    [
        ("AppendData a.B$$Lambda$1/2@46290193, IcebergWrite(table=lake.trips, format=PARQUET)", "", "lake.trips"),
        ("WriteDelta lake.trips org.apache.iceberg.spark.source.SparkPositionDeltaWrite@6e57d5db", "", "lake.trips"),
        ("AtomicReplaceTableAsSelect [rows#2L], com.acme.Catalog@4a023a26, db.trips, Project [a#1]", "", "db.trips"),
        (
            "AppendDataExecV1 JDBCTable(APP.TRIPS,StructType(StructField(id,LongType,true))), Project [a#1]",
            "",
            "APP.TRIPS",
        ),
        ("Execute WriteIntoDeltaCommand OutputSpec(s3://lake/trips,Map(),List(a#1))", "", "s3://lake/trips"),
        (
            "Execute SaveIntoDataSourceCommand",
            "SaveIntoDataSourceCommand a.Jdbc@1a2b3c, [url=x, dbtable=TRIPS], Append",
            "TRIPS",
        ),
        ("Execute DeleteCommand", "DeleteCommand Delta[version=3, s3://lake/trips], (a#1 = 2)", "s3://lake/trips"),
    ],
)
def test_a_log_knows_what_a_query_writes(tmp_path, line, below, target):
    class Command(Op):
        def lines(self):
            return [line, *[f"   +- {below}"] * bool(below)]

    log = Log().query(Command(line), [task(5000)]).write(tmp_path / "log")
    assert f'"{target}"' in json.dumps(json.loads(run("summary", "--format", "json", log).stdout))


def test_a_count_that_reads_no_column_has_lost_no_ids():
    count = "HashAggregate(keys=[], functions=[partial_count(1)])"
    assert unchecked(chain(count, "Project", cassandra().replace("km#1, yard#2", ""))) == []


def test_any_piece_of_these_plans_is_read_or_refused(tmp_path):
    chance = random.Random(14)
    plans = [text(plan) for plan in (*(product_with(scan) for scan, _ in NAMES), delta_merge(), iceberg_merge())]
    for number in range(600):
        plan = chance.choice(plans)
        start = chance.randrange(len(plan))
        (tmp_path / f"{number}.txt").write_text(plan[:start] + plan[start + chance.choice([1, 9, 60, 9999]) :])
    result = report(*tmp_path.iterdir())
    assert result["findings"] and result["unchecked"] and all(each["message"] for each in result["errors"])


def test_a_field_that_a_later_release_pushes_hides_no_filter():
    scan = v1("JDBC v1 Relation from v2 scan db.trips").replace(" ReadSchema", " PushedJoins: [], ReadSchema")
    assert only("missing-pushdown", chain("Filter (length(yard#2) = 3)", scan))["message"].endswith("scan of trips")
