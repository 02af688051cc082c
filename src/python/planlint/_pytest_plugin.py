"""`pytest --planlint`: records every query that the tests run, as `planlint run` would, and lints them at the end."""

from __future__ import annotations

import os
import shlex
import shutil
import tempfile
from pathlib import Path

import pytest

from ._binary import PlanlintError, find_binary, run
from ._trace import recorder


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("planlint")
    group.addoption("--planlint", action="store_true", help="lint the Spark queries that the tests run")
    group.addoption(
        "--planlint-args",
        default="",
        metavar="OPTIONS",
        help="options of `planlint check`, as in --planlint-args='--fail-on error --format github'",
    )


class Recording:
    """Only in the process that the user started. Those of xdist inherit its environment."""

    def __init__(self, arguments: list[str]) -> None:
        self.arguments, self.report = arguments, ""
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

    def lint(self) -> int:
        if not any(self.folder.iterdir()):
            self.report = "No test ran a Spark query."
            return 0
        options = ["--test-data", f"--recorded={self.folder}", *self.arguments]
        try:
            output = run("run", *options, "--", "pytest", folder=self.root)
        except PlanlintError as error:
            self.report = str(error)
            return 2
        self.report = f"{output.text}{output.complaints}".rstrip()
        return output.status


RECORDING = pytest.StashKey[Recording]()


def _start(config: pytest.Config, arguments: str) -> None:
    if RECORDING not in config.stash and "PYTEST_XDIST_WORKER" not in os.environ:
        try:
            find_binary()
        except PlanlintError as error:
            raise pytest.UsageError(str(error)) from error
        config.stash[RECORDING] = Recording(shlex.split(arguments))
        config.add_cleanup(config.stash[RECORDING].close)
    recorder.start()


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A conftest.py may start Spark as it is imported."""
    options = early_config.known_args_namespace
    if options.planlint:
        _start(early_config, options.planlint_args)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("planlint"):
        _start(config, config.getoption("planlint_args"))


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session: pytest.Session) -> None:
    if not session.config.getoption("planlint"):
        return
    recorder.finish_log()
    if RECORDING in session.config.stash:
        status = session.config.stash[RECORDING].lint()
        if status and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED if status == 1 else pytest.ExitCode.INTERNAL_ERROR


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter, config: pytest.Config) -> None:
    if RECORDING in config.stash and config.stash[RECORDING].report:
        terminalreporter.write_sep("=", "planlint")
        terminalreporter.write_line(config.stash[RECORDING].report)
