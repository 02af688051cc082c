"""`planlint normalize --output`: a saved plan is replaced whole, and nothing that the user wrote is lost."""

import os
import resource
import signal
import subprocess

import pytest
from support import BINARY, CORPUS, case, run

OLD, NEW = (case(f"missing-pushdown_abs_{twin}").read_text() for twin in ("bad", "fixed"))
EXTENDED = min(CORPUS.glob("*/*.extended.txt")).read_text()


def normal(text):
    return run("normalize", "-", stdin=text).stdout


def save(path, text=NEW):
    return run("normalize", "--output", path, "-", stdin=text)


def test_a_file_is_rewritten_in_place_through_its_link(tmp_path):
    real, link = tmp_path / "real.plan", tmp_path / "link.plan"
    real.write_text("scala> df.explain()\n# ours\n" + OLD)
    real.chmod(0o640)
    link.symlink_to(real.name)
    done = run("normalize", "--output", link, real)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert real.read_text() == "# ours\n" + normal(OLD)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert sorted(tmp_path.iterdir()) == [link, real]


@pytest.mark.parametrize(
    ("saved", "above", "below"),
    [
        ("", "", ""),
        ("# no line end", "# no line end\n", ""),
        ("# one\n\n  # indented\n" + OLD, "# one\n\n  # indented\n", ""),
        (OLD + "# last", "", "# last\n"),
        (OLD.replace("\n(2) ", "\n# about the filter\n(2) "), "# about the filter\n", ""),
        (("# windows\n" + OLD).replace("\n", "\r\n"), "# windows\n", ""),
        ("# with logical plans\n" + EXTENDED, "# with logical plans\n", ""),
        ("# cut off\n" + OLD[: OLD.index("PushedFilters")], "# cut off\n", ""),
    ],
)
def test_comments_stay(tmp_path, saved, above, below):
    path = tmp_path / "a.plan"
    path.write_bytes(saved.encode())
    for _ in range(2):
        assert save(path).returncode == 0
        assert path.read_text() == above + normal(NEW) + below


def test_a_comment_that_the_input_has_too_is_not_doubled(tmp_path):
    for _ in range(2):
        save(tmp_path / "a.plan", "# ours\n" + NEW)
    assert (tmp_path / "a.plan").read_text() == "# ours\n" + normal(NEW)


@pytest.mark.parametrize("text", ["import sys\n", f'PLAN = """\n{OLD}"""\n', f"{OLD}\nTo do: ask why.\n", "PAR1\0\0\0"])
def test_a_file_that_is_no_saved_plan_is_refused(tmp_path, text):
    path = tmp_path / "job.py"
    path.write_text(text)
    done = save(path)
    assert done.returncode == 2 and done.stderr.startswith(f"{path}: error: ")
    assert path.read_text() == text


def test_an_input_without_a_plan_changes_nothing(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("no plan\n")
    assert run("normalize", "--output", path, path).returncode == 2
    assert path.read_text() == "no plan\n"


def test_an_unchanged_plan_is_not_written_again(tmp_path):
    path = tmp_path / "a.plan"
    save(path)
    os.utime(path, (1, 1))
    assert save(path).returncode == 0 and path.stat().st_mtime == 1


def test_a_failed_write_leaves_the_old_plan(tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    path = tmp_path / "a.plan"
    path.write_text(OLD)
    command = [BINARY, "normalize", "--output", path, "-"]
    done = subprocess.run(command, input=NEW, text=True, capture_output=True, preexec_fn=limit_file_size)
    assert done.returncode == 2 and "cannot write the plan" in done.stderr
    assert path.read_text() == OLD and list(tmp_path.iterdir()) == [path]
