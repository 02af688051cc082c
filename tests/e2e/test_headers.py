"""Any header can be included beside any other, so no two modules give one name to different things."""

import json
import shlex
import subprocess

from support import BINARY, ROOT


def test_all_headers_compile_together():
    headers = sorted(path for folder in ("src", "rules") for path in (ROOT / folder).rglob("*.h"))
    includes = "".join(f'#include "{path}"\n' for path in headers)
    # The build's own flags find the headers that Bison made.
    commands = json.loads((BINARY.parent / "compile_commands.json").read_text())
    parser = next(entry for entry in commands if entry["file"].endswith("src/parse/parse.c"))
    flags = [word for word in shlex.split(parser["command"]) if word.startswith(("-I", "-D", "-std="))]
    command = ["cc", *flags, "-fsyntax-only", "-xc", "-"]
    done = subprocess.run(command, input=includes, text=True, capture_output=True, cwd=parser["directory"])
    assert done.returncode == 0, done.stderr
