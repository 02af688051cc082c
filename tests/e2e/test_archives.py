"""Plans and event logs in zip and tar archives."""

import gzip
import io
import json
import random
import tarfile
import zipfile

import pytest
from support import ROOT, case, report, run

LOG = (ROOT / "corpus" / "eventlogs" / "logs" / "late-filter").read_bytes()
LINES = LOG.splitlines(keepends=True)
PLAN = b"== Physical Plan ==\nCartesianProduct\n:- Range (0, 9, step=1, splits=1)\n+- Range (0, 9, step=1, splits=1)\n"
KINDS = ["zip", "tar", "tar.gz", "tar.xz", "tar.bz2"]


def pack(kind, files):
    packed = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    else:
        with tarfile.open(fileobj=packed, mode="w:" + kind[4:]) as archive:
            for name, data in files.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def found(result, root):
    return sorted((each["file"].removeprefix(str(root)), each["rule"], each["message"]) for each in result["findings"])


def rolled(folder, count):
    names = [f"{folder}/events_{n + 1}_app" for n in range(count)]
    parts = [b"".join(LINES[n * len(LINES) // count : (n + 1) * len(LINES) // count]) for n in range(count)]
    return dict(zip(names, parts, strict=True))


@pytest.mark.parametrize("kind", KINDS)
def test_an_archive_reads_like_its_folder(kind, tmp_path):
    files = {
        "app": LOG,
        "plans/größe.plan": PLAN,
        "plans/q.plan.gz": gzip.compress(case("aqe-join-change_in-cache_fixed").read_bytes()),
        "notes.txt": b"nothing here\n",
        "__MACOSX/._q.plan": b"\0\5\26\7",
        **rolled("eventlog_v2_a", 11),
        **rolled("eventlog_v2_b", 2),
    }
    files = dict(random.Random(1).sample(sorted(files.items()), len(files)))
    for name, data in files.items():
        (tmp_path / "folder" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "folder" / name).write_bytes(data)
    archive = tmp_path / "packed" / f"all.{kind}"
    archive.parent.mkdir()
    archive.write_bytes(pack(kind, files))
    expected = found(report(tmp_path / "folder"), tmp_path / "folder")
    assert {"/app", "/eventlog_v2_a", "/eventlog_v2_b", "/plans/größe.plan"} <= {each[0] for each in expected}
    for result in report(archive), report(archive.parent):
        assert (found(result, archive), result["errors"]) == (expected, [])
    assert run("--strict", archive).returncode == 1
    assert len(json.loads(run("summary", "--format", "json", archive).stdout)["applications"]) == 3


def test_an_archive_can_come_through_a_pipe_and_inside_another():
    result = report("-", stdin=pack("zip", {"inner.tar.gz": pack("tar.gz", {"q.plan": PLAN})}))
    assert [each["file"] for each in result["findings"]] == ["-/inner.tar.gz/q.plan"]


def test_members_have_their_own_entries_in_a_baseline(tmp_path):
    archive, baseline = tmp_path / "a.zip", tmp_path / "b.json"
    archive.write_bytes(pack("zip", {"old.plan": PLAN}))
    run("--write-baseline", baseline, archive)
    archive.write_bytes(pack("zip", {"old.plan": PLAN, "new.plan": PLAN}))
    assert [each["file"] for each in report("--baseline", baseline, archive)["findings"]] == [f"{archive}/new.plan"]


def test_a_members_name_leads_nowhere(tmp_path):
    archive = tmp_path / "deep" / "a.tar"
    archive.parent.mkdir()
    archive.write_bytes(pack("tar", {"../up.plan": PLAN, f"{tmp_path}/root.plan": PLAN}))
    assert [each["file"].startswith(f"{archive}/") for each in report(archive)["findings"]] == [True, True]
    assert set(tmp_path.rglob("*")) == {archive, archive.parent}


@pytest.mark.parametrize("kind", KINDS[:3])
def test_an_archive_that_is_cut_anywhere_is_never_clean(kind, tmp_path):
    data = pack(kind, {"q.plan": PLAN, "app": LOG})
    for length in [1024, *random.Random(2).sample(range(300, len(data) * 8 // 10), 12)]:
        (tmp_path / f"a.{kind}").write_bytes(data[:length])
        (tmp_path / "healthy.plan").write_bytes(PLAN)
        assert run(tmp_path).returncode == 2, length


def test_an_archive_of_other_files_is_an_error_only_when_named(tmp_path):
    (tmp_path / "data.zip").write_bytes(pack("zip", {"a.csv": b"1,2\n"}))
    (tmp_path / "q.plan").write_bytes(PLAN)
    assert report(tmp_path)["errors"] == []
    assert "no physical plan or event log found in this archive" in run(tmp_path / "data.zip").stderr
    assert "where one file is needed" in run("normalize", tmp_path / "data.zip").stderr


def test_a_link_that_is_named_like_a_plan_is_reported(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        for name in "q.plan", "latest":
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, "elsewhere"
            archive.addfile(link)
    assert [error["file"] for error in report(tmp_path)["errors"]] == [f"{tmp_path}/a.tar/q.plan"]


def test_a_bomb_meets_a_limit():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("zeros", "w") as member:
        for _ in range(300):
            member.write(bytes(1 << 20))
    assert "more than the limit of 500 times its size" in run("-", stdin=packed.getvalue()).stderr
    nested = PLAN
    for _ in range(4):
        nested = pack("zip", {"a.zip": nested})
    assert "nested deeper than the limit of 3" in run("-", stdin=nested).stderr
