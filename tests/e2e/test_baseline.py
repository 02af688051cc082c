"""--baseline and --write-baseline."""

import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from faults import joined, rules, wasteful, write
from support import NEWEST, ROOT, case, report, run

SHUFFLE = "redundant-exchange"
STORED = ROOT / "tests" / "stored" / "v1"


def accept(folder, *args):
    done = run("--write-baseline", "b.json", *args, cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "b.json").read_text())["files"]


def left(folder, text):
    write(folder, {"a.plan": text})
    result = report("a.plan", "--baseline", "b.json", cwd=folder)
    assert result["errors"] == []
    return result["findings"]


@pytest.fixture
def project(tmp_path):
    write(tmp_path, {"a.plan": wasteful("orders")})
    accept(tmp_path, "a.plan")
    return tmp_path


def test_it_hides_and_says_how_many_from_any_folder(project, tmp_path_factory):
    link = tmp_path_factory.mktemp("elsewhere") / "link"
    link.symlink_to(project)
    for cwd, plan, baseline in [
        (project, ".", "b.json"),
        (project.parent, f"{project.name}//a.plan", project / "b.json"),
        (project, link / "a.plan", "b.json"),
    ]:
        done = run(plan, "--baseline", baseline, cwd=cwd)
        assert done.returncode == 0 and "the baseline hid 1 finding" in done.stdout
    named = run("-", "--stdin-filename", "a.plan", "--baseline", "b.json", stdin=wasteful(), cwd=project)
    assert named.returncode == 0


def test_it_survives_new_ids_and_unrelated_edits(project):
    assert left(project, "# moved\n" + joined() + wasteful("orders", first_id=900)) == []
    (new,) = left(project, wasteful("users", "orders"))
    assert "users" in new["message"]


def test_a_second_fault_of_the_same_kind_is_reported(project):
    twice = left(project, wasteful("orders", "orders"))
    assert [finding["places"] for finding in twice if finding["rule"] == SHUFFLE] == [2]
    assert "(2 occurrences, 1 in the baseline)" in run("a.plan", "--baseline", "b.json", cwd=project).stdout
    (second,) = left(project, wasteful() + wasteful())
    assert second["line"] > wasteful().count("\n")
    write(project, {"other.plan": wasteful()})
    assert rules(report("other.plan", "--baseline", "b.json", cwd=project)) == [SHUFFLE]


def test_plans_may_change_places(tmp_path):
    write(tmp_path, {"a.plan": wasteful("t") + wasteful("t", "t")})
    accept(tmp_path, "a.plan")
    assert left(tmp_path, wasteful("t", "t") + wasteful("t")) == []


def test_a_finding_that_got_worse_is_reported(project):
    write(project, {"b.json": (project / "b.json").read_text().replace('"warning"', '"info"')})
    assert len(left(project, wasteful())) == 1


@pytest.mark.parametrize(("old", "new"), [("python-udf", "missing-pushdown"), ("missing-pushdown", "python-udf")])
def test_a_cause_and_its_symptom_are_accepted_apart(tmp_path, old, new):
    shutil.copy(case("missing-pushdown_python-udf_bad"), tmp_path / "a.plan")
    accept(tmp_path, "a.plan", "--select", old)
    done = run("a.plan", "--baseline", "b.json", cwd=tmp_path)
    assert done.returncode == 1 and f"[{new}]" in done.stdout and f"[{old}]" not in done.stdout


def test_writing_keeps_what_the_run_did_not_judge(project):
    before = accept(project, "a.plan")
    write(project, {"c.plan": wasteful("users"), "a.plan": joined()})
    assert accept(project, "c.plan").keys() == {"a.plan", "c.plan"}
    assert accept(project, "a.plan", "--ignore", SHUFFLE)["a.plan"] == before["a.plan"]
    for text in (joined()[:-300], f"# planlint: ignore {SHUFFLE}\n{wasteful()}"):
        write(project, {"a.plan": text})
        assert accept(project, "a.plan")["a.plan"] == before["a.plan"]
    write(project, {"a.plan": joined(), "b.json": (project / "b.json").read_text().replace(SHUFFLE, "future", 1)})
    assert accept(project, "a.plan")["a.plan"][0]["rule"] == "future"


def test_writing_drops_what_is_fixed_and_is_otherwise_stable(project):
    before = (project / "b.json").read_bytes()
    write(project, {"a.plan": wasteful(first_id=50), ".planlintrc": "baseline = b.json"})
    accept(project, ".")
    assert (project / "b.json").read_bytes() == before
    write(project, {"a.plan": joined()})
    assert accept(project, ".") == {}


@pytest.mark.parametrize("args", [["missing.plan"], ["notes.txt"], ["cut.plan", "--strict"]])
def test_nothing_is_written_when_an_input_fails(project, args):
    before = (project / "b.json").read_bytes()
    write(project, {"a.plan": joined(), "notes.txt": "hello", "cut.plan": joined()[:-300]})
    done = run("a.plan", *args, "--write-baseline", "b.json", cwd=project)
    assert done.returncode == 2 and "not written" in done.stderr
    assert (project / "b.json").read_bytes() == before


@pytest.mark.parametrize("option", ["--baseline", "--write-baseline"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": "planlint-baseline", "version": 3, "other": []}', "upgrade"),
        ('{"version": 1, "findings": []}', "not a baseline"),
        ('{"format": "planlint-baseline", "version": 1, "files": {"a": [{}]}}', "each entry"),
        ("{\n<<<<<<< HEAD\n", "merge conflict"),
        (wasteful(), "not a baseline"),
    ],
    ids=["newer", "report", "entry", "conflict", "plan"],
)
def test_other_files_are_refused_and_left_alone(project, option, content, message):
    write(project, {"b.json": content})
    done = run("a.plan", option, "b.json", cwd=project)
    assert done.returncode == 2 and message in done.stderr
    assert (project / "b.json").read_text() == content


def test_the_file_names_a_baseline_that_must_exist_unless_it_is_being_written(tmp_path):
    write(tmp_path, {".planlintrc": "baseline = 'b.json'", "sub/a.plan": wasteful()})
    assert "no such baseline" in run(".", cwd=tmp_path / "sub").stderr
    accept(tmp_path, ".")
    write(tmp_path, {"b.json": (tmp_path / "b.json").read_text().replace("\n", "\r\n").encode("utf-16")})
    assert run(".", cwd=tmp_path / "sub").returncode == 0


def test_writing_follows_a_link_and_replaces_the_file_with_its_permissions(tmp_path):
    write(tmp_path, {"a.plan": wasteful()})
    (tmp_path / "b.json").symlink_to("real.json")
    accept(tmp_path, "a.plan")
    (tmp_path / "real.json").chmod(0o640)
    os.link(tmp_path / "real.json", tmp_path / "earlier")
    write(tmp_path, {"a.plan": joined()})
    assert accept(tmp_path, "a.plan") == {}
    assert (tmp_path / "b.json").is_symlink() and (tmp_path / "real.json").stat().st_mode & 0o777 == 0o640
    assert SHUFFLE in (tmp_path / "earlier").read_text()
    assert sorted(os.listdir(tmp_path)) == ["a.plan", "b.json", "earlier", "real.json"]


def test_writers_side_by_side_lose_nothing(tmp_path):
    plans = {f"{n}.plan": wasteful() for n in range(24)}
    write(tmp_path, plans)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: accept(tmp_path, name), plans))
    assert run(".", "--baseline", "b.json", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("log", ["late-filter", "eventlog_v2_null-key-skew/"])
def test_event_logs(tmp_path, log):
    path = f"{ROOT}/corpus/eventlogs/logs/{log}"
    assert accept(tmp_path, path)
    result = report(path.rstrip("/"), "--baseline", "b.json", cwd=tmp_path)
    assert (result["findings"], result["errors"]) == ([], [])


def test_what_version_1_stored_still_opens_and_has_the_same_fingerprints():
    """Users have such files, so when this fails, change the program and not the files."""
    stored = json.loads((STORED / "baseline.json").read_text())["files"]
    pinned = {(file, entry["rule"], entry["fingerprint"]) for file, entries in stored.items() for entry in entries}
    found = report("plans", "--isolated", "--table-size", "customers=1m", cwd=STORED)["findings"]
    assert len(pinned) >= 4 and pinned <= {(each["file"], each["rule"], each["fingerprint"]) for each in found}
    done = run("plans", cwd=STORED)
    assert done.returncode == 0 and "the baseline hid" in done.stdout


def test_the_fingerprint_of_every_plan_rule_is_pinned():
    """A new rule adds a plan and its entry. An entry that is there never changes."""
    stored = json.loads((STORED / "rules" / "baseline.json").read_text())["files"]
    pinned = {(file, entry["rule"], entry["fingerprint"]) for file, entries in stored.items() for entry in entries}
    found = report(*stored, "--isolated", cwd=STORED / "rules")["findings"]
    assert pinned <= {(each["file"], each["rule"], each["fingerprint"]) for each in found}
    registry = (ROOT / "rules" / "plan" / "meson.build").read_text()
    assert {rule for _, rule, _ in pinned} == set(re.findall(r"'([a-z-]+)',", registry))


def test_every_finding_of_the_corpus_stays_hidden_with_new_ids(tmp_path):
    plans = {path.name: path.read_text() for path in NEWEST.glob("*_bad.*.txt")}
    write(tmp_path, plans)
    assert len(accept(tmp_path, ".")) > 50
    shift = re.compile(r"(?:(?<=\w#)|(?<=\)#)|(?<=plan_id=))\d+")
    write(tmp_path, {name: shift.sub(lambda id: str(int(id[0]) + 7000), text) for name, text in plans.items()})
    result = report(".", "--baseline", "b.json", cwd=tmp_path)
    assert (result["findings"], result["errors"]) == ([], [])
    assert accept(tmp_path, ".").keys() <= plans.keys()  # the baseline, which quotes plans, is not taken for one
