"""Prints the plans of pairs of queries whose results differ, and the first of each pair again with other ids.

Usage: python generate.py FOLDER
"""

import contextlib
import io
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

UUID = "4ababb25-4340-4d68-9127-495da7f7ce9"
# Strings that read like something that Spark numbers. Each gets a 1 or a 2 in place of its braces.
LOOKALIKES = [
    "?plan_id={}",
    "x, [plan_id={}]",
    "[id=#{}]",
    "#00000{}",
    "Apt #{}L",
    "&#3{};",
    "f(x)#{}",
    "subquery#{}",
    "lambda x_{}",
    "_common_expr_{}",
    "CTERelationRef {}",
    "rand({})",
    "com.acme.Job@1a2b3c4{}",
    "MapPartitionsRDD[{}]",
    "Created Time: {}",
    "runId = " + UUID + "{}",
]
WIDE = ", ".join(f"a + {n} c{n}" for n in range(30))
TOTALS = "(select s, sum(a) total, max(r) top from t group by s)"
# A query, and the two texts that take the place of its braces.
SQL = {
    "blank-in-list": ("select a from t where upper(s) in ('{}', 'B')", "A", "A "),
    "blank-first": ("select a, '{}' x from t", "A", " A"),
    "blank-alone": ("select concat(s, '{}') x from t", "", " "),
    "blank-in-case": ("select case when a > 1 then '{}' else s end x from t", "A", "A "),
    "blank-at-line-end": ("select id from range(9) where cast(id as string) like '{}'", "_1_", "_1_ "),
    "blank-before-line-break": ("select a from t where upper(s) = '{}'", "A\\nB", "A \\nB"),
    "blank-after-column": ("select a from t where upper(s) = '{}'", "x#1,y", "x#1, y"),
    "literal-type": ("select {} x from t", "1", "1L"),
    "hash-above-aggregate": (f"select * from {TOTALS} where s = 'Brand#{{}}' or total > 5", "23", "24"),
    "hash-in-result": ("select concat(s, 'x#{}') x, sum(a) y from t group by s", "1", "2"),
    "hash-in-function": ("select sum(case when s = 'Brand#{}' then a end) from t", "23", "24"),
    "hash-on-range": ("select concat(id, 'x#{}') x from range(9)", "1", "2"),
    "hash-in-generator": ("select explode(array(s, 'x#{}')) from t", "1", "2"),
    "hash-in-sort": ("select a from t order by concat(s, '#{}')", "1", "2"),
    "hash-in-join-key": ("select t.a from t join u on concat(t.s, '#{}') = u.s", "1", "2"),
    "seed": ("select rand({}) x from t", "1", "2"),
    "seed-of-sample": ("select a from t tablesample (50 percent) repeatable ({})", "20240101", "20240102"),
    "union-swapped": ("select a, b from t union all select {} from u", "a, b", "b, a"),
    "union-swapped-first": ("select sum(a) from (select {} from t union all select a, b from u)", "a, b", "b, a"),
    "union-swapped-under-limit": ("select a, b from t union all (select {} from u limit 5)", "a, b", "b, a"),
    "union-swapped-groups": ("select a, b from t union all select distinct {} from u", "a, b", "b, a"),
    "union-names": (
        "{}",
        "select a, b from t union all select b, a from u",
        "select b, a from u union all select a, b from t",
    ),
    "except-swapped": ("select a, b from t except all select {} from u", "a, b", "b, a"),
    "intersect-swapped": ("select a, b from t intersect select {} from u", "a, b", "b, a"),
    "grouping-sets": ("select a, b, count(*) from t group by rollup({})", "a, b", "b, a"),
    "unpivot": ("select * from (select a, b from t) unpivot (v for k in ({}))", "a x, b y", "b x, a y"),
    "generator-names": ("select v from t lateral view posexplode(array(a, b)) x as {}", "v, w", "w, v"),
    "exists-swapped": (
        "select a from t where {0} a in (select a from u) or not {0} b in (select b from u)".replace("{0}", "{}"),
        "",
        "not",
    ),
    "subqueries-swapped": (
        "select {} from t",
        "(select max(a) from u) x, (select min(a) from t) y",
        "(select max(a) from u) y, (select min(a) from t) x",
    ),
    "self-join-side": ("select {}.b from t x join t y on x.a = y.id where x.b > y.b", "x", "y"),
    "self-join-terms": (
        "select x.id from t x join t y on x.a = y.id and ({})",
        "x.b > 1 or y.b < 5",
        "x.b < 5 or y.b > 1",
    ),
    "ignore-nulls": ("select lag(a) {} over (order by id) x from t", "", "ignore nulls"),
    "first-ignore-nulls": ("select first(a) {} from t", "", "ignore nulls"),
    "try-cast": ("select {}(s as int) x from t", "cast", "try_cast"),
    "offset": ("select a from t order by a limit 3 offset {}", "1", "2"),
    "partition": ("select a from t where p = {}", "0", "1"),
    "aggregate-result": ("select s, sum(a) + {} x from t group by s", "1", "2"),
    "aggregate-aliases": (
        "select * from (select {} from t group by s) where x > y",
        "max(a) x, min(a) y",
        "min(a) x, max(a) y",
    ),
    "top-n-result": ("select * from (select a + {} x from t order by b limit 3) where x > 2", "1", "2"),
    "values": ("select * from values ({}), (7) v(a)", "1", "2"),
    "thirty-columns": (f"select {WIDE}, a + {{}} z from t", "1", "2"),
    "thirty-values": ("select a from t where a % 99 in ({}, " + ", ".join(map(str, range(30))) + ")", "77", "78"),
    "thirty-arguments": ("select concat(" + "s, r, " * 15 + "'{}') x from t", "a", "b"),
}
for number, lookalike in enumerate(LOOKALIKES):
    strings = lookalike.format(1), lookalike.format(2)
    SQL[f"compared-{number}"] = ("select a from t where s = '{}'", *strings)
    SQL[f"selected-{number}"] = ("select '{0}' x, concat(s, '{0}', r) y from t", *strings)


def pairs(spark: SparkSession, folder: str) -> dict[str, Callable[[int], DataFrame]]:
    def udfs(side: int) -> DataFrame:
        def double(x: int) -> int:
            return 2 * x

        def square(x: int) -> int:
            return x * x

        first, second = (F.udf(function, "long") for function in ((double, square), (square, double))[side])
        return spark.table("t").select(first("a").alias("x"), second("a").alias("y"))

    def lambdas(side: int) -> DataFrame:
        both = F.array("a", "b")
        nested = F.transform(both, lambda x: F.transform(both, lambda y: (x - y, y - x)[side]))
        return spark.table("t").select(nested.alias("x"))

    def sql(text: str, *fillings: str) -> Callable[[int], DataFrame]:
        return lambda side: spark.sql(text.replace("{0}", "{}").replace("{}", fillings[side]))

    parts = [f"{folder}/t/p={p}" for p in range(3)]
    built: dict[str, Callable[[int], DataFrame]] = {
        "udfs-swapped": udfs,
        "lambdas-swapped": lambdas,
        "udf-body": lambda side: spark.table("t").select(F.udf(lambda x: x + side, "long")("a").alias("x")),
        "small-seed-of-sample": lambda side: spark.table("t").select("a").sample(0.5, side),
        "rdd": lambda side: spark.createDataFrame([(side,)], "a long"),
        "csv-option": lambda side: spark.read.csv(f"{folder}/c", schema="a string", header=bool(side)),
        "second-path": lambda side: spark.read.parquet(parts[0], parts[1 + side]).select("a"),
    }
    return {name: sql(*query) for name, query in SQL.items()} | built


def main() -> None:
    with tempfile.TemporaryDirectory() as warehouse:
        builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
        spark = builder.config("spark.sql.warehouse.dir", warehouse).getOrCreate()
        rows = "select id, id % 7 a, id * 3 b, concat('s', id % 4) s, concat('r', id) r, int(id % 3) p from range(30)"
        spark.sql(f"create table t using parquet partitioned by (p) as {rows}")
        spark.sql(f"create table u using parquet as {rows}")
        spark.range(3).write.csv(f"{warehouse}/c")
        texts = {"simple": "", "formatted": ""}
        for role, side in (("first", 0), ("second", 1), ("again", 0)):
            spark.catalog.refreshTable("t")
            spark.catalog.refreshTable("u")
            for name, build in pairs(spark, warehouse).items():
                frame = build(side)
                for mode in texts:
                    with contextlib.redirect_stdout(io.StringIO()) as printed:
                        frame.explain(mode=mode)
                    texts[mode] += f"# {name} {role}\n" + printed.getvalue().replace(warehouse, "/warehouse")
        version = spark.version[:3]
        spark.stop()
    for mode, text in texts.items():
        Path(sys.argv[1], f"{version}.{mode}.txt").write_text(text)


if __name__ == "__main__":
    main()
