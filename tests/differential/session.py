"""One Spark session, which plans and runs queries as cheaply as it can."""

import logging
from functools import cached_property
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

from . import tables
from .query import as_python

# The plans are those of any session. Only how they run differs.
FAST = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.ui.retainedJobs": "20",
    "spark.ui.retainedStages": "20",
    "spark.sql.ui.retainedExecutions": "5",
    "spark.sql.ui.explainMode": "simple",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.artifact.isolation.enabled": "false",
    "spark.broadcast.compress": "false",
    "spark.broadcast.checksum": "false",
    "spark.broadcast.blockSize": "64k",
    "spark.shuffle.compress": "false",
    "spark.shuffle.checksum.enabled": "false",
    "spark.shuffle.sort.bypassMergeThreshold": "0",
    "spark.buffer.pageSize": "64k",
    "spark.locality.wait": "0",
    "spark.sql.parquet.compression.codec": "none",
    "spark.hadoop.fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
}
# The second compiler costs more than it saves in a run of minutes.
FAST_JVM = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=200m -Xmn400m"
SETTINGS = {
    "spark.sql.shuffle.partitions": "2",
    "spark.default.parallelism": "2",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    # Parquet then skips single rows by the filters with which it would skip the row groups of a large file.
    "spark.sql.parquet.enableVectorizedReader": "false",
    "spark.sql.parquet.recordLevelFilter.enabled": "true",
}


class Refused(Exception):
    """Spark could not plan or run the query."""


def _refusing(function):
    def call(*arguments):
        try:
            return function(*arguments)
        except (PySparkException, Py4JJavaError, SyntaxError, NameError, AttributeError, TypeError) as error:
            raise Refused(str(error).strip().split("\n")[0][:300]) from error

    return call


class Session:
    def __init__(self, folder):
        self.warehouse = Path(folder) / "db"
        local = {
            "spark.sql.warehouse.dir": str(self.warehouse),
            "spark.driver.extraJavaOptions": f"{FAST_JVM} -Dderby.system.home={folder}",
        }
        self.spark = SparkSession.builder.master("local[1]").config(map={**FAST, **SETTINGS, **local}).getOrCreate()
        self.spark.sparkContext.setLogLevel("OFF")
        logging.disable()  # PySpark 4 logs each error that it raises
        self.major = int(self.spark.version.split(".")[0])
        self.spark.udf.register("score", lambda number: None if number is None else number * 2, "bigint")
        tables.create(self.spark, tables.available(self.major))
        tables.create_sinks(self.spark)
        self._in_force = {}

    def use(self, settings):
        settings = dict(settings)
        for name in self._in_force.keys() - settings.keys():
            usual = {**FAST, **SETTINGS}.get(name)
            self.spark.conf.set(name, usual) if usual else self.spark.conf.unset(name)
        for name, value in settings.items() - self._in_force.items():
            self.spark.conf.set(name, value)
        self._in_force = settings


class Execution:
    """A query in a session. It is planned and run at most once."""

    @_refusing
    def __init__(self, session, query):
        self.session, self.query = session, query
        session.use(query.settings)
        scope = {"spark": session.spark, "F": F, "Window": Window, "url": tables.DATABASE}
        self._frame = eval(as_python(query.last), scope)
        self._insert = f"INSERT OVERWRITE TABLE {query.sink} SELECT * FROM {{rows}}"
        # A run changes what Spark prints, so these are kept.
        self._plans = {mode: self._explain(mode) for mode in {"simple", "formatted", *query.modes}}
        if query.sink and "WriteFiles" not in self._plans["simple"]:  # EXPLAIN prints its error
            raise Refused(self._plans["simple"][:300])

    def _explain(self, mode, has_run=False):
        if mode == "estimates":  # as the Python module joins them
            logical = self._explain("cost", has_run).partition("\n== Physical Plan ==\n")[0]
            return f"{logical}\n{self._explain('formatted', has_run)}"
        if self.query.sink and not has_run:
            statement = f"EXPLAIN {mode.replace('simple', '')} {self._insert}"
            return self.session.spark.sql(statement, rows=self._frame).first()[0]
        return self.session.spark._jvm.PythonSQLUtils.explainString(self._frame._jdf.queryExecution(), mode)

    def plan(self, mode):
        """As printed before the run."""
        return self._plans[mode]

    def final_plan(self, mode):
        self.run()
        return self._explain(mode, has_run=True)

    def run(self):
        """Its rows as text, sorted unless their order is part of the result."""
        return self._rows

    @cached_property
    @_refusing
    def _rows(self):
        self.session.use(self.query.settings)
        spark = self.session.spark
        if self.query.sink:
            self._frame = spark.sql(self._insert, rows=self._frame)
            self.files = sorted((self.session.warehouse / self.query.sink).rglob("part-*"))
            parts = [spark.read.parquet(str(file)) for file in self.files] if self.query.is_ordered else []
            rows = [row for part in parts or [spark.table(self.query.sink)] for row in part.collect()]
        else:
            rows = self._frame.collect()
        # Zero equals its negative, so a group or a sort may show either.
        texts = [repr(tuple(row)).replace("-0.0", "0.0") for row in rows]
        return texts if self.query.is_ordered else sorted(texts)

    @property
    def schema(self):
        return self._frame.dtypes

    @cached_property
    def rows_read(self):
        """By all its scans, as Spark measured them."""
        self.run()
        total, pending = 0, [self._frame._jdf.queryExecution().executedPlan()]
        while pending:
            operator = pending.pop()
            name = operator.nodeName()
            if name.startswith("Scan"):
                total += operator.metrics().apply("numOutputRows").value()
            elif name.endswith("QueryStage"):
                pending.append(operator.plan())
            elif name == "AdaptiveSparkPlan":
                pending.append(operator.executedPlan())
            elif name == "CommandResult":
                pending.append(operator.commandPhysicalPlan())
            else:
                children = operator.children()
                pending += [children.apply(index) for index in range(children.size())]
        return total
