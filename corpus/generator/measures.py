"""Quantities measured on plans. Nothing here reads explain text: every number comes from a plan object."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from .checks import Measure
from .plans import Node, Plan, items, walk

BROADCAST_LIMIT = 10 * 1024 * 1024
SHUFFLE_JOINS = ("SortMergeJoinExec", "ShuffledHashJoinExec")
HASH_JOINS = ("BroadcastHashJoinExec", "ShuffledHashJoinExec")
PASS_THROUGH = ("SortExec", "AQEShuffleReadExec", "CustomShuffleReaderExec")
# The children (0 = left, 1 = right) that a broadcast hash join may build, by join type.
BUILD_SIDES = {
    "Inner": (0, 1),
    "Cross": (0, 1),
    "LeftOuter": (1,),
    "LeftSemi": (1,),
    "LeftAnti": (1,),
    "ExistenceJoin": (1,),
    "RightOuter": (0,),
    "FullOuter": (),
}


def count(name: str, kinds: tuple[str, ...], test: Callable[[Node], bool]) -> Measure:
    return Measure(name, lambda plan: sum(test(node) for node in plan.of(*kinds)))


def total(name: str, kinds: tuple[str, ...], value: Callable[[Node], int]) -> Measure:
    return Measure(name, lambda plan: sum(value(node) for node in plan.of(*kinds)))


def ops(operator: str) -> Measure:
    return count(f"{operator} operators", (operator + "Exec",), lambda node: True)


def rows_from(operator: str) -> Measure:
    return total(f"rows out of {operator}", (operator + "Exec",), lambda n: n.metric("numOutputRows"))


def computed_again(operator: str) -> Measure:
    def take(plan: Plan) -> int:
        hashes = [node.jvm.semanticHash() for node in plan.of(operator + "Exec")]
        return len(hashes) - len(set(hashes))

    return Measure(f"{operator} subtrees with the same result as an earlier one", take)


def _mentions(expressions: Any, fragment: str) -> bool:
    return any(fragment in expression.toString() for expression in items(expressions))


global_sorts = count("global sorts", ("SortExec",), lambda node: bool(getattr(node.jvm, "global")()))


# Shuffles


def _is_user_shuffle(node: Node) -> bool:
    return node.kind == "ShuffleExchangeExec" and node.jvm.shuffleOrigin().toString() != "ENSURE_REQUIREMENTS"


def _feeding_stage(node: Node) -> Iterator[Node]:
    """The operators under a node, down to and including the nearest shuffles."""
    for child in node.children:
        yield child
        if child.kind != "ShuffleExchangeExec":
            yield from _feeding_stage(child)


def fed_by_user_shuffle(*names: str) -> Measure:
    return count(
        f"{'/'.join(names)} operators running on the partitions of a user shuffle",
        tuple(name + "Exec" for name in names),
        lambda node: any(_is_user_shuffle(below) for below in _feeding_stage(node)),
    )


def evaluated_on_user_shuffle(fragment: str) -> Measure:
    return count(
        f"projections of {fragment!r} running on the partitions of a user shuffle",
        ("ProjectExec",),
        lambda node: _mentions(node.jvm.projectList(), fragment) and any(map(_is_user_shuffle, _feeding_stage(node))),
    )


def _mib_a_task(plan: Plan) -> int:
    """The largest mean, over the shuffles, of uncompressed MiB for each task that reads the shuffle."""
    readers = {id(read.children[0]): read for read in plan.of("AQEShuffleReadExec")}

    def tasks(stage: Node) -> int:
        read = readers.get(id(stage))
        return int(read.jvm.partitionSpecs().size() if read else stage.jvm.outputPartitioning().numPartitions())

    return max((_stage_bytes(stage) or 0) // tasks(stage) for stage in plan.of("ShuffleQueryStageExec")) >> 20


def _single_partition_rows(node: Node) -> int:
    single = node.jvm.outputPartitioning().numPartitions() == 1
    return node.metric("shuffleRecordsWritten") if single else 0


SHUFFLE = ("ShuffleExchangeExec",)
shuffles = count("shuffles", SHUFFLE, lambda node: True)
user_shuffles = count("user shuffles", SHUFFLE, _is_user_shuffle)
round_robin_shuffles = count(
    "round-robin shuffles", SHUFFLE, lambda node: "RoundRobin" in node.jvm.outputPartitioning().getClass().getName()
)
mib_a_task = Measure("uncompressed MiB a task in the fullest shuffle", _mib_a_task)
single_partition_rows = total("rows shuffled into a single partition", SHUFFLE, _single_partition_rows)


# Joins


def _stage_bytes(side: Node) -> int | None:
    stage = side.below(PASS_THROUGH)
    if stage.kind != "ShuffleQueryStageExec" or not stage.jvm.resultOption().get().isDefined():
        return None
    return int(str(stage.jvm.getRuntimeStatistics().sizeInBytes()))


def _is_small(side: Node) -> bool:
    size = _stage_bytes(side)
    return size is not None and size <= BROADCAST_LIMIT


def _build_sides(join: Node) -> list[Node]:
    join_type = join.jvm.joinType().toString().split("(")[0]
    return [join.children[i] for i in BUILD_SIDES[join_type]]


def _replanned(adaptive: Node) -> int:
    """Sort-merge joins of the initial plan whose keys belong to a new hash join in the current plan."""

    def keys(root: Any, *kinds: str) -> Counter[str]:
        joins = (node.jvm for node in walk(root) if node.kind in kinds)
        return Counter(join.leftKeys().mkString(",") + "=" + join.rightKeys().mkString(",") for join in joins)

    initial_field = adaptive.jvm.getClass().getDeclaredField("initialPlan")  # Spark 3.1 has no getter
    initial_field.setAccessible(True)
    initial, current = initial_field.get(adaptive.jvm), adaptive.jvm.executedPlan()
    new_hash_joins = keys(current, *HASH_JOINS) - keys(initial, *HASH_JOINS)
    return sum((keys(initial, "SortMergeJoinExec") & new_hash_joins).values())


def _casts_a_key(join: Node) -> bool:
    keys = items(join.jvm.leftKeys()) + items(join.jvm.rightKeys())
    return any("cast(" in key.toString() for key in keys)


shuffle_joins = count("sort-merge or shuffled-hash joins", SHUFFLE_JOINS, lambda node: True)
broadcast_joins = ops("BroadcastHashJoin")
small_sides = total(
    "shuffle-join inputs measured at 10 MiB or less",
    SHUFFLE_JOINS,
    lambda join: sum(map(_is_small, join.children)),
)
large_sides = total(
    "shuffle-join inputs measured at over 10 MiB",
    SHUFFLE_JOINS,
    lambda join: sum((_stage_bytes(side) or 0) > BROADCAST_LIMIT for side in join.children),
)
small_build_sides = total(
    "shuffle-join inputs measured at 10 MiB or less that the join type can build",
    SHUFFLE_JOINS,
    lambda join: sum(map(_is_small, _build_sides(join))),
)
replanned_joins = total("sort-merge joins that became hash joins", ("AdaptiveSparkPlanExec",), _replanned)
skew_joins = count("joins with split skewed partitions", ("SortMergeJoinExec",), lambda n: bool(n.jvm.isSkewJoin()))
cast_key_joins = count("joins with a cast key", (*SHUFFLE_JOINS, "BroadcastHashJoinExec"), _casts_a_key)
broadcast_mib = total("MiB broadcast", ("BroadcastExchangeExec",), lambda n: n.metric("dataSize") >> 20)
broadcast_rows = rows_from("BroadcastExchange")


# Scans

FILE_SCAN = ("FileSourceScanExec",)
SCANS = (*FILE_SCAN, "RowDataSourceScanExec", "BatchScanExec")


def _pushed_filters(scan: Node) -> str:
    if scan.kind == "BatchScanExec":
        return ", ".join(pushed.toString() for pushed in scan.jvm.scan().pushedFilters())
    return str(scan.jvm.metadata().apply("PushedFilters"))


def _top_level_entries(bracketed: str) -> int:
    level = entries = 0
    for char in bracketed:
        level += (char == "(") - (char == ")")
        entries += char == ")" and level == 0
    return entries


def _may_hold_back_a_filter(node: Node) -> bool:
    if node.kind != "FileSourceScanExec":
        return True
    return bool(node.jvm.dataFilters().size() != _top_level_entries(_pushed_filters(node)))


def pushed(fragment: str) -> Measure:
    return count(f"scans with {fragment!r} pushed", SCANS, lambda n: fragment in _pushed_filters(n))


def partition_filter(fragment: str) -> Measure:
    name = f"scans with {fragment!r} in a partition filter"
    return count(name, FILE_SCAN, lambda node: _mentions(node.jvm.partitionFilters(), fragment))


def filter_on(fragment: str) -> Measure:
    name = f"Filter operators with {fragment!r}"
    return count(name, ("FilterExec",), lambda node: fragment in node.jvm.condition().toString())


def aggregate_of(function: str) -> Measure:
    kinds = ("HashAggregateExec", "ObjectHashAggregateExec", "SortAggregateExec")
    name = f"aggregates computing {function}"
    return count(name, kinds, lambda node: _mentions(node.jvm.aggregateExpressions(), function + "("))


sources = count("file, JDBC or DSv2 scans", SCANS, lambda node: True)
rows_read = total("rows read by scans", SCANS, lambda node: node.metric("numOutputRows"))
files_read = total("files read", FILE_SCAN, lambda node: node.metric("numFiles"))
bucketed_scans = count("bucketed scans", FILE_SCAN, lambda node: bool(node.jvm.bucketedScan()))
partitioned_scans = count(
    "scans of partitioned tables", FILE_SCAN, lambda n: bool(n.jvm.relation().partitionSchema().size() > 0)
)
hive_scans = ops("HiveTableScan")
pruned_hive_scans = count(
    "Hive scans with a partition filter",
    ("HiveTableScanExec",),
    lambda n: bool(n.jvm.partitionPruningPred().nonEmpty()),
)
jdbc_tasks = total("JDBC read tasks", ("RowDataSourceScanExec",), lambda n: int(n.jvm.rdd().getNumPartitions()))
pushdown_suspects = count(
    "scans or Python UDFs that may hold back a filter",
    (*SCANS, "BatchEvalPythonExec", "ArrowEvalPythonExec"),
    _may_hold_back_a_filter,
)
