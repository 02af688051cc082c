"""Turns on the recorder that notes which line made each DataFrame."""

from __future__ import annotations

import sys

from . import _recorder
from ._binary import PlanlintError
from ._report import Check

# `planlint run` has started its own copy, and a process must have only one.
recorder = sys.modules.get("_planlint_recorder", _recorder)

_reported: set[str] = set()


def _report(plan: str) -> None:
    try:
        output = Check(["--stdin-filename=<DataFrame>", "-"], plan).run("full")
        # Blank lines part the findings from each other, and from the count at the end.
        blocks = [*output.text.split("\n\n")[:-1], output.complaints]
    except PlanlintError as error:
        blocks = [f"planlint: {error}"]
    for block in filter(None, blocks):
        if (headline := block.partition("\n")[0]) not in _reported:
            _reported.add(headline)
            print(block, end="\n\n", file=sys.stderr)


def trace() -> None:
    """From now on, Spark's event log and `check` know the line of each DataFrame call.

    Spark Connect has no log at hand. There each action's plan is linted, and new findings go to standard error.
    """
    recorder.start()
    recorder.Settings.on_plan = _report


def with_lineage(df: object, plan: str) -> str:
    """The plan, and under it the lines that `df` came from if they were recorded."""
    return recorder.traced_plan(df, plan) if recorder.has_recorded(df) else plan
