"""Write a page's fixed text as C: embed.py OUTPUT PREFIX PAGE STYLE_OR_SCRIPT..."""

from __future__ import annotations

import base64
import hashlib
import re
import sys
from pathlib import Path

# A page that loads nothing cannot import. The modules are joined in the order given, and so share one scope.
MODULE_SYNTAX = re.compile(r"^import [^;]+;\n|^export ", re.MULTILINE)


def joined(files: list[Path], suffix: str) -> str:
    return "".join(MODULE_SYNTAX.sub("", path.read_text(encoding="ascii")) for path in files if path.suffix == suffix)


def permit(text: str) -> str:
    """The source by which a Content-Security-Policy allows this inline script or style and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def assemble(page: Path, files: list[Path], **more: str) -> str:
    """The page with each <!--name--> replaced."""
    style, script = joined(files, ".css"), joined(files, ".js")
    parts = {
        "style": f"<style>{style}</style>",
        "script": f'<script type="module">{script}</script>',
        "style_hash": permit(style),
        "script_hash": permit(script),
        **more,
    }
    return re.sub(r"<!--(\w+)-->", lambda slot: parts.get(slot[1], slot[0]), page.read_text(encoding="ascii"))


def main(output: Path, prefix: str, page: Path, files: list[Path]) -> None:
    head, tail = assemble(page, files).split("<!--content-->")
    lines = ['#include "html/parts.h"']
    for name, text in ("head", head), ("tail", tail):
        lines.append(f"const char {prefix}_{name}[] = {{{','.join(map(str, text.encode()))},0}};")
    output.write_text("\n".join(lines) + "\n", encoding="ascii")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), [Path(name) for name in sys.argv[4:]])
