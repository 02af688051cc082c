"""Tests against real clients. A client that is missing fails its tests."""

import shutil
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from commands import QUICK_BUILD, call, git, pip
from pysparks import ENVIRONMENTS, Spark
from support import ROOT

collect_ignore = ["spark"]  # test_pyspark.py runs these, with each PySpark's own Python


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository that holds the working tree as it is now."""
    folder = tmp_path_factory.mktemp("repository")
    for name in git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git(folder, "init")
    git(folder, "add", "--force", ".")
    git(folder, "commit", "-m", "Everything")
    return folder


@pytest.fixture(scope="session")
def prefix(repository, tmp_path_factory):
    """Where `meson install` put what it built from a `meson dist` tarball."""
    folder = tmp_path_factory.mktemp("dist")
    call("meson", "setup", folder / "build", repository)
    call("meson", "dist", "-C", folder / "build", "--no-tests", "--formats", "gztar")
    (tarball,) = (folder / "build" / "meson-dist").glob("*.tar.gz")
    call("tar", "xf", tarball, cwd=folder)
    (source,) = folder.glob("planlint-*")
    call("meson", "setup", "build", "-Dtests=disabled", f"--prefix={folder / 'usr'}", cwd=source, env=QUICK_BUILD)
    call("meson", "install", "-C", "build", cwd=source)
    shutil.rmtree(source)
    return folder / "usr"


@pytest.fixture(scope="session")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip(sys.executable, "wheel", "--no-build-isolation", "--wheel-dir", folder, repository)
    (path,) = folder.glob("*.whl")
    return path


@pytest.fixture(scope="session")
def sparks(wheel, tmp_path_factory):
    assert ENVIRONMENTS, "set PLANLINT_SPARK; see pysparks.py"
    site = tmp_path_factory.mktemp("site")
    pip(sys.executable, "install", "--target", site, wheel)
    return {root: Spark(root.resolve(), site, tmp_path_factory.mktemp) for root in ENVIRONMENTS}


@pytest.fixture(params=ENVIRONMENTS or [None], ids=lambda root: root and root.name)
def spark(request, sparks):
    return sparks[request.param]


@pytest.fixture
def newest_spark(sparks):
    with_server = [spark for spark in sparks.values() if any(spark.home.glob("jars/spark-connect_*.jar"))]
    assert with_server, "PLANLINT_SPARK names no PySpark 4, which has the Spark Connect server"
    return with_server[-1]


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def running_browser(request):
    from browser import started  # here, so that only the tests of pages need Selenium

    with started(request.param) as running:
        yield running


@pytest.fixture
def browser(running_browser):
    """No page may raise an error or request anything."""
    running_browser.complaints()
    yield running_browser
    assert running_browser.complaints() == []
