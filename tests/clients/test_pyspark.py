"""Runs the tests in spark/ on real PySpark, with planlint installed from the wheel.

PLANLINT_SPARK names the environments, as PATH does folders. Each has pyspark, pyarrow, pytest and Java, and the
last PySpark 4 also has what Spark Connect needs: grpcio, grpcio-status, googleapis-common-protos and zstandard.
"""

import os
import re
import sys
from functools import cached_property
from pathlib import Path

import pytest
from commands import call, documented, pip
from support import BINARY, ROOT

HERE = Path(__file__).resolve().parent
ENVIRONMENTS = [Path(name) for name in os.environ.get("PLANLINT_SPARK", "").split(os.pathsep) if name]


class Spark:
    def __init__(self, root, site, new_folder):
        self.python, self.new_folder = root / "bin" / "python", new_folder
        self.home = Path(call(self.python, root / "bin" / "find_spark_home.py").stdout.strip())
        (scala,) = self.home.glob("jars/scala-library-*.jar")
        self.env = {
            "PYTHONPATH": os.pathsep.join(map(str, [site, HERE, HERE.parent / "e2e", ROOT])),
            "PYTHONDONTWRITEBYTECODE": 1,
            "PYSPARK_PYTHON": self.python,
            "SPARK_HOME": self.home,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_SCALA_VERSION": re.search(r"\d+\.\d+", scala.name)[0],  # local-cluster's workers need it
        }
        if (root / "lib" / "jvm").is_dir():  # conda's own Java
            self.env["JAVA_HOME"] = root / "lib" / "jvm"

    def pytest(self, names, master, **env):
        """Runs test files in one Spark session, and gives the plans that they saved."""
        options = ["-q", "--tb=short", "-p", "no:cacheprovider", f"--confcutdir={HERE / 'spark'}", f"--master={master}"]
        files, folder = [HERE / "spark" / f"test_{name}.py" for name in names], self.new_folder("spark")
        call(self.python, "-m", "pytest", *options, *files, cwd=folder, env=self.env | env)
        return {path.name: path.read_text() for path in folder.glob("plans/*")}

    @cached_property
    def classic(self):
        return self.pytest(
            ["module", "four_faults", "rewrites", "saving", "rule_pages", "streams"], "local[2]", PLANLINT=BINARY
        )

    @cached_property
    def cluster(self):
        return self.pytest(["fleet", "saving"], "local-cluster[2,1,1024]")


@pytest.fixture(scope="module")
def sparks(wheel, tmp_path_factory):
    assert ENVIRONMENTS, __doc__
    site = tmp_path_factory.mktemp("site")
    pip(sys.executable, "install", "--target", site, wheel)
    return {root: Spark(root.resolve(), site, tmp_path_factory.mktemp) for root in ENVIRONMENTS}


@pytest.fixture(params=ENVIRONMENTS or [None], ids=lambda root: root and root.name)
def spark(request, sparks):
    return sparks[request.param]


def test_classic_session(spark):
    assert spark.classic


def test_fixes_hold_on_composed_queries(spark, tmp_path):
    command = [spark.python, "-m", "tests.differential", "--seed=ci", "--fixes=100", "--seconds=600"]
    shown = call(*command, cwd=tmp_path, env=spark.env | {"PLANLINT": BINARY}).stdout
    assert int(re.search(r"^all +(\d+)", shown, re.M)[1]) >= 100, shown


def test_fleet_job_on_a_cluster(spark):
    assert spark.cluster


def test_two_processes_save_the_same_bytes(spark):
    assert spark.classic == spark.cluster


def test_spark_connect(sparks):
    with_server = [spark for spark in sparks.values() if any(spark.home.glob("jars/spark-connect_*.jar"))]
    assert with_server, "PLANLINT_SPARK names no PySpark 4, which has the Spark Connect server"
    with_server[-1].pytest(["module"], "connect", PLANLINT=BINARY)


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
