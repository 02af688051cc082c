"""Times planlint against `cat` and `wc -w` in the same run, and prints the tables of docs/performance.md.

run.py PLANLINT [SECTION...]
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

import callers
import event_logs
import inputs
import language_server
from made_up import explain, wide
from measure import Command, compare, peak_mib

Row = list[str]
CAT, WC = str(shutil.which("cat")), str(shutil.which("wc"))
COMMANDS = [
    *(f"check --format {name}" for name in ("full", "short", "json", "jsonl", "github", "sarif", "html")),
    *(f"tree --format {name}" for name in ("text", "json", "dot", "html")),
]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 0}f} ms"


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def against_wc(label: str, command: Command, files: list[Path]) -> Row:
    ours, theirs = compare(command, [WC, "-w", *files])
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    return [label, f"{megabytes:,.1f}", ms(ours.cpu), f"{ours.cpu / theirs.cpu:.2f}", f"{peak_mib(command):.0f} MiB"]


def one_plan(planlint: Path, scratch: Path) -> Iterator[Row]:
    yield ["One 5 KB plan", "Wall time", "Times `cat`"]
    texts = sorted((inputs.warehouse_query(seed) for seed in range(0, 400, 5)), key=lambda text: abs(len(text) - 5000))
    plan, other = written(scratch / "a.plan", texts[0]), written(scratch / "b.plan", texts[1])
    for words, files in [*((words, [plan]) for words in [*COMMANDS, "normalize"]), ("diff", [plan, other])]:
        ours, theirs = compare([planlint, *words.split(), *files], [CAT, *files])
        yield [f"`{words}`", ms(ours.wall), f"{ours.wall / theirs.wall:.1f}"]


def many_plans(planlint: Path, scratch: Path) -> Iterator[Row]:
    yield ["A folder of plans", "MB", "CPU", "Times `wc -w`", "Memory"]

    def timed(label: str, make: Callable[[int], str], count: int, commands: list[str]) -> Iterator[Row]:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        texts = [make(seed) for seed in range(300)]
        files = [written(folder / f"q{n}.plan", texts[n % len(texts)]) for n in range(count)]
        for words in commands:
            yield against_wc(f"{count:,} {label}, `{words}`", [planlint, *words.split(), folder], files)

    for label, make in inputs.FOLDERS.items():
        yield from timed(label, make, 300, COMMANDS if label == "formatted" else ["check"])
    yield from timed("formatted", inputs.warehouse_query, 10_000, ["check"])


def large_plan(planlint: Path, scratch: Path) -> Iterator[Row]:
    yield ["One plan of 2,400 operators", "MB", "CPU", "Times `wc -w`", "Memory"]
    plan, other = written(scratch / "a.plan", explain(wide(400))), written(scratch / "b.plan", explain(wide(399)))
    for words in ("check", "check --format html", "tree", "tree --format json", "normalize"):
        yield against_wc(f"`{words}`", [planlint, *words.split(), plan], [plan])
    yield against_wc("`diff`", [planlint, "diff", plan, other], [plan, other])


def growth(planlint: Path, scratch: Path) -> Iterator[Row]:
    yield ["`check` on", "Sizes", "Bytes grow", "CPU", "CPU grows", "Memory", "Memory grows"]
    for label, (make, *sizes) in inputs.GROWING.items():
        files = [written(scratch / f"{n}.txt", make(size)) for n, size in enumerate(sizes)]
        small, large = compare(*([planlint, file] for file in files))
        least, most = (peak_mib([planlint, file]) for file in files)
        longer = files[1].stat().st_size / files[0].stat().st_size
        spans = f"{sizes[0]:,} to {sizes[1]:,}"
        yield [
            label,
            spans,
            f"{longer:.1f}",
            ms(large.cpu),
            f"{large.cpu / small.cpu:.1f}",
            f"{most:.0f} MiB",
            f"{most / least:.1f}",
        ]


def logs(planlint: Path, scratch: Path) -> Iterator[Row]:
    yield ["A 300 MB event log", "MB", "CPU", "Times `wc -w`", "Memory"]
    plain, packed = scratch / "plain", scratch / "packed"
    for shape in event_logs.SHAPES:
        event_logs.write_log(plain, shape, "plain", 300 * 10**6)
        yield against_wc(f"mostly {shape}, `check`", [planlint, plain], [plain])
        if shape != "tasks":
            continue
        yield against_wc("mostly tasks, `summary`", [planlint, "summary", plain], [plain])
        for codec in (codec for codec in event_logs.CODECS if codec != "plain"):
            event_logs.write_log(packed, shape, codec, 300 * 10**6)
            yield against_wc(f"mostly tasks, {codec}, `check`", [planlint, packed], [plain])


def clients(planlint: Path, scratch: Path) -> Iterator[Row]:
    yield ["Called from", "Wall time", "Against", "Its wall time"]
    plans = [written(scratch / f"q{seed}.plan", inputs.warehouse_query(seed)) for seed in range(100)]
    ours, alone = callers.python_call(planlint, min(plans, key=lambda plan: abs(plan.stat().st_size - 5000)))
    yield ["`planlint.check(df)` on a 5 KB plan, without Spark's planning", ms(ours), "the binary alone", ms(alone)]
    ours, idle = callers.pre_commit_hook(planlint, scratch)
    yield ["pre-commit, on 100 plans", ms(ours), "a hook that does nothing", ms(idle)]
    edit = language_server.edit_seconds(planlint, explain(wide(334)))
    yield ["The language server, on an edit to 2,000 operators", ms(edit), "the goal", "20 ms"]


def recorder(planlint: Path, scratch: Path) -> Iterator[Row]:
    """Needs PLANLINT_SPARK, as tests/clients does."""
    yield ["The recorder's CPU time", "Spark", "Its own", "The whole run's", "Share", "Lineage"]
    for root in filter(None, os.environ.get("PLANLINT_SPARK", "").split(os.pathsep)):
        env = {**os.environ, "PATH": f"{root}/bin:{os.environ['PATH']}", "SPARK_LOCAL_IP": "127.0.0.1"}
        for mode in ("job", "loop"):
            command = [
                planlint,
                "run",
                "--fail-on=never",
                "--",
                "python",
                Path(__file__).with_name("traced_job.py"),
                mode,
            ]
            printed = subprocess.run(command, cwd=scratch, env=env, capture_output=True, text=True, check=True).stdout
            costs = json.loads(printed.partition("\n")[0])
            for steps, cost in costs.items() if mode == "loop" else [(0, costs)]:
                label = f"{int(steps):,} `withColumn` calls" if steps else "A job of 250 calls"
                share, size = f"{cost['recorder'] / cost['all']:.1%}", f"{cost['bytes'] / 1000:.0f} KB" if steps else ""
                yield [label, Path(root).name, ms(cost["recorder"]), ms(cost["all"]), share, size]


SECTIONS = {
    section.__name__: section for section in (one_plan, many_plans, large_plan, growth, logs, clients, recorder)
}


def main(planlint: str, *names: str) -> None:
    for name in names or SECTIONS:
        with tempfile.TemporaryDirectory() as scratch:
            for index, row in enumerate(SECTIONS[name](Path(planlint).resolve(), Path(scratch))):
                print(f"| {' | '.join(row)} |" + ("" if index else "\n" + "| --- " * len(row) + "|"), flush=True)
        print()


if __name__ == "__main__":
    main(*sys.argv[1:])
