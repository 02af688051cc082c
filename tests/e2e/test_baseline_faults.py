"""Which findings a baseline takes for the same fault."""

import json
import shutil
import subprocess

import pytest
from faults import wasteful, write
from support import BINARY, ROOT, report, run


def filtered(condition, path="s3://lake/orders"):
    return (
        f"== Physical Plan ==\n*(1) Filter {condition}\n"
        f"+- FileScan parquet [id#1L,day#2,name#3] Batched: true, Format: Parquet, "
        f"Location: InMemoryFileIndex(1 paths)[{path}], PartitionFilters: [], PushedFilters: [], "
        "ReadSchema: struct<id:bigint,day:date,name:string>\n"
    )


def is_hidden(folder, accepted, later):
    write(folder, {"a.plan": accepted})
    assert "accepted 1 finding" in run("a.plan", "--write-baseline", "b.json", cwd=folder).stderr
    write(folder, {"a.plan": later})
    assert len(report("a.plan", cwd=folder)["findings"]) == 1
    return report("a.plan", "--baseline", "b.json", cwd=folder)["findings"] == []


@pytest.mark.parametrize(
    "accepted, later, same",
    [
        ("s3://lake/orders/v1/data", "s3://lake/clicks/v1/data", False),
        ("s3://eu/orders", "s3://us/orders", False),
        ("file:/data/orders/v1/data", "file:/data/clicks/v1/data", False),
        ("s3://lake/orders/v1", "s3://lake/orders/v2", False),
        ("s3://lake/orders/2024-01-31", "s3://lake/orders/2024-02-01", True),
        ("s3://lake/2024/01/31/orders", "s3://lake/2024/02/01/orders", True),
        ("s3://lake/run_20240131/orders", "s3://lake/run_20240201/orders", True),
        ("s3://lake/orders/dt=2024-01-31", "s3://lake/orders/dt=2024-02-01", True),
        ("file:/home/a/shop/lake/orders", "file:/ci/work/1/shop/lake/orders", True),
        ("file:/tmp/tmpk3j_9/orders", "file:/tmp/tmpzz81x/orders", True),
        ("file:/tmp/pytest-of-a/pytest-1/test_a0/orders", "file:/tmp/pytest-of-b/pytest-7/test_a0/orders", True),
    ],
)
def test_a_table_counts_by_its_whole_address(tmp_path, accepted, later, same):
    condition = "(year(day#2) = 2024)"
    assert is_hidden(tmp_path, filtered(condition, accepted), filtered(condition, later)) == same


@pytest.mark.parametrize(
    "accepted, later, same",
    [
        ("(date_add(day#2, 7) >= 2024-01-31)", "(date_add(day#2, 7) >= 2024-02-01)", True),
        ("(substring(name#3, 1, 10) = 2024-01-31)", "(substring(name#3, 1, 10) = 2024-02-01)", True),
        ("(year(day#2) = 2024)", "(year(day#2) = 2025)", True),
        (f"(upper(name#3) = {'X' * 100}A)", f"(upper(name#3) = {'X' * 100}B)", False),
        ("(substring(name#3, 1, 3) = abc)", "(substring(name#3, 1, 3) = abd)", False),
    ],
)
def test_a_condition_counts_in_full_but_for_its_dates(tmp_path, accepted, later, same):
    assert is_hidden(tmp_path, filtered(accepted), filtered(later)) == same


def test_writing_converts_version_1_and_keeps_what_it_did_not_lint(tmp_path):
    stored = shutil.copytree(ROOT / "tests" / "stored" / "v1", tmp_path / "v1")
    before = json.loads((stored / "baseline.json").read_text())["files"]
    assert run("plans/udf.plan", "--write-baseline", "baseline.json", cwd=stored).returncode == 0
    after = json.loads((stored / "baseline.json").read_text())
    converted = after["files"].pop("plans/udf.plan")
    assert after["version"] == 2 and converted and all("fault" in entry for entry in converted)
    assert after["files"] == {name: entries for name, entries in before.items() if name != "plans/udf.plan"}
    assert run("plans", cwd=stored).returncode == 0


def test_it_is_written_when_the_reader_of_the_report_leaves(tmp_path):
    write(tmp_path, {f"{n}.plan": wasteful() for n in range(400)})
    command = [BINARY, ".", "--write-baseline", "b.json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert "error" not in process.stderr.read().decode()
    assert process.returncode == 0 and len(json.loads((tmp_path / "b.json").read_text())["files"]) == 400
