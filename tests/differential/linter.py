"""Lints plans, as a program that uses the JSON report would."""

import json
from dataclasses import dataclass

from ..e2e.support import report, run
from .query import words_of
from .tables import TABLES

# The data is tiny, so planlint is told the sizes that it stands for.
SIZES = [f"--table-size={table.name}={'1MiB' if table.is_small else '10GiB'}" for table in TABLES.values()]


def lint(plans, folder):
    """The findings of each plan."""
    paths = [folder / f"{index}.plan" for index in range(len(plans))]
    for path, plan in zip(paths, plans):
        path.write_text(plan, encoding="utf-8")
    result = report(*SIZES, "--jobs=1", *paths)
    assert not result["errors"], (result["errors"], plans)
    return [[finding for finding in result["findings"] if finding["file"] == str(path)] for path in paths]


@dataclass(frozen=True)
class Operator:
    """What a user reads in the plan at the place that an edit names."""

    name: str
    words: frozenset  # of its keys or condition
    tables: frozenset  # under it, as far as the plan names them


def operator_at(plan, line):
    (tree,) = json.loads(run("tree", "--format=json", "-", stdin=plan).stdout)["plans"]
    nodes = tree["nodes"]
    (index,) = (index for index, node in enumerate(nodes) if node["line"] == line)
    under = {index}
    for each, node in enumerate(nodes):
        if node["parent"] in under:
            under.add(each)
    scans = (words_of(nodes[each]["essentials"]) for each in under if "Scan" in nodes[each]["name"])
    return Operator(nodes[index]["name"], words_of(nodes[index]["essentials"]), frozenset().union(*scans) & {*TABLES})
