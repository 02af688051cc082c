"""The binary's JSON report, as objects."""

from __future__ import annotations

import html
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

from ._binary import Output, run

Severity = Literal["info", "warning", "error"]
Applicability = Literal["safe", "conditional", "manual"]
_Record = TypeVar("_Record", "Caller", "Finding", "Related", "Source", "Unchecked")


@dataclass(frozen=True)
class Related:
    """Another operator that has a part in a finding."""

    message: str | None
    operator: str | None
    node: int | None
    line: int | None
    column: int | None


@dataclass(frozen=True)
class Caller:
    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Source:
    """The line of the program to change. If `kind` is "fallback" that is not known, and this is the action's."""

    file: str
    line: int
    column: int | None
    kind: Literal["call", "action", "fallback"]
    test: str | None
    stack: tuple[Caller, ...]


@dataclass(frozen=True, repr=False)
class Finding:
    """One fault. A field that does not apply is None."""

    rule: str
    severity: Severity
    message: str
    cost: str | None
    fix: str | None
    gain: str | None
    rewrite: str | None
    operator: str | None
    node: int | None
    file: str
    line: int | None
    column: int | None
    execution: int | None
    stage: int | None
    fingerprint: str
    folded_into: str | None
    related: tuple[Related, ...]
    source: Source | None = None
    applicability: Applicability = "manual"
    assumes: str | None = None

    def __repr__(self) -> str:
        mark = "" if self.applicability == "safe" else f" [{self.applicability}]"
        return f"<{self.severity}: {self.message} [{self.rule}]" + (f"; fix: {self.fix}{mark}>" if self.fix else ">")


@dataclass(frozen=True, repr=False)
class Unchecked:
    """Something that planlint could not judge. It is `damaged` when the input was cut off or garbled."""

    rule: str | None
    reason: str
    damaged: bool
    file: str | None
    line: int | None

    def __repr__(self) -> str:
        return f"<not checked: {self.reason}" + (f" [{self.rule}]>" if self.rule else ">")


def _record(kind: type[_Record], entry: Mapping[str, Any], **converted: Any) -> _Record:
    values: dict[str, Any] = {each.name: entry.get(each.name) for each in fields(kind)}
    return kind(**{**values, **converted})


def _finding(entry: Mapping[str, Any]) -> Finding:
    source = entry["source"]
    if source:
        source = _record(Source, source, stack=tuple(_record(Caller, caller) for caller in source["stack"]))
    return _record(Finding, entry, related=tuple(_record(Related, mark) for mark in entry["related"]), source=source)


@dataclass(frozen=True)
class Check:
    """A run of `planlint check`, which can be repeated in another format."""

    arguments: Sequence[str]
    stdin: str = ""
    folder: str = field(default_factory=os.getcwd)

    def run(self, output_format: str) -> Output:
        return run("check", f"--format={output_format}", *self.arguments, stdin=self.stdin, folder=self.folder)


class Report(list[Finding]):
    """The findings. Printed, it is the full report; in a notebook, it is the drawn plan."""

    def __init__(self, check: Check, document: Mapping[str, Any]) -> None:
        super().__init__(map(_finding, document["findings"]))
        self.unchecked: list[Unchecked] = [_record(Unchecked, entry) for entry in document["unchecked"]]
        self._check = check

    @property
    def plan(self) -> str:
        """The text that was linted, to which each finding's `line` refers. Empty for files."""
        return self._check.stdin

    def html(self) -> str:
        """The report as one HTML page that loads nothing."""
        return self._check.run("html").text

    def __str__(self) -> str:
        return self._check.run("full").text.rstrip()

    def __repr__(self) -> str:
        return "[" + ",\n ".join(map(repr, self)) + "]" + "".join(f"\n{entry!r}" for entry in self.unchecked)

    def _repr_html_(self) -> str:
        # Without allow-same-origin, the page's script cannot reach the notebook.
        return (
            '<iframe title="planlint report" sandbox="allow-scripts" style="width: 100%; height: 640px; border: 0" '
            f'srcdoc="{html.escape(self.html())}"></iframe>'
        )
