"""Where what a conditional fix assumes is true, it keeps the rows. The differential tester cannot know when that is."""

import pytest
from planlint._explain import explain
from pyspark.sql import functions as F
from support import findings

COLUMNS = (
    "id",
    "nullif(id % 7, 3) AS k",
    "nullif(int(id % 5), 2) AS n",
    "CAST(id / 4 AS DECIMAL(9, 2)) AS price",
    "CASE id % 6 WHEN 0 THEN NULL WHEN 1 THEN array() WHEN 2 THEN array(int(NULL)) "
    "ELSE array(int(id % 5), 2147483647, NULL, int(id % 5), -1) END AS numbers",
    "array(named_struct('sku', 'a' || id % 3, 'qty', nullif(id % 4, 1)), NULL, "
    "named_struct('sku', 'z', 'qty', 2L)) AS items",
)


@pytest.fixture(scope="module")
def rows(spark):
    spark.range(30, numPartitions=2).selectExpr(*COLUMNS).write.saveAsTable("rows_with_arrays")
    return spark.table("rows_with_arrays")


def contents(df):
    """Without the order of the columns, or of an array's elements."""
    df = df.select(*(F.sort_array(name) if kind.startswith("array") else name for name, kind in sorted(df.dtypes)))
    return df.dtypes, sorted(map(repr, df.collect()))


def check(rule, query, start):
    (finding,) = findings(explain(query, "formatted"), f"--select={rule}")
    assert finding["applicability"] == "conditional"
    fixed = eval("start" + "".join(edit["code"] or "" for edit in finding["edits"]), {"start": start, "F": F})
    assert query.count() and contents(fixed) == contents(query)
    assert findings(explain(fixed, "formatted"), f"--select={rule}") == []


@pytest.mark.parametrize(
    ("array", "condition", "functions"),
    [
        ("numbers", "true", ["sum(e)", "avg(e)", "min(e)", "max(e)", "count(e)", "count(*)"]),
        ("numbers", "true", ["collect_list(e)", "collect_set(e % 2)", "sum(n)", "max(n)", "first(k)", "sum(price)"]),
        ("numbers", "true", ["sum(e / 2)", "count(e) FILTER (WHERE e > n)", "max(n) FILTER (WHERE e = 4)"]),
        ("numbers", "true", ["count(DISTINCT e)"]),
        ("numbers", "true", ["sum(DISTINCT e % 3)"]),
        ("numbers", "e > 2 AND e != 2147483647", ["sum(e)", "count(*)"]),
        ("numbers", "e IS NULL OR e < 0", ["avg(e)", "count(*)"]),
        ("items", "true", ["sum(e.qty)", "count(*)"]),
        ("items", "e.sku != 'z'", ["sum(e.qty * id)", "collect_list(e.sku)"]),
    ],
)
def test_functions_of_arrays_replace_an_explode(rows, array, condition, functions):
    results = [F.expr(f"{function} AS r{number}") for number, function in enumerate(functions)]
    check("explode-regroup", rows.withColumn("e", F.explode(array)).where(condition).groupBy("id").agg(*results), rows)


@pytest.mark.parametrize(("keys", "how"), [(["k"], "inner"), (["k", "n"], "inner"), (["id"], "left")])
def test_a_window_replaces_a_join(rows, setting, keys, how):
    setting("spark.sql.autoBroadcastJoinThreshold", "-1")
    totals = rows.groupBy(keys).agg(F.sum("price").alias("total"), F.count("*").alias("size"), F.avg("n").alias("mean"))
    check("repeated-scan", rows.join(totals, keys, how), rows)
