"""Keeps the corpus small by deleting the cases of older releases that add least. corpus/README.md gives the rule."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path

ALL_RELEASES_BYTES = 3_700_000


@dataclass(frozen=True)
class StoredCase:
    name: str
    files: list[Path]
    size: int
    role: tuple[str | None, str]  # rule and kind
    findings: dict[str, list[str]]  # `must`, by mode
    words: frozenset[str]


def load(record_path: Path) -> StoredCase:
    record = json.loads(record_path.read_bytes())
    texts = [record_path.with_suffix(f".{mode}.txt") for mode in record["expect"]]
    files = [record_path, *texts]
    return StoredCase(
        name=record_path.stem,
        files=files,
        size=sum(path.stat().st_size for path in files),
        role=(record["rule"], record["kind"]),
        findings={mode: expected["must"] for mode, expected in record["expect"].items()},
        words=frozenset(
            word for path in texts for word in re.findall(r"\b[A-Z][a-z]+[A-Za-z]*", path.read_text("utf-8"))
        ),
    )


def smallest_first(release: Path) -> list[StoredCase]:
    return sorted(map(load, release.glob("*.json")), key=lambda case: (case.size, case.name))


def choose(cases: list[StoredCase], newest: list[StoredCase], room: int) -> list[StoredCase]:
    newest_findings = {case.name: case.findings for case in newest}
    kept: list[StoredCase] = []

    def labelled_differently(case: StoredCase) -> bool:
        reference = newest_findings.get(case.name)
        return reference is None or any(reference.get(mode, must) != must for mode, must in case.findings.items())

    def first_in_its_role(case: StoredCase) -> bool:
        return case.role[1] != "fixed" and all(case.role != other.role for other in kept)

    def prints_a_new_word(case: StoredCase) -> bool:
        return bool(case.words.difference(*(other.words for other in kept)))

    for worth_keeping in (labelled_differently, first_in_its_role, prints_a_new_word):
        for case in cases:
            if case.size <= room and case not in kept and worth_keeping(case):
                kept.append(case)
                room -= case.size
    return kept


def thin_out(root: Path) -> None:
    releases = [folder for folder in root.iterdir() if folder.is_dir()]
    *older, latest = sorted(releases, key=lambda folder: [int(part) for part in re.findall(r"\d+", folder.name)])
    newest = smallest_first(latest)
    room = ALL_RELEASES_BYTES - sum(case.size for case in newest)
    for position, release in enumerate(older):
        cases = smallest_first(release)
        kept = choose(cases, newest, room // (len(older) - position))
        room -= sum(case.size for case in kept)
        for case in cases:
            if case not in kept:
                for path in case.files:
                    path.unlink()
