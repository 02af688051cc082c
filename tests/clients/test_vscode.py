"""Packages the VS Code extension, and uses it in code-server: conda-forge's, in the folder PLANLINT_CODE_SERVER."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from browser import started
from commands import call, documented
from lsp_support import WASTEFUL
from selenium.webdriver.common.keys import Keys
from support import BINARY, ROOT
from test_run import Project

CODE_SERVER = Path(os.environ.get("PLANLINT_CODE_SERVER", ROOT / "build" / "code-server")) / "bin"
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
    (project.folder / "daily.plan").write_text(WASTEFUL)
    (project.folder / ".vscode").mkdir()
    tasks = documented("editors.md", "json").replace('"python", "main.py"', f'"{sys.executable}", "spark.py"')
    (project.folder / ".vscode" / "tasks.json").write_text(tasks)
    settings = {"planlint.path": str(BINARY), "planlint.python": sys.executable, "workbench.startupEditor": "none"}
    for scope in ("User", "Machine"):  # a remote window takes paths from the machine's settings
        (home / "data" / scope).mkdir(exist_ok=True)
        (home / "data" / scope / "settings.json").write_text(json.dumps(settings | UNWANTED))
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


def pick(editor, label):
    editor.wait(
        lambda: editor.driver.switch_to.active_element.find_elements(
            "xpath", "ancestor::*[contains(@class, 'quick-input')]"
        )
    )
    editor.press(label)
    rows = ".quick-input-list .monaco-list-row .label-name"
    editor.wait(lambda: label in editor.texts(rows))
    editor.script(
        "[...document.querySelectorAll(arguments[0])].find(e => e.textContent == arguments[1]).click()", rows, label
    )


def run_command(editor, label):
    editor.press(Keys.F1)
    pick(editor, label)


def open_file(editor, name):
    editor.click(next(item for item in editor.all(".explorer-item") if item.text == name))
    editor.wait(lambda: name in editor.texts(".tab.active .label-name"))


def wait_for_problem(editor, pattern):
    run_command(editor, "Problems: Focus on Problems View")
    editor.wait(lambda: any(re.search(pattern, text) for text in editor.texts(".markers-panel .monaco-list-row")))


def test_a_saved_plan_gets_the_language_servers_findings(editor):
    open_file(editor, "daily.plan")
    wait_for_problem(editor, r"is thrown away.*redundant-exchange")
    assert "Spark plan" in editor.texts(".statusbar-item-label")


def test_the_documented_task_puts_its_findings_on_the_source(editor):
    run_command(editor, "Tasks: Run Task")
    pick(editor, "nightly job")
    editor.wait(lambda: editor.all(".xterm"))
    wait_for_problem(editor, r"repartition\(9\).*planlint.*redundant-exchange.*Ln 2, Col 15")
    assert any(text.startswith("job.py") for text in editor.texts(".markers-panel .monaco-list-row"))


def test_the_open_python_file_can_be_run(editor):
    open_file(editor, "spark.py")
    run_command(editor, "planlint: Run This File and Lint Its Queries")
    editor.wait(lambda: any("spark.py" in text for text in editor.texts(".single-terminal-tab, .terminal-tabs-entry")))
    wait_for_problem(editor, r"repartition\(9\).*Ln 2, Col 15")
