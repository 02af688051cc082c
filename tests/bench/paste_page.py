"""Times the paste page in Chromium, from a dropped plan to the drawn report: paste_page.py PAGE"""

from __future__ import annotations

import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "clients"))

import inputs
from browser import started
from made_up import explain, wide

DROP = """
const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([arguments[0]], "daily.plan"));
return new Promise(drawn => {
  document.addEventListener("load", () => requestAnimationFrame(() => drawn()), { capture: true });
  document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
});
"""


def main(page: Path) -> None:
    print("| The paste page, with | Wall time |\n| --- | --- |")
    with started("chromium") as browser:
        for label, plan in (
            ("a TPC-DS-sized plan", inputs.warehouse_query(0)),
            ("2,400 operators", explain(wide(400))),
        ):
            seconds = []
            for _ in range(7):
                browser.driver.get(page.resolve().as_uri())
                start = time.perf_counter()
                browser.script(DROP, plan)
                seconds.append(time.perf_counter() - start)
            print(f"| {label} | {statistics.median(seconds) * 1000:.0f} ms |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
