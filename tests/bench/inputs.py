"""Plan texts of a given size for the benchmark."""

from __future__ import annotations

import json
import random
import re
from collections.abc import Callable

from made_up import Maker, explain, wide
from support import CORPUS


def warehouse_query(seed: int, formatted: bool = True) -> str:
    """About 18 KB and 80 operators in formatted mode, as Spark's TPC-DS plans average. One in five has a fault."""
    rng, make = random.Random(seed), Maker()
    parts = [make.star(rng, rng.randint(1, 5)) for _ in range(rng.randint(1, 5))]
    if seed % 5 == 0:
        scan = make.scan("returns")
        parts.append(make.aggregate(make.filter(scan, f"(({scan.columns[2]} * 2) > 10)")))
    return explain(make.aggregate(make.union(parts)), formatted)


def extended(seed: int) -> str:
    plan = warehouse_query(seed, False)
    logical = re.sub(r"\w+Join ", "Join ", plan.partition("\n")[2]).rstrip()
    return "".join(f"== {name} Logical Plan ==\n{logical}\n\n" for name in ("Parsed", "Analyzed", "Optimized")) + plan


def log_line(number: int) -> str:
    return f"26/03/14 09:{number // 60 % 60:02}:{number % 60:02} INFO "


def logged(seed: int) -> str:
    return "".join(f"{log_line(n)}Report: {line}\n" for n, line in enumerate(warehouse_query(seed).split("\n")))


def notebook(seed: int) -> str:
    output = {"output_type": "stream", "name": "stdout", "text": warehouse_query(seed).splitlines(keepends=True)}
    return json.dumps({"cells": [{"cell_type": "code", "outputs": [output]}]}, indent=1)


def small_plans() -> list[str]:
    """What real Spark printed for the corpus: about 1.5 KB each, and many have a fault."""
    return [path.read_text() for path in sorted(CORPUS.glob("*/*.txt"))]


def huge_line(values: int) -> str:
    make = Maker()
    scan = make.scan("sales")
    return explain(make.filter(scan, f"{scan.columns[0]} INSET {', '.join(map(str, range(values)))}"))


def driver_log(megabytes: int) -> str:
    lines = "".join(
        f"{log_line(n)}TaskSetManager: Finished task {n}.0 in stage 3.0 (TID {n}) in 48 ms on node{n % 9} ({n}/5000)\n"
        for n in range(5000)
    )
    half = lines * (megabytes * 10**6 // len(lines) // 2)
    return half + warehouse_query(0) + half


FOLDERS: dict[str, Callable[[int], str]] = {
    "formatted": warehouse_query,
    "simple": lambda seed: warehouse_query(seed, False),
    "extended": extended,
    "in log4j lines": logged,
    "in notebooks": notebook,
}

GROWING: dict[str, tuple[Callable[[int], str], int, int]] = {
    "Plans in one file": (lambda plans: "".join(map(warehouse_query, range(300))) * (plans // 300), 300, 3_000),
    "Operators in one plan": (lambda operators: explain(wide(operators // 6)), 2_400, 24_000),
    "Values in one line": (huge_line, 100_000, 1_000_000),
}
