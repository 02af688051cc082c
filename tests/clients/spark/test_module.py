"""The Python module on real DataFrames, classic or Spark Connect."""

from concurrent.futures import ThreadPoolExecutor

import planlint
import pytest
from pyspark.sql import functions as F


def rules(report):
    return sorted(finding.rule for finding in report)


def merged(shop):
    return shop["orders"].join(shop["regions"].hint("merge"), "region_id")


def test_findings_and_what_was_not_checked(shop, capsys):
    df = shop["orders"].where(F.year("order_date") == 2024).join(shop["customers"], "customer_id")
    report = planlint.check(df)
    (finding,) = report
    assert (finding.rule, finding.severity, finding.operator) == ("missing-pushdown", "warning", "Filter")
    assert f"Filter ({finding.node})" in report.plan.splitlines()[finding.line - 1]
    assert "aqe-join-change" in [entry.rule for entry in report.unchecked]
    assert planlint.check(shop["orders"].where(finding.rewrite)) == []
    assert capsys.readouterr().out == ""


def test_estimates_size_a_join_that_has_not_run(shop):
    (finding,) = planlint.check(merged(shop))
    assert finding.rule == "missed-broadcast" and "estimate" in finding.cost


SMALL = "(SELECT bigint(region_id) k, region v FROM regions) r"
LARGE = "(SELECT customer_id k, name v FROM customers)"


@pytest.mark.parametrize(("first", "second"), [(SMALL, LARGE), (LARGE, SMALL)], ids=["small first", "large first"])
def test_estimates_reach_the_right_one_of_two_joins_on_one_name(spark, shop, setting, first, second):
    if "connect" in type(spark).__module__:  # then each explain has column ids of its own
        setting("spark.connect.session.planCache.enabled", "false")
    # With the same key, the second join would need the first one's shuffle, and a broadcast would gain nothing.
    orders = "(SELECT order_id k, note FROM orders)"
    joined = f"SELECT /*+ MERGE(r) */ k + 1 k, note || v note FROM {orders} JOIN {first} USING (k)"
    df = spark.sql(f"SELECT /*+ MERGE(r) */ * FROM ({joined}) JOIN {second} USING (k)")
    (finding,) = planlint.check(df, select="missed-broadcast")
    assert "F.broadcast(regions)" in finding.fix and "estimate" in finding.cost


def test_the_query_never_runs(spark, tmp_path):
    failing = spark.range(9).where(F.raise_error("it ran").isNull() | (F.col("id") > F.rand()))
    failing.createOrReplaceTempView("failing")
    df = spark.sql(
        "SELECT /*+ BROADCAST(a) */ id, (SELECT max(id) FROM failing) FROM failing a JOIN range(99) USING (id)"
    )
    planlint.assert_clean(df)
    planlint.assert_plan(df, tmp_path / "a.plan", update=True)
    with pytest.raises(Exception, match="it ran"):
        df.collect()


@pytest.mark.parametrize(
    ("threshold", "shown"), [("3m", "3 MiB"), ("2097152", "2 MiB"), ("-1", "10 MiB"), ("0", "10 MiB")]
)
def test_the_sessions_threshold(shop, setting, threshold, shown):
    setting("spark.sql.autoBroadcastJoinThreshold", threshold)
    assert f"threshold of {shown}" in planlint.check(merged(shop))[0].cost.replace(".0 ", " ")
    assert "threshold of 64 MiB" in planlint.check(merged(shop), broadcast_threshold="64m")[0].cost


def test_threads_get_their_own_plans(spark):
    def repartitioned(count):
        return planlint.check(spark.range(10**6).repartition(count).groupBy(F.col("id") % 9).count())[0].fix

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(repartitioned, range(2, 14))) == [f"remove .repartition({n})" for n in range(2, 14)]


def test_unusual_frames(spark):
    for df in (
        spark.readStream.format("rate").load().groupBy("value").count(),
        spark.sql("SHOW DATABASES"),
        spark.createDataFrame([(1, "é")], "`größe #1` int, s string"),
        spark.range(9).where(F.col("id").cast("string") != "\n== Physical Plan ==\n"),
    ):
        report = planlint.check(df)
        assert report == [] and "in 1 plan" in str(report)


def test_assert_clean(shop):
    with pytest.raises(AssertionError, match=r"(?s)planlint found missed-broadcast\n.*fix:  join with F\.broadcast"):
        planlint.assert_clean(merged(shop))
    planlint.assert_clean(merged(shop), ignore=["missed-broadcast"])
    planlint.assert_clean(merged(shop), fail_on="error")


def test_a_plan_that_spark_cut_off_is_not_clean(shop, setting):
    setting("spark.sql.maxPlanStringLength", "200")
    with pytest.raises(planlint.PlanlintError):
        planlint.assert_clean(shop["orders"].join(shop["customers"], "customer_id"))


QUERIES = {
    "replanned": "SELECT count(note) FROM orders JOIN customers USING (customer_id) WHERE tier = 'gold' AND name > ''",
    "subqueries": """SELECT region FROM regions WHERE region_id < (SELECT avg(region_id) FROM orders)
                     AND region_id IN (SELECT region_id FROM orders WHERE order_id < (SELECT count(*) FROM regions))""",
    "reused": """WITH n AS (SELECT region_id, count(*) n FROM orders GROUP BY 1)
                 SELECT * FROM n a JOIN n b ON a.n = b.n ORDER BY rand()""",
    "cached": "SELECT n, count(*) FROM counts GROUP BY n",
    "no shuffle": "SELECT upper(region) FROM regions",
}


@pytest.mark.parametrize("name", QUERIES)
def test_a_snapshot_is_the_same_before_and_after_a_run(spark, shop, tmp_path, name):
    spark.sql("CREATE OR REPLACE TEMP VIEW counts AS SELECT region_id, count(*) n FROM orders GROUP BY 1")
    if name == "cached":
        spark.sql("CACHE LAZY TABLE counts")
    df, before, after = spark.sql(QUERIES[name]), tmp_path / "before.plan", tmp_path / "after.plan"
    planlint.assert_plan(df, before, update=True)
    df.collect()
    for ran in (df, spark.sql(QUERIES[name])):
        planlint.assert_plan(ran, before)
        planlint.assert_plan(ran, after, update=True)
        assert after.read_text() == before.read_text()
    spark.catalog.clearCache()


def test_a_changed_plan_is_explained(shop, tmp_path):
    planlint.assert_plan(shop["orders"].join(shop["regions"], "region_id"), tmp_path / "a.plan", update=True)
    with pytest.raises(AssertionError, match=r"(?s)broadcast became sort-merge.*PLANLINT_UPDATE=1"):
        planlint.assert_plan(merged(shop), tmp_path / "a.plan")


def test_masks(shop, tmp_path):
    first, second = (shop["orders"].where(f"order_date = DATE '2024-01-0{day}'") for day in (1, 2))
    mask = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
    planlint.assert_plan(first, tmp_path / "a.plan", mask=mask, update=True)
    planlint.assert_plan(second, tmp_path / "a.plan", mask=[mask])
    with pytest.raises(AssertionError):
        planlint.assert_plan(second, tmp_path / "a.plan")
