"""`planlint normalize`: stable bytes that lint as the input did."""

import re
from pathlib import Path

import pytest
from support import CORPUS, case, report, run

RERUNS = Path(__file__).parent / "reruns"
SCAN = "+- LocalTableScan [a#71, s#72]\n"


def normal(text, *options):
    done = run("normalize", *options, "-", stdin=text)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("mode", ["formatted", "simple"])
@pytest.mark.parametrize("version", ["3.5", "4.1"])
def test_two_spark_processes_give_the_same_bytes(version, mode):
    fresh, used = ((RERUNS / version / f"{process}.{mode}.txt").read_text() for process in ("fresh", "used"))
    assert fresh != used
    assert normal(fresh) == normal(used)


@pytest.mark.parametrize("version", ["3.5", "4.1"])
def test_the_initial_plan_is_the_same_after_a_run(version):
    fresh, ran = (RERUNS / version / f"{process}.formatted.txt" for process in ("fresh", "ran"))
    assert "Final Plan" in ran.read_text()
    assert normal(fresh.read_text(), "--plan", "initial") == normal(ran.read_text(), "--plan", "initial")
    assert run("diff", "--plan", "initial", fresh, ran).returncode == 0
    assert run("diff", fresh, ran).returncode == 1


@pytest.mark.parametrize(
    ("source", "stored", "options"),
    [("used.simple.txt", "simple.plan", []), ("ran.formatted.txt", "initial.plan", ["--plan", "initial"])],
)
def test_the_stored_format_never_changes(source, stored, options):
    """Users keep such files, so a failure here calls for a fix and not for a new fixture."""
    assert normal((RERUNS / "4.1" / source).read_text(), *options) == (RERUNS / stored).read_text()
    assert run("diff", *options, RERUNS / stored, RERUNS / "4.1" / source).returncode == 0


@pytest.mark.parametrize("version", sorted(folder.name for folder in CORPUS.iterdir() if folder.is_dir()))
def test_the_corpus_keeps_its_meaning_and_its_findings(version, tmp_path):
    paths = sorted((CORPUS / version).glob("*.txt"))
    for path in paths:
        text = normal(path.read_text())
        (tmp_path / path.name).write_text(text)
        assert normal(text) == text, path
        assert not re.search(r" $", text, re.M), path
        assert run("diff", path, tmp_path / path.name).returncode == 0, path

    def outcome(files):
        return [(Path(f["file"]).name, f["rule"], f["severity"], f["fingerprint"]) for f in report(*files)["findings"]]

    assert outcome(tmp_path / path.name for path in paths) == outcome(paths) != []


@pytest.mark.parametrize("choice", ["initial", "final"])
@pytest.mark.parametrize("mode", ["formatted", "simple"])
@pytest.mark.parametrize("name", ["cache-in-cache", "subqueries-adaptive", "dynamic-pruning-adaptive", "recursive-cte"])
def test_one_plan_of_two(name, mode, choice):
    path = case(f"syntax_{name}", mode)
    text = normal(path.read_text(), "--plan", choice)
    assert "Initial Plan" not in text
    assert ("QueryStage" in text) == (choice == "final")
    assert normal(text, "--plan", choice) == text
    assert run("diff", "--strict", "--plan", choice, path, "-", stdin=text).returncode == 0


def test_wrappers_and_chatter_go_and_comments_stay():
    plan = case("missing-pushdown_abs_bad").read_text()
    logged = "".join(f"26/03/14 09:00:01 INFO Report: {line}\r\n" for line in plan.splitlines())
    comments = "# see ticket ABC#123\n# planlint: ignore missing-pushdown\n"
    assert normal("starting\n" + logged + "done\n") == normal(plan)
    assert normal(comments + plan + "# the end\n") == comments + normal(plan) + "# the end\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Filter (s#72 = Brand#23)", "Filter (s#1 = Brand#23)"),
        ("Filter s#72 IN (amalg #14,x#7)", "Filter s#1 IN (amalg #14,x#7)"),
        ("Filter (s#72 = jo@cafe12)", "Filter (s#1 = jo@cafe12)"),
        ("Project [a#71 AS 30 days #90L]", "Project [a#1 AS 30 days #2L]"),
        (
            "Filter ((rand(-5019283746556473829) < rand(912837465019283746)) OR (rand(-5019283746556473829) > 0))",
            "Filter ((rand(<seed1>) < rand(<seed2>)) OR (rand(<seed1>) > 0))",
        ),
        ("Filter (s#72 = s#1)", "Filter (s#2 = s#1)"),
        ("Filter (rand(42) < 0.5)", "Filter (rand(42) < 0.5)"),
        ("MapElements Job$$Lambda$41/0x0000000801@5e3d57c7, obj#9", "MapElements Job$$Lambda$<hash1>, obj#1"),
        ("WriteToDataSourceV2 org.x.MicroBatchWrite@79bb0a86", "WriteToDataSourceV2 org.x.MicroBatchWrite@<hash1>"),
        (
            "StateStoreSave state info [ runId = 4ababb25-4340-4d68-9127-495da7f7ce9f]",
            "StateStoreSave state info [ runId = <uuid1>]",
        ),
    ],
)
def test_what_is_rewritten(line, expected):
    assert normal(f"== Physical Plan ==\n{line}\n{SCAN}").splitlines()[1] == expected


def test_a_header_that_lost_its_plan_stays():
    text = f"== Physical Plan ==\nFilter a#71\n{SCAN}\n== Physical Plan ==\nit failed\n"
    assert run("--strict", "-", stdin=run("normalize", "-", stdin=text).stdout).returncode == 2


def test_masks_hide_matches_but_not_ids():
    text = f"== Physical Plan ==\nFilter ((a#71 = 2030) AND (s#72 = /tmp/x9))\n{SCAN}".replace("#71", "#7100")
    options = "--mask", "[0-9]{4}", "--mask", "/tmp/[a-z0-9]+|mask"
    masked = normal(text, *options)
    assert masked.splitlines()[1] == "Filter ((a#1 = <masked>) AND (s#2 = <masked>))"
    assert normal(masked, *options) == masked


@pytest.mark.parametrize(
    ("arguments", "text", "reason"),
    [
        (["-"], "hello", "no physical plan"),
        (["--mask", r"\d+", "-"], "", "write [0-9]"),
        (["a", "b"], "", "one file"),
    ],
)
def test_trouble_prints_no_plan(arguments, text, reason):
    done = run("normalize", *arguments, stdin=text)
    assert (done.returncode, done.stdout) == (2, "")
    assert reason in done.stderr


def test_control_characters_are_spelled_out(tmp_path):
    text = f"# a\x07\n== Physical Plan ==\nFilter (s#72 = a\x01\x08\x9b\u202e\t\u00e9)\n{SCAN}"
    saved = normal(text)
    assert saved.splitlines()[:3:2] == ["# a\\x07", "Filter (s#1 = a\\x01\\x08\\x9b\\u202e\t\u00e9)"]
    assert normal(saved) == saved
    (tmp_path / "saved.plan").write_text(saved)
    assert run("diff", tmp_path / "saved.plan", "-", stdin=text).returncode == 0
    assert run("diff", tmp_path / "saved.plan", "-", stdin=text.replace("\x01", "\x02")).returncode == 1


def test_a_cut_off_plan_is_not_saved_in_silence():
    whole = case("missing-pushdown_abs_bad").read_text()
    cut = whole[: whole.index("PushedFilters")]
    lenient, strict = run("normalize", "-", stdin=cut), run("normalize", "--strict", "-", stdin=cut)
    assert lenient.returncode == 0 and lenient.stdout and "warning: the plan is cut off" in lenient.stderr
    assert (strict.returncode, strict.stdout) == (2, "") and "error: the plan is cut off" in strict.stderr
    assert normal(whole, "--strict")
