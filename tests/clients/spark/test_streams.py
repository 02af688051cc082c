"""unbounded-state on real streams: its advice bounds the state, and keeps the rows where its assumption holds."""

import json
import os
import re

import planlint
import pytest
from pyspark.sql import functions as F

BATCHES = 5


@pytest.fixture
def events(spark, tmp_path, setting):
    """One file for each batch, three hours after the last, in which every id comes twice."""
    setting("spark.sql.shuffle.partitions", "1")
    (tmp_path / "in").mkdir()
    for n in range(BATCHES):
        rows = [{"id": 10 * n + i // 2, "ts": f"2031-03-04T{3 * n:02}:0{i}:00Z"} for i in range(6)]
        path = tmp_path / "in" / f"{n}.json"
        path.write_text("\n".join(map(json.dumps, rows)))
        os.utime(path, (1000 + n, 1000 + n))  # Spark takes the oldest first
    return spark.readStream.schema("id long, ts timestamp").option("maxFilesPerTrigger", 1).json(str(tmp_path / "in"))


def run(spark, df, name, mode):
    """The findings of the running query, the rows in its state at the end, and its output."""
    query = df.writeStream.format("memory").queryName(name).outputMode(mode).start()
    try:
        query.processAllAvailable()
        found = list(planlint.check(query, select="unbounded-state"))
        return found, query.lastProgress["stateOperators"][0]["numRowsTotal"], spark.table(name).collect()
    finally:
        query.stop()


def test_the_fix_for_a_deduplication(spark, events):
    (finding,), state, rows = run(spark, events.dropDuplicates(["id"]), "seen", "append")
    fixed = eval("events" + re.search(r"\.withWatermark\S* .*?\]\)", finding.fix)[0])
    found, fixed_state, fixed_rows = run(spark, fixed, "seen_fixed", "append")
    assert found == [] and fixed_state < state == 3 * BATCHES
    assert sorted(row.id for row in fixed_rows) == sorted(row.id for row in rows)


def test_the_fix_for_a_window(spark, events):
    def counts(df):
        return df.groupBy(F.window("ts", "1 hour")).count()

    (finding,), state, rows = run(spark, counts(events), "counts", "update")
    fixed = counts(eval("events" + re.search(r"\.withWatermark\(.*?\)", finding.fix)[0]))
    found, fixed_state, fixed_rows = run(spark, fixed, "counts_fixed", "update")
    assert found == [] and fixed_state < state == BATCHES and sorted(fixed_rows) == sorted(rows)
    assert "output mode is complete" in run(spark, fixed, "counts_complete", "complete")[0][0].message


def test_the_fix_for_a_join(spark, events):
    def pairs(df, condition):
        return df.alias("a").join(df.alias("b"), F.expr(f"a.id = b.id AND {condition}")).select("a.id")

    (finding,), state, rows = run(spark, pairs(events, "true"), "pairs", "append")
    bounds = re.search(r"b\.ts BETWEEN .* HOUR", finding.fix)[0]
    found, fixed_state, fixed_rows = run(
        spark, pairs(events.withWatermark("ts", "1 hour"), bounds), "pairs_fixed", "append"
    )
    assert found == [] and fixed_state < state and set(fixed_rows) == set(rows)


def test_a_stream_that_has_no_batch_yet(spark, tmp_path):
    query = spark.readStream.schema("id long").json(str(tmp_path)).writeStream.format("noop").start()
    try:
        with pytest.raises(planlint.PlanlintError, match="has not planned a batch yet"):
            planlint.check(query)
    finally:
        query.stop()
