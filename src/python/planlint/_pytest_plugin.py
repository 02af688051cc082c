"""`pytest --planlint`: records every query that the tests run, as `planlint run` would, and lints them at the end.

pytest imports this whenever the wheel is installed, so without the option it must do nothing, in any version.
"""

from __future__ import annotations

import os
import shlex
import shutil
import tempfile
from pathlib import Path

import pytest

from ._binary import PlanlintError, find_binary, repeated, run
from ._trace import recorder


class Recording:
    """Only in the process that the user started. Those of xdist inherit its environment."""

    def __init__(self) -> None:
        self.report = ""
        self.folder = Path(tempfile.mkdtemp(prefix="planlint-"))
        self.root = os.getcwd()
        logging = f"-Dspark.eventLog.enabled=true -Dspark.eventLog.dir={self.folder.as_uri()}"
        self.environment = pytest.MonkeyPatch()
        self.environment.setenv("SPARK_SUBMIT_OPTS", logging, prepend=" ")
        self.environment.setenv("PLANLINT_RUN_FOLDER", str(self.folder))
        self.environment.setenv("PLANLINT_RUN_ROOT", self.root)

    def close(self) -> None:
        self.environment.undo()
        shutil.rmtree(self.folder, ignore_errors=True)

    def lint(self, config: pytest.Config) -> int:
        if not any(self.folder.iterdir()):
            self.report = "No test ran a Spark query."
            return 0
        options = [
            "--test-data",
            f"--recorded={self.folder}",
            *repeated("fail-on", config.getoption("planlint_fail_on", None) or ()),
            *shlex.split(config.getoption("planlint_args")),
        ]
        output = run("run", *options, "--", "pytest", folder=self.root)
        verdict = ("", "\nThese findings fail the session.", "\nplanlint could not check the queries.")[output.status]
        self.report = f"{output.text}{output.complaints}".rstrip() + verdict
        return output.status

    @pytest.hookimpl(trylast=True)  # type: ignore[untyped-decorator, unused-ignore]
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        recorder.finish_log()
        status = self.lint(session.config)
        if status and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = status

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.write_sep("=", "planlint")
        terminalreporter.write_line(self.report.strip())


class Worker:
    @pytest.hookimpl(trylast=True)  # type: ignore[untyped-decorator, unused-ignore]
    def pytest_sessionfinish(self) -> None:
        recorder.finish_log()


def _start(config: pytest.Config) -> None:
    if config.pluginmanager.has_plugin("planlint-recording"):
        return
    try:
        find_binary()
    except PlanlintError as error:
        raise pytest.UsageError(str(error)) from error
    plugin = Worker() if "PYTEST_XDIST_WORKER" in os.environ else Recording()
    config.pluginmanager.register(plugin, "planlint-recording")
    if isinstance(plugin, Recording):
        config.add_cleanup(plugin.close)
    recorder.start()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("planlint")
    group.addoption("--planlint", action="store_true", help="lint the Spark queries that the tests run")
    group.addoption(
        "--planlint-args",
        default="",
        metavar="OPTIONS",
        help="options of `planlint check`, as in --planlint-args='--ignore python-udf --format github'",
    )


@pytest.hookimpl(tryfirst=True)  # type: ignore[untyped-decorator, unused-ignore]
def pytest_load_initial_conftests(early_config: pytest.Config, parser: pytest.Parser) -> None:
    """This early, since a conftest.py may start Spark as it is imported."""
    if getattr(early_config.known_args_namespace, "planlint", False):
        # So general a name is taken only from those who ask for planlint.
        parser.getgroup("planlint").addoption(
            "--fail-on",
            dest="planlint_fail_on",
            choices=["info", "warning", "error", "never"],
            help="least severity that fails the session (default: warning)",
        )
        _start(early_config)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("planlint"):
        _start(config)
