"""The Python module, on saved plans. tests/clients has it on real DataFrames."""

import pickle
import sys
import threading
from dataclasses import asdict
from pathlib import Path

import pytest
from saved_frame import SavedFrame
from support import BINARY, ROOT, case, report, shown_fix

sys.path.insert(0, str(ROOT / "src" / "python"))

import planlint

BAD_FILE = case("missing-pushdown_year-function_bad")
BAD = SavedFrame(BAD_FILE.read_text())
GOOD = SavedFrame(case("missing-pushdown_year-function_fixed").read_text())


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    monkeypatch.setenv("PLANLINT", str(BINARY))
    monkeypatch.delenv("PLANLINT_UPDATE", raising=False)
    monkeypatch.chdir(tmp_path)


def test_a_finding_is_the_json_finding():
    (finding,), (expected,) = planlint.check_paths(BAD_FILE), report(BAD_FILE)["findings"]
    fields = {**asdict(finding), "related": list(asdict(finding)["related"])}
    assert fields == {name: expected[name] for name in fields}
    assert repr(finding) == f"<warning: {finding.message} [missing-pushdown]; fix: {shown_fix(expected)}>"


def test_a_report_prints_in_full_and_can_be_pickled():
    result = pickle.loads(pickle.dumps(planlint.check(BAD)))
    assert f"<DataFrame>:{result[0].line}:" in str(result) and "^^^" in str(result)


def test_an_empty_report_shows_what_was_not_checked():
    result = planlint.check(SavedFrame(case("missed-broadcast_no-size-evidence_trap").read_text()))
    assert result == [] and repr(result).startswith("[]\n<not checked: ")
    assert "missed-broadcast" in [entry.rule for entry in result.unchecked]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: planlint.check(SavedFrame("")), "<DataFrame>: "),
        (lambda: planlint.check(BAD, select="missing-pushdwn"), "did you mean 'missing-pushdown'"),
        (lambda: planlint.check(BAD, table_sizes={"t": "big"}), "TABLE=SIZE"),
        (lambda: planlint.check_paths("-absent.plan"), "-absent.plan: "),
        (lambda: planlint.check_paths(), "name a file"),
        (lambda: planlint.assert_clean(SavedFrame(GOOD.texts["formatted"].split("(2) ")[0])), "only part"),
        (lambda: planlint.assert_plan(SavedFrame("no plan"), "a.plan", update=True), "no physical plan"),
        (lambda: planlint.assert_plan(BAD, "a.plan", mask="(", update=True), "--mask"),
    ],
)
def test_trouble_is_an_error(attempt, message):
    with pytest.raises(planlint.PlanlintError, match=message):
        attempt()
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("script", "message"), [(None, "cannot run"), ("kill -TERM $$", "status -15"), ("echo hello", "no report: hello")]
)
def test_a_broken_binary_is_an_error(monkeypatch, tmp_path, script, message):
    monkeypatch.setenv("PLANLINT", str(tmp_path / "broken"))
    if script:
        (tmp_path / "broken").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "broken").chmod(0o755)
    with pytest.raises(planlint.PlanlintError, match=message):
        planlint.check(BAD)


def test_a_path_is_no_dataframe():
    with pytest.raises(TypeError, match="check_paths"):
        planlint.check("daily.plan")


def test_what_other_threads_print_stays_theirs(capsys):
    class Noisy(SavedFrame):
        def explain(self, *, mode):
            neighbour = threading.Thread(target=print, args=["from a neighbour"], kwargs={"flush": True})
            neighbour.start()
            neighbour.join()
            super().explain(mode=mode)

    stdout = sys.stdout
    assert "neighbour" not in planlint.check(Noisy(BAD.texts["formatted"])).plan
    assert sys.stdout is stdout and capsys.readouterr().out == "from a neighbour\n" * 2


def test_sparks_own_error_passes_through():
    stdout = sys.stdout
    with pytest.raises(KeyError):
        planlint.check(type("Failing", (), {"explain": lambda self, mode: {}[mode]})())
    assert sys.stdout is stdout


def test_the_settings_file_applies():
    Path(".planlintrc").write_text("ignore = missing-pushdown\n")
    assert planlint.check(BAD) == []


def test_a_missing_snapshot_fails_until_it_is_saved(monkeypatch):
    for _ in range(2):
        with pytest.raises(AssertionError, match=r"no plan is saved at .*PLANLINT_UPDATE=1"):
            planlint.assert_plan(BAD, "plans/daily.plan")
    monkeypatch.setenv("PLANLINT_UPDATE", "1")
    planlint.assert_plan(BAD, "plans/daily.plan")
    with pytest.raises(AssertionError, match=r"differs from plans/daily\.plan"):
        planlint.assert_plan(GOOD, "plans/daily.plan", update=False)
    monkeypatch.setenv("PLANLINT_UPDATE", "0")
    planlint.assert_plan(BAD, "plans/daily.plan")
    assert planlint.check_paths("plans")[0].rule == "missing-pushdown"


def test_an_update_keeps_comments_and_links():
    comments = "# The daily report\n\n# planlint: ignore missing-pushdown\n"
    Path("real.plan").write_text(comments + GOOD.texts["formatted"])
    Path("link.plan").symlink_to("real.plan")
    for _ in range(2):
        planlint.assert_plan(BAD, "link.plan", update=True)
        assert Path("real.plan").read_text().startswith(comments + "== Physical Plan ==")
    planlint.assert_plan(BAD, "real.plan")


def test_an_update_keeps_the_mode_and_spares_other_files():
    planlint.assert_plan(GOOD, "a.plan", update=True)
    Path("a.plan").chmod(0o600)
    planlint.assert_plan(BAD, "a.plan", update=True)
    assert Path("a.plan").stat().st_mode & 0o777 == 0o600
    Path("job.py").write_text("import sys\n")
    with pytest.raises(planlint.PlanlintError, match="neither a plan nor a comment"):
        planlint.assert_plan(BAD, "job.py", update=True)
    assert Path("job.py").read_text() == "import sys\n"


def test_what_was_not_compared_is_a_warning_at_the_callers_line():
    frame = SavedFrame(case("syntax_forty-columns", "simple").read_text())
    for update in (True, False):
        with pytest.warns(planlint.NotComparedWarning, match=r"(?s)a\.plan.*not compared: .*cut short") as caught:
            planlint.assert_plan(frame, "a.plan", update=update)
        assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_a_plan_that_shows_everything_gives_no_warning():
    planlint.assert_plan(BAD, "a.plan", update=True)
    planlint.assert_plan(BAD, "a.plan")


def test_a_cut_off_plan_neither_matches_nor_is_saved():
    cut = SavedFrame(BAD.texts["formatted"].split("(2) ")[0])
    planlint.assert_plan(BAD, "a.plan", update=True)
    for update in (False, True):
        with pytest.raises(planlint.PlanlintError):
            planlint.assert_plan(cut, "a.plan", update=update)
    planlint.assert_plan(BAD, "a.plan")
