"""The code on each rule's page runs. Its "before" draws the finding, and its "after" gives the same rows without it."""

import ast
import os
import re
import shlex
from pathlib import Path

import page_tables
import pandas as pd
import pytest
import snippets
from commands import call
from planlint._explain import explain
from pyspark import StorageLevel
from pyspark.sql import Observation, Window
from pyspark.sql import functions as F
from support import ROOT, findings

# Their code needs a connector or a table format.
CANNOT_RUN = {"full-remote-scan", "unpruned-merge"}
PAIRS = [
    pytest.param(page.stem, pair, id=f"{page.stem}-{number}")
    for page in sorted((ROOT / "docs" / "rules").glob("*.md"))
    if page.stem not in CANNOT_RUN
    for number, pair in enumerate(snippets.pairs(page.read_text()), 1)
]
# These need an engine, or more data than a test can have.
OUT_OF_REACH = {"engine-fallback", "partition-size"}
NO_BROADCASTS = {"spark.sql.autoBroadcastJoinThreshold": "-1"}
# What makes the tiny tables behave as large ones.
SETTINGS = {
    "nested-loop-join": {},
    "aqe-join-change": {**NO_BROADCASTS, "spark.sql.adaptive.autoBroadcastJoinThreshold": "10m"},
    "aqe-skew-split": {
        **NO_BROADCASTS,
        "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": "1k",
        "spark.sql.adaptive.skewJoin.skewedPartitionFactor": "2",
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": "1k",
    },
}
SIZES = {
    "missed-broadcast": ["--table-size=clicks=10GiB", "--table-size=customers=1MiB"],
    "large-broadcast": ["--table-size=clicks=1GiB"],
}
# For code that only changes a setting.
WITHOUT_A_QUERY = "SELECT status, sum(amount) FROM orders JOIN customers USING (customer_id) GROUP BY status"


@pytest.fixture(scope="module")
def names(spark):
    spark.sql("CREATE DATABASE pages")
    spark.catalog.setCurrentDatabase("pages")
    imported = {"F": F, "Window": Window, "Observation": Observation, "StorageLevel": StorageLevel, "pd": pd}
    yield {**imported, **page_tables.create(spark)}
    spark.catalog.setCurrentDatabase("default")


def run_python(spark, code, names):
    *statements, last = ast.parse(code).body
    scope = {**names, "spark": spark}
    exec(compile(ast.Module(statements, []), "page", "exec"), scope)
    result = eval(compile(ast.Expression(last.value), "page", "eval"), scope)
    if isinstance(result, dict):
        return spark.createDataFrame(list(result.items()))
    return spark.read.parquet(names["path"]) if ".write" in ast.unparse(last) else result


def run_sql(spark, code, names):
    code = re.sub(r"-- .*", "", code).replace("url '...'", f"url '{names['url']}'")
    for statement in filter(None, map(str.strip, code.split(";"))):
        result = spark.sql(statement)
    created = re.match(r"CREATE TEMPORARY VIEW (\w+)", statement)
    return spark.table(created[1]) if created else None if statement.startswith("SET") else result


def last_executed_plan(spark):
    spark.sparkContext._jsc.sc().listenerBus().waitUntilEmpty()
    return spark._jsparkSession.sharedState().statusStore().executionsList().last().physicalPlanDescription()


def outcome(spark, rule, language, code, names, path):
    """The rows, and whether the rule finds something in the plan before or after the run."""
    if ".write" not in code:
        spark.range(3).write.parquet(str(path))
    settings = dict(spark.sql("SET").collect())
    try:
        for name, value in SETTINGS.get(rule, NO_BROADCASTS).items():
            spark.conf.set(name, value)
        result = {"python": run_python, "sql": run_sql}[language](spark, code, {**names, "path": str(path)})
        df = spark.sql(WITHOUT_A_QUERY) if result is None else result
        plans = last_executed_plan(spark) if rule == "small-output-files" else explain(df, "formatted")
        rows = [] if df.isStreaming else sorted(repr(sorted(map(repr, row))) for row in df.collect())
        plans += explain(df, "formatted") if rule.startswith("aqe-") else ""
        return rows, findings(plans, f"--select={rule}", *SIZES.get(rule, []))
    finally:
        for name, _ in set(map(tuple, spark.sql("SET").collect())) ^ settings.items():
            spark.conf.set(name, settings[name]) if name in settings else spark.conf.unset(name)
        spark.catalog.clearCache()
        for view in spark.sql("SHOW VIEWS").collect():
            spark.catalog.dropTempView(view.viewName)


@pytest.mark.parametrize(("rule", "pair"), [each for each in PAIRS if each.values[1].language != "sh"])
def test_before_and_after(spark, names, tmp_path, rule, pair):
    rows, found = outcome(spark, rule, pair.language, pair.before, names, tmp_path / "before")
    rows_after, found_after = outcome(spark, rule, pair.language, pair.after, names, tmp_path / "after")
    if pair.is_exact:
        assert rows and rows_after == rows
    if (ROOT / "rules" / "plan" / f"{rule.replace('-', '_')}.c").exists() and rule not in OUT_OF_REACH:
        assert found and [finding for finding in found_after if finding["severity"] != "info" or pair.is_exact] == []


def test_spark_submit_knows_the_options_and_settings(spark):
    usage = call(Path(os.environ["SPARK_HOME"]) / "bin" / "spark-submit", "--help").stdout
    commands = [each.values[1] for each in PAIRS if each.values[1].language == "sh"]
    words = {word for pair in commands for word in shlex.split(f"{pair.before}\n{pair.after}", comments=True)}
    options, settings = ({word.split("=")[0] for word in words if word.startswith(start)} for start in ("--", "spark."))
    assert options and [option for option in options if not re.search(rf"{option}\b", usage)] == []
    known = spark._jvm.org.apache.spark.internal.config.ConfigEntry
    assert settings and [name for name in settings if known.findEntry(name) is None] == []
