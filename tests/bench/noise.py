"""Runs one job many times, and prints how far its runs differ: noise.py PLANLINT [RUNS]. It needs PySpark."""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

JOB = """
import sys
from pyspark.sql import SparkSession, Window, functions as F
folder = sys.argv[1]
spark = (SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
         .config("spark.eventLog.enabled", "true").config("spark.eventLog.dir", folder + "/logs").getOrCreate())
made = spark.range(1_500_000).selectExpr("id", "id % 50000 AS user", "md5(string(id)) AS page")
made.write.parquet(folder + "/visits")
visits = spark.read.parquet(folder + "/visits")
steps = visits.withColumn("step", F.row_number().over(Window.partitionBy("user").orderBy("id")))
steps.write.parquet(folder + "/steps")
visits.groupBy(F.substring("page", 1, 2)).count().collect()
spark.stop()
"""


def record(folder):
    (folder / "logs").mkdir(parents=True)
    subprocess.run([sys.executable, "-c", JOB, folder], check=True, capture_output=True)
    return next((folder / "logs").iterdir())


def print_spread(name, totals):
    for key in "elapsed_ms", "task_ms", "cpu_ms":
        gaps = sorted(max(old[key], new[key]) / min(old[key], new[key]) - 1 for old, new in totals)
        least = min(side[key] for pair in totals for side in pair)
        print(
            f"{name:12} {key:10} from {least:6} ms; pairs differ by {gaps[len(gaps) // 2]:.0%}, at most {gaps[-1]:.0%}"
        )


def main(planlint, runs=10):
    with tempfile.TemporaryDirectory() as scratch:
        logs = [record(Path(scratch, str(number))) for number in range(int(runs))]
        results = [
            json.loads(subprocess.run([planlint, "compare", "--format", "json", *pair], capture_output=True).stdout)
            for pair in itertools.combinations(logs, 2)
        ]
    queries = [query for result in results for query in result["queries"]]
    print_spread("application", [(result["totals"]["old"], result["totals"]["new"]) for result in results])
    for number in sorted({query["new"][0] for query in queries}):
        its = [query["totals"] for query in queries if query["new"][0] == number]
        print_spread(f"query {number}", [(totals["old"], totals["new"]) for totals in its])
    for name, judged in ("applications", results), ("queries", queries):
        print(f"{sum(each['verdict'] == 'same' for each in judged)} of {len(judged)} pairs of {name} are the same")


if __name__ == "__main__":
    main(*sys.argv[1:])
