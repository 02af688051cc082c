"""Each `rewrite` of missing-pushdown keeps the same rows and reaches the scan.

tests/differential tries whole queries. This tries its conditions alone, fifty to a Spark job, and so many more of them.
"""

import os

import pytest
from planlint._explain import explain
from support import findings

from tests.differential import conditions, steps, tables, values
from tests.differential.choices import Choices

SEED = os.environ.get("PLANLINT_SEED", "1")
COUNT = int(os.environ.get("PLANLINT_CONDITIONS", "250"))
# Spark prints strings without quotes, so each of these looks like another condition.
LOOK_ALIKES = [
    "coalesce(s, 'x') IN ('a,b', 'c')",
    "coalesce(s, 'x') = 'ab '",
    "coalesce(s, 'x') = ' ab'",
    "coalesce(s, ' ') = ''",
    "coalesce(s, 'ab ') = 'ab'",
    "substring(s, 1, 2) = 'ab '",
    "cast(i AS string) = '7 '",
    "s RLIKE '^ab '",
    "year(d) = 2024 OR s = 'ab '",
    "year(d) = 2024 OR s IN ('a,b', 'c')",
]


def conjuncts(df):
    """The optimizer's own split of the filter, without the null tests that it adds."""
    plan = df._jdf.queryExecution().optimizedPlan()
    pending = [plan.condition()] if plan.nodeName() == "Filter" else []
    while pending:
        term = pending.pop()
        if term.nodeName() == "And":
            pending += [term.left(), term.right()]
        elif term.nodeName() != "IsNotNull":
            yield term


def is_pushed(df):
    scan = df._jdf.queryExecution().sparkPlan().collectLeaves().head()
    is_settled = scan.nodeName() in ("LocalTableScan", "EmptyRelation")  # the optimizer saw that no row can pass
    return is_settled or scan.pushedDownFilters().size() == scan.dataFilters().size()


@pytest.fixture(scope="module")
def table(spark):
    tables.create(spark, [tables.TABLES["events"]])
    return spark.table("events")


def random_conditions(seed):
    random = Choices(seed, spark_major=3)
    columns = steps.untested(steps.read(random, tables.TABLES["events"]))
    return [conditions.condition(random, *random.sample(columns, 2)).sql for _ in range(COUNT)]


@pytest.mark.parametrize("zone", values.ZONES[1:])
def test_rewrites_keep_the_rows_and_are_pushed(table, setting, zone):
    setting("spark.sql.session.timeZone", zone)
    setting("spark.sql.codegen.wholeStage", "false")
    setting("spark.sql.ansi.enabled", "false")  # one overflow would fail all fifty

    pairs, not_pushed = [], []
    for condition in LOOK_ALIKES + random_conditions(f"{SEED} {zone}"):
        df = table.where(condition)
        found = findings(explain(df, "formatted"), "--select=missing-pushdown")
        rewrites = [finding["rewrite"] for finding in found if finding["rewrite"]]
        if not rewrites:
            continue
        rewritten = " AND ".join(f"({rewrite})" for rewrite in rewrites)
        if not is_pushed(table.where(rewritten)):
            not_pushed.append((condition, rewritten))
        # Where Spark split the condition and only some parts have a rewrite, those must let its rows through.
        is_whole = len(rewrites) == len(list(conjuncts(df)))
        pairs.append((condition, rewritten if is_whole else f"{rewritten} AND ({condition})", is_whole))

    wrong, telling = [], 0
    for start in range(0, len(pairs), 50):
        batch = pairs[start : start + 50]
        rows = table.selectExpr(*(f"({sql}) IS TRUE" for pair in batch for sql in pair[:2])).collect()
        kept = list(zip(*rows))
        for (condition, rewritten, is_whole), before, after in zip(batch, kept[::2], kept[1::2]):
            telling += is_whole and any(before) and not all(before)
            if before != after:
                wrong.append((condition, rewritten))
    print(f"{len(pairs)} rewrites; {telling} whole ones keep some rows and drop others")
    assert not wrong, "\n".join(map(str, wrong))
    assert not not_pushed, "\n".join(map(str, not_pushed))
    assert telling > COUNT / 8
