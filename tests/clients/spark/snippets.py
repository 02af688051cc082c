"""Reads the code under "Before and after" on a rule's page.

A comment that starts with "before" or "after" marks the statement on its line, or else those below it. Unmarked code at
the top is shared, and so is a last paragraph without a mark.
An "after" gives the rows of the "before" above it, unless a comma follows the word, as in "after, if ...".
"""

import re
from dataclasses import dataclass, field

MARK = re.compile(r"(?:#|--) (before|after|or\b|if\b)(.*)$")


@dataclass
class Variant:
    is_after: bool
    is_exact: bool
    lines: list = field(default_factory=list)


@dataclass(frozen=True)
class Pair:
    language: str
    before: str
    after: str
    is_exact: bool


def _variants(code):
    top, variants, bottom = [], [], []
    paragraphs = code.strip().split("\n\n")
    if len(paragraphs) > 1 and not any(map(MARK.search, paragraphs[-1].split("\n"))):
        bottom = paragraphs.pop().split("\n")
    for line in "\n".join(paragraphs).split("\n"):
        if mark := MARK.search(line):
            is_exact = mark[1] == "after" and not mark[2].startswith(",")
            variants.append(Variant(mark[1] != "before", is_exact))
        (variants[-1].lines if variants else top).append(line)
    for variant in variants:
        variant.lines = [*top, *variant.lines, *bottom]
    return variants


def pairs(page):
    for language, code in re.findall(r"^```(python|sql|sh)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        before = None
        for variant in _variants(code):
            if variant.is_after:
                yield Pair(language, "\n".join(before.lines), "\n".join(variant.lines), variant.is_exact)
            else:
                before = variant
