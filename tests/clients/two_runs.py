"""Runs a job twice, the second time with a slow Python UDF and a rolled log. Arguments: a folder, and planlint."""

import subprocess
import sys
import time

import planlint
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

folder, binary = sys.argv[1:]


def run_job(name, key, settings):
    builder = SparkSession.builder.master("local[1]").appName(name).config("spark.sql.shuffle.partitions", 2)
    spark = builder.config(map={f"spark.{setting}": value for setting, value in settings.items()}).getOrCreate()
    planlint.trace()
    spark.range(20_000).select(key().alias("key")).groupBy("key").count().write.format("noop").mode("append").save()
    return spark


# This run also warms the JVM up, which would otherwise make the quick run slow.
with run_job("live", lambda: F.col("id"), {"ui.port": 0}) as live:
    for page in ("", "/jobs/"):
        done = subprocess.run([binary, "summary", live.sparkContext.uiWebUrl + page], capture_output=True, text=True)
        assert done.returncode == 2 and "live UI" in done.stderr, done

for name, key in [
    ("quick", lambda: F.col("id")),
    ("slow", lambda: F.udf(lambda number: time.sleep(0.001) or number, "long")("id")),
]:
    rolled = {"eventLog.rolling.enabled": name == "slow", "eventLog.compress": name == "slow"}
    run_job(name, key, {"ui.enabled": False, "eventLog.enabled": True, "eventLog.dir": folder, **rolled}).stop()
