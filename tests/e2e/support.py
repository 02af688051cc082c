"""Runs the binary that PLANLINT names, by default the one in build/."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("PLANLINT", ROOT / "build" / "planlint")).resolve()
CORPUS = ROOT / "corpus" / "plans"
NEWEST = max(
    (folder for folder in CORPUS.iterdir() if folder.is_dir()), key=lambda f: tuple(map(int, f.name.split(".")))
)


def run(*args, stdin="", **options):
    """The finished process, with text output. `stdin` is text or bytes."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([BINARY, *map(str, args)], input=data, capture_output=True, timeout=300, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode in (0, 1, 2), done.stderr
    assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
    return done


def report(*args, **options):
    """The JSON report of `check`."""
    return json.loads(run("check", "--format", "json", *args, **options).stdout)


def findings(text, *args):
    """The findings of a plan given as text, which must be readable."""
    result = report("-", *args, stdin=text)
    assert result["errors"] == []
    return result["findings"]


def shown_fix(finding):
    """As the formats for people show it."""
    return finding["fix"] + ("" if finding["applicability"] == "safe" else f" [{finding['applicability']}]")


def case(name, mode="formatted"):
    """The path of a plan that the newest Spark of the corpus printed."""
    path = NEWEST / f"{name}.{mode}.txt"
    assert path.exists(), path
    return path
