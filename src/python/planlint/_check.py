"""Lints a DataFrame, a running stream, or files."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Literal, cast

from ._binary import PlanlintError, repeated
from ._explain import DataFrame, StreamingQuery, plan_of_last_batch, plan_with_estimates, session_threshold
from ._report import Check, Report
from ._trace import with_lineage


def _options(
    select: str | Iterable[str], ignore: str | Iterable[str], table_sizes: Mapping[str, str | int] | None
) -> list[str]:
    return [
        *repeated("select", select),
        *repeated("ignore", ignore),
        *repeated("table-size", (f"{table}={size}" for table, size in (table_sizes or {}).items())),
    ]


def _threshold_option(size: str | int | None) -> list[str]:
    return [] if size is None else [f"--broadcast-threshold={size}"]


def _lint(job: Check) -> tuple[Report, int]:
    output = job.run("json")
    try:
        document = json.loads(output.text)
    except ValueError:
        raise PlanlintError(f"planlint gave no report: {output.complaints or output.text[:200]}") from None
    if document["errors"]:
        raise PlanlintError(
            "\n".join(": ".join(filter(None, (error["file"], error["message"]))) for error in document["errors"])
        )
    return Report(job, document), output.status


def _plan_of(df: DataFrame | StreamingQuery) -> tuple[str, str]:
    """Its text, and what the report calls it."""
    if hasattr(type(df), "awaitTermination"):  # a DataFrame would look the name up among its columns
        return plan_of_last_batch(cast(StreamingQuery, df)), "<StreamingQuery>"
    return with_lineage(df, plan_with_estimates(cast(DataFrame, df))), "<DataFrame>"


def _lint_frame(df: DataFrame | StreamingQuery, threshold: str | int | None, options: list[str]) -> tuple[Report, int]:
    text, name = _plan_of(df)
    options = options + _threshold_option(session_threshold(df) if threshold is None else threshold)
    return _lint(Check([*options, f"--stdin-filename={name}", "-"], text))


def check(
    df: DataFrame | StreamingQuery,
    *,
    select: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    broadcast_threshold: str | int | None = None,
    table_sizes: Mapping[str, str | int] | None = None,
) -> Report:
    """Lint a DataFrame without running it, or a stream's last batch. Raises PlanlintError when that cannot be done."""
    return _lint_frame(df, broadcast_threshold, _options(select, ignore, table_sizes))[0]


def check_paths(
    *paths: str | os.PathLike[str],
    select: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    broadcast_threshold: str | int | None = None,
    table_sizes: Mapping[str, str | int] | None = None,
) -> Report:
    """Lint saved plans and event logs, in files or folders. Raises PlanlintError when one cannot be read."""
    options = _options(select, ignore, table_sizes) + _threshold_option(broadcast_threshold)
    return _lint(Check([*options, "--", *(os.fspath(path) for path in paths)]))[0]


def assert_clean(
    df: DataFrame | StreamingQuery,
    *,
    fail_on: Literal["info", "warning", "error"] | None = None,
    select: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    broadcast_threshold: str | int | None = None,
    table_sizes: Mapping[str, str | int] | None = None,
) -> None:
    """Fail with the full report if `df` has a finding at or above `fail_on`, or if Spark cut its plan off."""
    __tracebackhide__ = True
    options = ["--strict", *repeated("fail-on", fail_on or ()), *_options(select, ignore, table_sizes)]
    report, status = _lint_frame(df, broadcast_threshold, options)
    if status == 1:
        raise AssertionError(f"planlint found {', '.join(dict.fromkeys(each.rule for each in report))}\n\n{report}")
    if status:
        raise PlanlintError(f"only part of the plan could be checked\n\n{report}")
