"""Plans from real Spark: queries with different results are never called the same, and a query equals itself."""

import json
import random
import re
from pathlib import Path

import pytest
from support import run

PAIRS = Path(__file__).parent / "pairs"
# Where Spark does not print the difference: how the report admits it.
UNPRINTED = {
    "blank-at-line-end": "blanks",
    "blank-before-line-break": "blanks",
    "csv-option": "options",
    "ignore-nulls": "ignore nulls",
    "rdd": "an RDD",
    "second-path": "cut short",
    "small-seed-of-sample": "seeds",
    "thirty-arguments": "cut short",
    "thirty-values": "cut short",
    "udf-body": "the code",
    "values": "VALUES",
}
UNPRINTED_IN_SIMPLE_MODE = {
    "aggregate-aliases": "result columns",
    "aggregate-result": "result columns",
    "hash-in-result": "result columns",
    "thirty-columns": "cut short",
    "top-n-result": "result columns",
}


def read(file):
    parts = re.split(r"^# (\S+) (first|second|again)\n", (PAIRS / file).read_text(), flags=re.M)
    plans = {}
    for name, role, text in zip(parts[1::3], parts[2::3], parts[3::3]):
        plans.setdefault(name, {})[role] = text
    return plans


def normal(text):
    return run("normalize", "-", stdin=text).stdout


@pytest.fixture
def diff(tmp_path):
    def compare(old, new):
        (tmp_path / "old.plan").write_text(old)
        report = json.loads(run("diff", "--format", "json", tmp_path / "old.plan", "-", stdin=new).stdout)
        return report["same"], " ".join(report["plans"][0]["not_compared"])

    return compare


FILES = sorted(path.name for path in PAIRS.glob("*.txt"))


@pytest.mark.parametrize("file", FILES)
def test_different_queries_are_never_the_same(diff, file):
    unprinted = UNPRINTED | (UNPRINTED_IN_SIMPLE_MODE if "simple" in file else {})
    missed = []
    for name, plans in read(file).items():
        for form in (str, normal):
            same, gaps = diff(form(plans["first"]), form(plans["second"]))
            if same and not (name in unprinted and unprinted[name] in gaps):
                missed.append(name)
    assert missed == []


@pytest.mark.parametrize("file", FILES)
def test_a_query_equals_itself_with_other_ids(diff, file):
    plans = read(file)
    assert [name for name, its in plans.items() if normal(its["first"]) != normal(its["again"])] == []
    assert [name for name, its in plans.items() if not diff(its["first"], its["again"])[0]] == []
    assert [name for name, its in plans.items() if not diff(normal(its["first"]), its["again"])[0]] == []


@pytest.mark.parametrize("version", sorted({file[:3] for file in FILES}))
def test_the_modes_agree(diff, version):
    simple, formatted = read(f"{version}.simple.txt"), read(f"{version}.formatted.txt")
    assert [name for name in simple if not diff(simple[name]["first"], formatted[name]["again"])[0]] == []


@pytest.mark.parametrize("file", FILES)
def test_normalize_rewrites_no_literal(file):
    for name, plans in read(file).items():
        if name.startswith("compared-"):
            literal = re.search(r"EqualTo\(s,(.*)\)\]", plans["second"])[1]
            kept = [line for line in normal(plans["second"]).splitlines() if "DataFilters" not in line]
            assert any(f"= {literal})" in line for line in kept), name
        elif name.startswith("selected-"):
            literal = re.search(r"\[(.*) AS x#", plans["second"])[1]
            assert normal(plans["second"]).count(literal) == plans["second"].count(literal), name


@pytest.mark.parametrize("file", FILES[-2:])
def test_what_release_0_1_saved_still_equals_its_plan(diff, file):
    """It has stand-ins for seeds that the user chose. Users keep such files, so never write this one again."""
    plans, saved = read(file), read("released.plan")
    assert "rand(<seed1>)" in saved["seed"]["first"]
    assert [name for name in saved if not diff(saved[name]["first"], plans[name]["again"])[0]] == []


PARTS = [
    "#",
    "#1",
    "#2L",
    "1",
    "2",
    "x",
    " ",
    ",",
    ", ",
    "(",
    ")",
    "[",
    "]",
    "plan_id=",
    "[id=#3]",
    "lambda x_",
    " AS ",
]
PARTS += [" AND ", " OR ", "rand(5)", "subquery", "_common_expr_", "a.B@", "abcde", "CTERelationRef "]


@pytest.mark.parametrize("seed", range(4))
def test_any_change_to_a_string_is_a_difference(diff, seed):
    rng = random.Random(seed)
    plans = read(FILES[seed])[rng.choice(["compared-0", "selected-0"])]
    for _ in range(25):
        parts = rng.choices(PARTS, k=rng.randint(1, 4))
        string = "s" + "".join(parts) + "s"
        parts[rng.randrange(len(parts))] += rng.choice(["1", " ", "#4"])
        first, again = (plans[role].replace("?plan_id=1", string) for role in ("first", "again"))
        other = plans["again"].replace("?plan_id=1", "s" + "".join(parts) + "s")
        assert diff(normal(first), again)[0], string
        assert not diff(normal(first), normal(other))[0], string
