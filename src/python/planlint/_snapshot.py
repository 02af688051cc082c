"""Compares the plan of a DataFrame with a saved one."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from ._binary import repeated, run_or_raise
from ._explain import DataFrame, explain

_HOW_TO_UPDATE = "run the test with PLANLINT_UPDATE=1 and commit the file"


class NotComparedWarning(UserWarning):
    """A plan equals the saved one as far as Spark prints it, but a change to the rest would go unnoticed."""


def assert_plan(
    df: DataFrame, path: str | os.PathLike[str], *, mask: str | Iterable[str] = (), update: bool | None = None
) -> None:
    """Fail if the initial plan of `df` differs in meaning from the one saved at `path`, or if none is saved there.

    With `update=True`, or PLANLINT_UPDATE=1 in the environment, save the plan instead. `mask` holds regular
    expressions for text that changes from run to run, such as dates and temporary folders. What the plan does not
    show, such as the rows of a VALUES list, is named in a `NotComparedWarning`.
    """
    __tracebackhide__ = True
    # --strict refuses a plan that Spark cut off, which could hide any change.
    options = ["--strict", "--plan=initial", *repeated("mask", mask)]
    printed = explain(df, "formatted")
    plan = run_or_raise("normalize", *options, "-", stdin=printed).text
    snapshot = Path(path).absolute()
    if os.environ.get("PLANLINT_UPDATE") == "1" if update is None else update:
        snapshot.parent.mkdir(parents=True, exist_ok=True)
        run_or_raise("normalize", *options, f"--output={snapshot}", "-", stdin=printed)
    if not snapshot.exists():
        raise AssertionError(f"no plan is saved at {snapshot}: {_HOW_TO_UPDATE}")
    comparison = ["diff", *options, str(snapshot), "-"]
    changes = run_or_raise(*comparison, stdin=plan)
    if changes.status:
        raise AssertionError(f"the plan differs from {path}\n\n{changes.text}\nIf that is intended, {_HOW_TO_UPDATE}.")
    report = json.loads(run_or_raise(*comparison, "--format=json", stdin=plan).text)
    gaps = "".join(f"\n  not compared: {gap}" for pair in report["plans"] for gap in pair["not_compared"])
    if gaps:
        warnings.warn(f"{path} holds only part of what decides the result{gaps}", NotComparedWarning, stacklevel=2)
