"""A long text is read in windows, and gives what it would as a whole. UTF-16 is never cut, so it is the reference."""

import csv
import gzip
import io
import json
import random
import re
import resource
import subprocess
import tarfile

import pytest
from made_up import explain, wide
from support import BINARY, CORPUS, case, report, run

MIB = 1 << 20
PLANS = [path.read_text() for path in sorted(CORPUS.glob("*/*.txt"))]
FAULTY = case("missing-pushdown_cast-to-string_bad", "simple").read_text()
LOGICAL = case("missing-pushdown_cast-to-string_bad", "extended").read_text().partition("== Physical Plan ==")[0]
TINY = "== Physical Plan ==\nCartesianProduct\n:- Scan ExistingRDD[a#1]\n+- Scan ExistingRDD[b#2]\n\n"
STAMP = "26/03/14 09:15:02 INFO "
under_a_memory_cap = pytest.mark.skipif(
    b"__asan_init" in BINARY.read_bytes(), reason="AddressSanitizer cannot start under a memory cap"
)


def noise(size):
    line = STAMP + "FileSourceStrategy: Post-Scan Filters: isnotnull(id#12L)\n"
    lines = (STAMP + "TaskSetManager: Finished task 7.0 in stage 3.0 (TID 71) in 48 ms\n") * 9 + line
    return lines * (size // len(lines))


def each_line(form):
    return lambda plan, rng: "".join(form(line) + "\n" for line in plan.split("\n"))


def csv_row(plan, rng):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerow([rng.randrange(99), plan])
    return out.getvalue()


def bordered(plan, rng):
    lines = plan.split("\n")
    width = max(map(len, lines))
    rule = f"+{'-' * (width + 2)}+\n"
    return rule + "".join(f"| {line:{width}} |\n" for line in lines) + rule


def amid_a_log(plan, rng):
    return noise(rng.choice([0, 0, 0, 2_000, 20_000] * 8 + [1_300_000])) + STAMP + "Report: " + plan + "\n"


WRAPPERS = {
    "bare": lambda plan, rng: plan + "\n",
    "no header": lambda plan, rng: plan.rpartition("== Physical Plan ==\n")[2] + "\n",
    "crlf": lambda plan, rng: (plan + "\n").replace("\n", "\r\n"),
    "fenced": lambda plan, rng: f"Why is this slow?\n\n```\n{plan}```\n\n",
    "comments": lambda plan, rng: rng.choice(["", "", "# planlint: ignore missing-pushdown\n"]) + plan + "\n",
    "quoted": each_line(lambda line: "> " + line),
    "coloured": each_line(lambda line: f"\x1b[32m{line}\x1b[0m"),
    "log4j": each_line(lambda line: f"{STAMP}Report: {line}"),
    "docker": each_line(lambda line: json.dumps({"log": line + "\n", "stream": "stdout"})),
    "json lines": lambda plan, rng: json.dumps({"level": "INFO", "msg": plan}) + "\n",
    "repr": lambda plan, rng: f"plan = {plan!r}\n",
    "csv": csv_row,
    "table": bordered,
    "driver log": amid_a_log,
}


def corpus_text(wrapper, seed, size):
    rng, text = random.Random(seed), io.StringIO()
    while text.tell() < size:
        text.write(WRAPPERS[wrapper](rng.choice(PLANS), rng))
    return text.getvalue()


def in_any_order(result):
    return {key: sorted(json.dumps(item) for item in result[key]) for key in ("findings", "unchecked", "errors")}


def same_as_whole(text):
    result = report("-", stdin=text)
    assert in_any_order(result) == in_any_order(report("-", stdin=text.encode("utf-16")))
    return result


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_windows_change_no_result(wrapper):
    size = 8 * MIB if wrapper == "driver log" else 3 * MIB // 2
    assert len(same_as_whole(corpus_text(wrapper, wrapper, size))["findings"]) > 10


@pytest.mark.parametrize(
    "text",
    [
        "# planlint: ignore missing-pushdown\n{far}{plan}{far}{plan}",
        "{plan}{far}# planlint: ignore missing-pushdown\n{far}",
        "{plan}{far}== Physical Plan ==\n{far}{plan}{far}== Physical Plan ==\n{far}",
        "{plan}{far}{logical}{far}",
        "{logical}{far}{plan}{far}",
        "{logical}{far}{logical}{plan}{far}",
        "{far}{logical}{far}",
        "{far}== Physical Plan ==\n{far}",
        "{far}",
        "{plan}{far}\0\0\0 \0 \0 \0 \0\n{plan}",
        "{plan}{wide}{plan}",
    ],
)
def test_what_lies_far_apart(text):
    result = same_as_whole(text.format(plan=FAULTY, logical=LOGICAL, far=noise(MIB + 9_000), wide=explain(wide(1_500))))
    assert result["errors"] if "{plan}" not in text else result["findings"]


def test_a_long_diff_is_read_as_its_new_version():
    added = "".join(f"+{line}\n" for line in FAULTY.split("\n")) * (MIB // len(FAULTY))
    removed = "".join(f"-{line}\n" for line in FAULTY.split("\n"))
    assert same_as_whole(f"@@ -1,9 +1,99999 @@\n{added}{removed}{added[:50_000]}")["findings"]


def test_a_long_notebook():
    outputs = [{"name": "stdout", "text": (noise(MIB) + FAULTY).splitlines(keepends=True)}] * 2
    assert len(same_as_whole(json.dumps({"cells": [{"outputs": outputs}]}, indent=1))["findings"]) == 2


@pytest.mark.parametrize("wrapper", ["bare", "log4j", "json lines"])
def test_no_secret_slips_through_at_an_edge(wrapper):
    scan = "Scan JDBCRelation(t) [numPartitions=1] [id#1] PushedFilters: [], ReadSchema: struct<id:int>"
    key = "-----BEGIN PRIVATE KEY-----\nhunter2hunter2hunter2hunter2hunter2\n-----END PRIVATE KEY-----"
    rng = random.Random(wrapper)
    plans = (
        f"== Physical Plan ==\nFilter (concat(id#1, jdbc:db://h?password=hunter2{'x' * rng.randrange(300)}&a=1) = b)\n"
        f"+- Filter (hash(id#1, {key}) = 1)\n   +- {scan}\n"
        for _ in range(4_000)
    )
    done = run("tree", "-", stdin="".join(WRAPPERS[wrapper](plan, rng) for plan in plans))
    assert done.stdout.count("password=***") >= 4_000
    assert "hunter2" not in done.stdout + done.stderr


def test_a_file_a_compressed_one_and_an_archive_agree(tmp_path):
    text = corpus_text("bare", 1, 3 * MIB).encode()
    (tmp_path / "plain").write_bytes(text)
    (tmp_path / "packed").write_bytes(gzip.compress(text, 1))
    with tarfile.open(tmp_path / "all.tar", "w") as archive:
        archive.add(tmp_path / "packed", "packed")
    plain, *others = (
        re.sub(r"(?m)^[^:]*:", "", run("--format", "short", tmp_path / name).stdout)
        for name in ("plain", "packed", "all.tar")
    )
    assert plain and others == [plain, plain]


def test_a_compressed_text_that_is_cut_off():
    result = report("-", stdin=gzip.compress((FAULTY + noise(4 * MIB)).encode())[:-99])
    assert result["findings"] and "the compressed file is cut off" in [entry["reason"] for entry in result["unchecked"]]


def test_a_baseline_counts_across_windows(tmp_path):
    path, baseline, far = tmp_path / "driver.log", tmp_path / "baseline.json", noise(MIB)
    path.write_text((FAULTY + far) * 3)
    run(path, "--write-baseline", baseline)
    assert [entry["places"] for entry in json.loads(baseline.read_text())["files"]["driver.log"]] == [3]
    assert run(path, "--baseline", baseline).returncode == 0
    path.write_text((FAULTY + far) * 4)
    (finding,) = report(path, "--baseline", baseline)["findings"]
    assert finding["line"] > 3 * (FAULTY + far).count("\n")


def test_long_texts_print_in_the_order_of_the_inputs(tmp_path):
    for name, copies in (("a", 5_000), ("b", 1), ("c", 4_000), ("d", 1)):
        (tmp_path / name).write_text(FAULTY * copies)
    files = [finding["file"][-1] for finding in report(tmp_path, "--jobs", "4")["findings"]]
    assert files == ["a"] * 5_000 + ["b"] + ["c"] * 4_000 + ["d"]


@pytest.mark.parametrize("name", ["json", "sarif"])
def test_a_long_list_of_what_was_not_checked(name):
    cut_off = "== Physical Plan ==\nSort [a#1 ASC NULLS FIRST], true, 0\n+- Project [a#1]\n\n"
    text = cut_off * 15_000
    parts, whole = (json.loads(run("--format", name, "-", stdin=data).stdout) for data in (text, text.encode("utf-16")))
    assert parts == whole and json.dumps(parts).count("the plan is cut off here") >= 15_000


@under_a_memory_cap
@pytest.mark.parametrize("name", ["full", "json"])
def test_memory_does_not_grow_with_the_text(tmp_path, name):
    path = tmp_path / "plans.txt"
    path.write_text(corpus_text("bare", 2, MIB) * 10 + TINY * 12_000 + noise(60 * MIB))
    cap = (64 * MIB, 64 * MIB)
    done = subprocess.run(
        [BINARY, "--format", name, path],
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap),
    )
    assert done.returncode == 1
