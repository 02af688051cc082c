"""Write a large event log for the benchmark.

    python3 event_logs.py OUT [--shape tasks|queries|batches|plans] [--codec plain|zstd|lz4|snappy|gzip] [--megabytes N]

`tasks`, `queries` and `batches` repeat the jobs of a real log with fresh ids and later times; `plans` has few tasks
and plans of a thousand operators. The codecs frame their output as Spark's do, through the system's libraries.
"""

from __future__ import annotations

import argparse
import ctypes
import ctypes.util
import functools
import gzip
import itertools
import json
import re
import struct
import subprocess
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

LOGS = Path(__file__).resolve().parents[2] / "corpus" / "eventlogs" / "logs"
SQL = "org.apache.spark.sql.execution.ui.SparkListenerSQL"
BLOCK = 32 << 10
# What stands before each id or instant that a copy must move. Driver updates are pairs of an id and a value.
MOVED = re.compile(
    rb'("(?:Job ID|Stage ID|Task ID|RDD ID|executionId|rootExecutionId|accumulatorId|batchId|ID)":'
    rb'|"spark\.sql\.execution\.(?:root\.)?id":"|batch = |"accumUpdates":\[\[|\],\['
    rb'|"(?:Submission Time|Completion Time|Launch Time|Finish Time|Timestamp|time)":)(\d+)'
    rb'|("Stage IDs":\[)([\d,]+)'
)
STEP = 100_000  # more than any id in the corpus, and more milliseconds than any of its runs took


def repeat(log: Path, size: int) -> Iterator[bytes]:
    parts = sorted(log.glob("events_*"), key=lambda part: int(part.name.split("_")[1])) if log.is_dir() else [log]
    lines = subprocess.run(["zstd", "-dc", *parts], capture_output=True, check=True).stdout.splitlines(keepends=True)
    first = next(n for n, line in enumerate(lines) if re.search(rb"JobStart|SQLExecutionStart", line[:90]))
    body = b"".join(lines[first:-1])
    numbers: list[int] = []

    def to_slots(match: re.Match[bytes]) -> bytes:
        found = (match[2] or match[4]).split(b",")
        numbers.extend(map(int, found))
        return (match[1] or match[3]) + b",".join([b"%d"] * len(found))

    template = MOVED.sub(to_slots, body.replace(b"%", b"%%"))
    yield b"".join(lines[:first])
    for copy in range(max(1, size // len(body))):
        yield template % tuple(number + copy * STEP for number in numbers)
    yield lines[-1]


def event(name: str, fields: dict[str, Any]) -> bytes:
    return json.dumps({"Event": name, **fields}, separators=(",", ":")).encode() + b"\n"


def wide_plan(branches: int) -> dict[str, Any]:
    """A union of filtered and aggregated scans, as text and as a tree."""
    ids = itertools.count()

    def node(line: str, children: list[dict[str, Any]]) -> dict[str, Any]:
        names = ["number of output rows", "peak memory", "spill size"]
        metrics = [{"name": name, "accumulatorId": next(ids), "metricType": "sum"} for name in names]
        return {"nodeName": re.split(r"[ (]", line)[0], "simpleString": line, "children": children, "metrics": metrics}

    lines, trees = ["== Physical Plan ==", "Union"], []
    for n in range(branches):
        key, amount = f"key#{3 * n}L", f"amount#{3 * n + 1}"
        operators = [
            f"HashAggregate(keys=[{key}], functions=[sum({amount})], output=[{key}, total#{3 * n + 2}])",
            f"Exchange hashpartitioning({key}, 200), ENSURE_REQUIREMENTS, [plan_id={n}]",
            f"HashAggregate(keys=[{key}], functions=[partial_sum({amount})], output=[{key}, sum#{3 * n + 2}])",
            f"Filter ({amount} > 0.0)",
            f"FileScan parquet shop.sales_{n}[{key},{amount}] Batched: true, DataFilters: [({amount} > 0.0)], "
            f"Format: Parquet, Location: InMemoryFileIndex(1 paths)[file:/warehouse/sales_{n}], PartitionFilters: [], "
            "PushedFilters: [GreaterThan(amount,0.0)], ReadSchema: struct<key:bigint,amount:double>",
        ]
        branch, margin = ("+- ", "   ") if n == branches - 1 else (":- ", ":  ")
        lines += [branch + operators[0], *(f"{margin}{'   ' * d}+- {line}" for d, line in enumerate(operators[1:]))]
        children: list[dict[str, Any]] = []
        for line in reversed(operators):
            children = [node(line, children)]
        trees += children
    return {"physicalPlanDescription": "\n".join(lines) + "\n", "sparkPlanInfo": node("Union", trees)}


def plans(size: int) -> Iterator[bytes]:
    plan = wide_plan(200)
    yield event("SparkListenerLogStart", {"Spark Version": "3.5.5"})
    yield event("SparkListenerApplicationStart", {"App Name": "plans", "Timestamp": 1})
    query = (
        event(SQL + "ExecutionStart", {"executionId": -1, "description": "report", **plan, "time": 1})
        + event(SQL + "AdaptiveExecutionUpdate", {"executionId": -1, **plan}) * 3
        + event(SQL + "ExecutionEnd", {"executionId": -1, "time": 2})
    )
    for n in range(max(1, size // len(query))):
        yield query.replace(b'"executionId":-1', b'"executionId":%d' % n)
    yield event("SparkListenerApplicationEnd", {"Timestamp": 3})


@functools.cache
def library(name: str) -> ctypes.CDLL:
    path = ctypes.util.find_library(name)
    if not path:
        raise FileNotFoundError(f"lib{name} is not installed")
    return ctypes.CDLL(path)


def blocks(text: Iterable[bytes], size: int) -> Iterator[bytes]:
    rest = b""
    for piece in text:
        rest += piece
        whole = len(rest) - len(rest) % size
        yield from (rest[at : at + size] for at in range(0, whole, size))
        rest = rest[whole:]
    if rest:
        yield rest


def zstd(text: Iterable[bytes]) -> Iterator[bytes]:
    out = ctypes.create_string_buffer(64 * BLOCK)
    for frame in blocks(text, 32 * BLOCK):
        size = library("zstd").ZSTD_compress(out, ctypes.c_size_t(len(out)), frame, ctypes.c_size_t(len(frame)), 1)
        yield ctypes.string_at(out, size)


def lz4(text: Iterable[bytes]) -> Iterator[bytes]:
    out = ctypes.create_string_buffer(2 * BLOCK)
    for block in blocks(text, BLOCK):
        size = library("lz4").LZ4_compress_default(block, out, len(block), len(out))
        checksum = library("xxhash").XXH32(block, ctypes.c_size_t(len(block)), 0x9747B28C) & 0x0FFFFFFF
        token, stored = (0x25, ctypes.string_at(out, size)) if size < len(block) else (0x15, block)
        yield b"LZ4Block" + struct.pack("<BIII", token, len(stored), len(block), checksum) + stored
    yield b"LZ4Block" + struct.pack("<BIII", 0x15, 0, 0, 0)


def snappy(text: Iterable[bytes]) -> Iterator[bytes]:
    out = ctypes.create_string_buffer(2 * BLOCK)
    yield b"\x82SNAPPY\0" + struct.pack(">II", 1, 1)
    for block in blocks(text, BLOCK):
        size = ctypes.c_size_t(len(out))
        library("snappy").snappy_compress(block, ctypes.c_size_t(len(block)), out, ctypes.byref(size))
        yield struct.pack(">I", size.value) + ctypes.string_at(out, size.value)


SHAPES: dict[str, Callable[[int], Iterable[bytes]]] = {
    "tasks": functools.partial(repeat, LOGS / "eventlog_v2_small-files-tiny-tasks"),
    "queries": functools.partial(repeat, LOGS / "aqe-join-change.zstd"),
    "batches": functools.partial(repeat, Path(__file__).with_name("stream.zstd")),
    "plans": plans,
}
CODECS: dict[str, Callable[[Iterable[bytes]], Iterable[bytes]]] = {
    "plain": iter,
    "zstd": zstd,
    "lz4": lz4,
    "snappy": snappy,
    "gzip": lambda text: (gzip.compress(member, 6) for member in blocks(text, 512 * BLOCK)),
}


def write_log(path: Path, shape: str, codec: str, size: int) -> None:
    """Write a log whose text has about `size` bytes."""
    with path.open("wb") as log:
        log.writelines(CODECS[codec](SHAPES[shape](size)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a large event log.")
    parser.add_argument("out", type=Path)
    parser.add_argument("--shape", choices=SHAPES, default="tasks")
    parser.add_argument("--codec", choices=CODECS, default="plain")
    parser.add_argument("--megabytes", type=int, default=300, help="of text, before compression")
    args = parser.parse_args()
    write_log(args.out, args.shape, args.codec, args.megabytes * 1_000_000)


if __name__ == "__main__":
    main()
