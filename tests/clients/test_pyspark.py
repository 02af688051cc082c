"""Runs the tests in spark/ on real PySpark."""

import os
import re

from commands import call, documented
from support import BINARY


def test_classic_session(spark):
    assert spark.classic


def test_fixes_hold_on_composed_queries(spark, tmp_path):
    command = [spark.python, "-m", "tests.differential", "--seed=ci", "--fixes=100", "--seconds=600"]
    shown = call(*command, cwd=tmp_path, env=spark.env | {"PLANLINT": BINARY}).stdout
    assert int(re.search(r"^all +(\d+)", shown, re.M)[1]) >= 100, shown


def test_conditional_fixes_hold_where_their_assumptions_do(spark):
    spark.pytest(["conditional_fixes"], "local[2]", PLANLINT=BINARY)


def test_fleet_job_on_a_cluster(spark):
    assert spark.cluster


def test_two_processes_save_the_same_bytes(spark):
    assert spark.classic == spark.cluster


def test_spark_connect(newest_spark):
    newest_spark.pytest(["module", "tracing"], "connect", PLANLINT=BINARY)


def test_the_scala_lines(spark, tmp_path):
    script = tmp_path / "lint.scala"
    script.write_text(
        documented("python.md", "scala")
        + """
        spark.range(10).selectExpr("id % 3 AS k").write.parquet("small")
        val big = spark.range(100000000).selectExpr("id AS k")
        println("status " + planlint(big.join(spark.read.parquet("small").hint("merge"), "k")))
        println("status " + planlint(big))
        """
    )
    env = spark.env | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
    shell = spark.home / "bin" / "spark-shell"
    shown = call(shell, "--master=local[1]", "-c", "spark.ui.enabled=false", "-I", script, cwd=tmp_path, env=env)
    assert re.search(r"\[missed-broadcast\].*estimate.*status 1.*No findings.*status 0", shown.stdout, re.S), (
        shown.stdout
    )
