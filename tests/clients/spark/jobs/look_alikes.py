"""Calls that look alike, in chains, helpers, lambdas, loops and threads. A mark names the findings of its line."""

import functools
import sys
from concurrent.futures import ThreadPoolExecutor

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
spark.conf.set("spark.sql.shuffle.partitions", 2)
spark.conf.set("spark.sql.autoBroadcastJoinThreshold", -1)
lake = sys.argv[1]
columns = ["id", "id % 7 AS device", "id % 3 AS site", "string(id) AS tag", "timestamp_seconds(id * 9999) AS ts"]
for name in "abcdefghijkl":
    spark.range(50).selectExpr(*columns, f"id AS {name}").write.parquet(f"{lake}/{name}")


def table(name):
    return spark.read.parquet(f"{lake}/{name}")


def run(df):
    df.write.format("noop").mode("overwrite").save()


# The same call twice in one chain: the first is waste, and the second shapes the output.
run(
    table("a")
    .repartition(9)  # expect: redundant-exchange
    .groupBy("device")
    .agg(F.sum("id").alias("total"))
    .repartition(9)
)

# Three filters that Spark merges into one, two of them on one column.
run(
    table("b")
    .where(F.col("ts") >= "1970-01-01")
    .where("site > 0")
    .where(F.year("ts") == 1970)  # expect: missing-pushdown
    .select("id")
)

# The same on both sides of a self-join, whose right side gets new ids.
both = table("c")
left = both.where(F.col("site") == 1).select("id", "tag")
right = both.where(F.year("ts") == 1970)  # expect: missing-pushdown
right = right.repartition(5)  # expect: redundant-exchange
run(left.join(right.select("id", "site"), "id"))

# Equal calls on the branches of a union are each their own finding.
first = table("d").where(F.year("ts") == 1970).drop("d")  # expect: missing-pushdown
second = table("e").where(F.col("ts") > "1970-01-02").drop("e")
third = table("f").where(F.year("ts") == 1970).drop("f")  # expect: missing-pushdown
run(functools.reduce(DataFrame.unionByName, [first, second, third]))


def ranked(df):
    df = df.withColumn("in_site", F.rank().over(Window.partitionBy("site").orderBy("ts")))
    return df.withColumn("overall", F.rank().over(Window.orderBy("ts")))  # expect: single-partition


shout = F.udf(lambda text: text.upper())
whisper = F.udf(lambda text: text.lower())
steps = [
    lambda df: df.withColumn("plain", F.upper("tag")),
    lambda df: df.withColumn("loud", shout("tag")),  # expect: python-udf
    lambda df: df.withColumn("quiet", whisper("tag")),  # expect: python-udf
]
run(functools.reduce(DataFrame.transform, steps, table("g")).transform(ranked))

# The filter tests an alias, which Spark replaces by its expression.
years = table("h").withColumn("year", F.year("ts")).withColumnRenamed("site", "place")
years = years.filter("place = 1")
run(years[years.year == 1970].select("id"))  # expect: missing-pushdown


def in_thread(name):
    df = table(name)
    if name == "i":
        df = df.repartition(4)  # expect: redundant-exchange
    if name == "j":
        df = df.repartition(4)  # expect: redundant-exchange
    return df.groupBy("device").count().collect()


with ThreadPoolExecutor(4) as pool:
    list(pool.map(in_thread, "ij"))

# Of two joins, only one has no keys.
sites = table("k").select("site", F.col("k").alias("low"))
limits = table("l").select(F.col("l").alias("high"))
run(
    table("a")
    .join(sites, "site")
    .join(F.broadcast(limits), F.col("low") < F.col("high"))  # expect: nested-loop-join
    .select("id", "high")
)


def spread(df):
    return df.repartition(6)  # needed: redundant-exchange


run(spread(table("b")).groupBy("site").count())
spread(table("c")).write.parquet(f"{lake}/spread")

run(table("d").repartition(3).groupBy("site").count())  # planlint: ignore redundant-exchange
spark.stop()
