"""Runs other programs for the tests."""

import json
import os
import re
import subprocess

from support import BINARY, ROOT

# For builds that only show that building works.
QUICK_BUILD = {"CFLAGS": "-O0"}


def call(*command, env=None, status=0, **options):
    """The finished process, with standard error in `stdout`. `env` adds variables, or with None removes them."""
    merged = {**os.environ, "PLANLINT": None, "PYTHONPATH": None, **(env or {})}
    done = subprocess.run(
        [str(word) for word in command],
        env={name: str(value) for name, value in merged.items() if value is not None},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1800,
        **options,
    )
    assert done.returncode == status, done.stdout
    return done


def git(folder, *arguments, **options):
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return call("git", *settings, *arguments, cwd=folder, **options)


def pip(python, *arguments, env=None):
    offline = {"PIP_NO_INDEX": 1, "PIP_NO_CACHE_DIR": 1, "PIP_DISABLE_PIP_VERSION_CHECK": 1}
    return call(python, "-m", "pip", *arguments, env={**offline, **(env or {})})


def ask_as_agent(calls, *arguments):
    """What the official MCP client gets for these (tool, arguments) from `planlint ARGUMENTS`."""
    session = json.loads(
        call("node", ROOT / "tests/clients/mcp_client.mjs", json.dumps(calls), BINARY, *arguments).stdout
    )
    assert session["errors"] == []
    return session


def documented(page, language):
    """The first block of code in that language on a page of the docs."""
    return re.search(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)[1]
