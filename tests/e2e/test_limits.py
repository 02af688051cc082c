"""Input at a limit is read, and input past it is refused by name."""

import json
import re
import resource
import subprocess

import made_logs
import pytest
from made_up import Maker, explain, wide
from support import BINARY, report, run

MIB = 1 << 20


def chain(levels):
    """Without indentation, which at this depth would be 150 MB."""
    lines = ["Project [k#1]"] + ["+- Project [k#1]"] * (levels - 2) + ["+- LocalTableScan [k#1]"]
    return "== Physical Plan ==\n" + "\n".join(lines) + "\n"


@pytest.mark.parametrize("command", ["check", "tree"])
def test_tree_depth(command):
    assert run(command, "-", stdin=chain(10_000)).returncode == 0
    done = run(command, "-", stdin=chain(10_001))
    assert done.returncode == 2
    assert re.match(r"-:10002:\d+: error: .*limit of 10,000", done.stderr)


@pytest.mark.skipif(b"__asan_init" in BINARY.read_bytes(), reason="AddressSanitizer cannot start under a memory cap")
def test_a_tree_far_past_the_depth_limit_is_not_stored(tmp_path):
    (tmp_path / "deep.txt").write_text(chain(1_000_000))
    cap = (128 * MIB, 128 * MIB)
    done = run(tmp_path / "deep.txt", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap))
    assert re.fullmatch(r"\S+:10002:\d+: error: .*limit of 10,000 levels\n", done.stderr)


def test_a_union_of_many_scans_is_read_whole():
    scans = ":- LocalTableScan [k#1]\n" * 20_000
    assert (
        "(20,002 operators)" in run("-", stdin=f"== Physical Plan ==\nUnion\n{scans}+- LocalTableScan [k#1]\n").stdout
    )


def test_a_wide_plan_is_read_whole():
    assert "(12,001 operators)" in run("-", stdin=explain(wide(2000))).stdout


def test_an_expression_past_the_depth_limit_costs_nothing_else():
    make = Maker()
    scan = make.scan("orders")
    nested = "abs(" * 50_000 + scan.columns[1] + ")" * 50_000
    result = report("-", stdin=explain(make.filter(scan, f"(({nested} > 1) AND (({scan.columns[0]} + 5) = 12))")))
    assert result["errors"] == []
    assert [finding["rewrite"] for finding in result["findings"]] == ["orders_item_sk = 7"]


def test_a_line_past_the_size_limit(tmp_path):
    path = tmp_path / "huge.txt"
    with path.open("wb") as file:
        file.write(b"a line of some other program\n" * 40_000)
        file.truncate(258 * MIB)
    assert "limit of 256 MiB" in report(path)["errors"][0]["message"]


def test_an_endless_plan_is_refused():
    endless = "echo '== Physical Plan =='; echo Union; yes ':- LocalTableScan [a#1]' | tr -d '\\n'"
    with subprocess.Popen(["sh", "-c", endless], stdout=subprocess.PIPE) as source:
        done = subprocess.run([BINARY, "-"], stdin=source.stdout, capture_output=True, text=True, timeout=120)
        source.kill()
    assert done.returncode == 2
    assert "limit of 256 MiB" in done.stderr


@pytest.mark.skipif(b"__asan_init" in BINARY.read_bytes(), reason="AddressSanitizer cannot start under a memory cap")
def test_running_out_of_memory_loses_only_that_input(tmp_path):
    (tmp_path / "a.txt").write_text(explain(wide(12_000)))
    (tmp_path / "b.txt").write_text(explain(wide(3)))
    cap = (48 * MIB, 48 * MIB)
    done = run("--jobs", "1", tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap))
    assert done.returncode == 2
    assert "a.txt: error: out of memory" in done.stderr
    assert "in 1 plan" in done.stdout


@pytest.mark.skipif(b"__asan_init" in BINARY.read_bytes(), reason="AddressSanitizer cannot start under a memory cap")
def test_diff_out_of_memory_is_still_json(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text(explain(wide(3)) * 12_000)
    cap = (48 * MIB, 48 * MIB)
    done = run("diff", "--format", "json", path, path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap))
    assert done.returncode == 2
    assert [error["message"] for error in json.loads(done.stdout)["errors"]] == ["out of memory"]


@pytest.mark.skipif(b"__asan_init" in BINARY.read_bytes(), reason="AddressSanitizer cannot start under a memory cap")
def test_unfinished_queries_take_little_memory(tmp_path):
    log = made_logs.Log()
    for _ in range(2_000):
        log.query(made_logs.scan("orders", "id#1", rows=5)).events.pop()
    cap = (64 * MIB, 64 * MIB)
    done = run(log.write(tmp_path / "log"), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap))
    assert "2,000 plans" in done.stdout
