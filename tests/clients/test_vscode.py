"""Packages the VS Code extension, and uses it in code-server: conda-forge's, in the folder PLANLINT_CODE_SERVER."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from browser import started
from commands import call, documented
from lsp_support import WASTEFUL
from selenium.webdriver.common.keys import Keys
from support import BINARY, ROOT
from test_run import SPARK, Project

CODE_SERVER = Path(os.environ.get("PLANLINT_CODE_SERVER", ROOT / "build" / "code-server")) / "bin"
SHOW_PROBLEMS, RUN_TASK, RUN_FILE = "f6", "f7", "f9"
KEYS = [
    {"key": SHOW_PROBLEMS, "command": "workbench.panel.markers.view.focus"},
    {"key": RUN_TASK, "command": "workbench.action.tasks.runTask", "args": "nightly job"},
    {"key": RUN_FILE, "command": "planlint.runFile"},
]
UNWANTED = {"chat.disableAIFeatures": True, "remote.autoForwardPorts": False, "git.enabled": False}


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    """A browser that shows a project, in which running spark.py gives a finding in job.py."""
    home, project = tmp_path_factory.mktemp("home"), Project(tmp_path_factory.mktemp("project"))
    path = f"{CODE_SERVER}:{os.environ['PATH']}"
    source = shutil.copytree(ROOT / "src" / "vscode", home / "source", ignore=shutil.ignore_patterns("node_modules"))
    call("npm", "install", "--silent", "--ignore-scripts", cwd=source, env={"PATH": path})
    call("npm", "run", "package", cwd=source, env={"PATH": path})
    env = {"HOME": str(home), "PATH": path, "EXTENSIONS_GALLERY": "{}"}
    server = [CODE_SERVER / "code-server", f"--user-data-dir={home}/data", f"--extensions-dir={home}/extensions"]
    call(*server, "--install-extension", source / "planlint.vsix", env=env)

    project.command()
    (project.folder / "other.py").write_text(
        SPARK.replace("log.read_text()", 'log.read_text().replace("orders", "others")')
    )
    (project.folder / "daily.plan").write_text(WASTEFUL)
    (project.folder / ".vscode").mkdir()
    tasks = documented("editors.md", "json").replace('"python", "main.py"', f'"{sys.executable}", "spark.py"')
    (project.folder / ".vscode" / "tasks.json").write_text(tasks)
    settings = {"planlint.path": str(BINARY), "planlint.python": sys.executable, "workbench.startupEditor": "none"}
    for scope in ("User", "Machine"):  # a remote window takes paths from the machine's settings
        (home / "data" / scope).mkdir(exist_ok=True)
        (home / "data" / scope / "settings.json").write_text(json.dumps(settings | UNWANTED))
    (home / "data" / "User" / "keybindings.json").write_text(json.dumps(KEYS))
    quiet = [f"--disable-{each}" for each in ("telemetry", "update-check", "workspace-trust")]
    command = [*server, *quiet, "--auth=none", "--bind-addr=127.0.0.1:0"]
    options = {"env": env, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, **options) as process, started("chromium") as browser:
        try:
            address = next(found for line in process.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
            browser.resize(1600, 1000)
            browser.driver.get(f"{address[0]}/?folder={project.folder}")
            browser.wait(lambda: "daily.plan" in browser.texts(".explorer-item"))
            yield browser
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def run_command(editor, key):
    editor.script("document.activeElement.blur()")  # a terminal would take the key
    editor.press(getattr(Keys, key.upper()))


def open_file(editor, name):
    editor.click(next(item for item in editor.all(".explorer-item") if item.text == name))
    editor.wait(lambda: name in editor.texts(".tab.active .label-name"))


def wait_for_problem(editor, pattern):
    def is_listed():
        run_command(editor, SHOW_PROBLEMS)  # again and again, as a task brings its terminal to the front
        return any(re.search(pattern, text) for text in editor.texts(".markers-panel .monaco-list-row"))

    editor.wait(is_listed)


def test_a_saved_plan_gets_the_language_servers_findings(editor):
    open_file(editor, "daily.plan")
    wait_for_problem(editor, r"is thrown away.*redundant-exchange")
    assert "Spark plan" in editor.texts(".statusbar-item-label")


def test_the_documented_task_puts_its_findings_on_the_source(editor):
    # VS Code drops the command until its task service has started.
    editor.wait(lambda: run_command(editor, RUN_TASK) or time.sleep(2) or editor.all(".xterm"))
    wait_for_problem(editor, r"repartition\(9\).*planlint.*redundant-exchange.*Ln 2, Col 15.*fix: remove")
    assert any(text.startswith("job.py") for text in editor.texts(".markers-panel .monaco-list-row"))


def test_the_open_python_file_can_be_run(editor):
    open_file(editor, "other.py")
    run_command(editor, RUN_FILE)
    wait_for_problem(editor, r"repartition\(9\) of others.*Ln 2, Col 15")
