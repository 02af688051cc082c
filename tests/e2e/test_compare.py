"""`planlint compare`: pairing, verdicts and causes."""

import json
import random
import shutil
import zipfile
from html.parser import HTMLParser

import pytest
from made_logs import GIB, MIB, Log, Op, scan, shuffle, task
from support import ROOT, run

LOGS = ROOT / "corpus" / "eventlogs" / "logs"
LOST = {"Reason": "ExceptionFailure", "Class Name": "java.io.IOException", "Description": "reset"}


def totals(table="orders", key="k#1", target=None, day="2024-03-01", before_shuffle=None):
    rows = Op(f"Filter (day#2 = {day})", scan(table, "k#1,day#2", 10**8))
    rows = Op(before_shuffle, rows) if before_shuffle else rows
    plan = Op(f"HashAggregate(keys=[{key}], functions=[count(1)])", shuffle(key, rows, 10**6, GIB), stage=1)
    write = f"Execute InsertIntoHadoopFsRelationCommand file:{target}, false, Parquet, [path={target}], Overwrite, [k]"
    return Op(write, plan, stage=1) if target else plan


def reading(ms=10_000, count=100, scale=1, **more):
    return [task(ms, scanned=scale * 100 * MIB, scanned_rows=scale * 10**6, **more) for _ in range(count)]


def reducing(ms=10_000, count=100, **more):
    return [task(ms, read=10 * MIB, rows=10**4, **more) for _ in range(count)]


def nightly(plan=None, first=None, second=None, cores=100, settings=None, **query):
    plan = plan or totals(target="/lake/totals")
    return Log(cores, settings=settings).query(plan, first or reading(), second or reducing(), **query)


@pytest.fixture
def compare(tmp_path):
    def compare_logs(old, new, ends=True):
        done = run("compare", "--format", "json", old.write(tmp_path / "old"), new.write(tmp_path / "new", ends))
        result = json.loads(done.stdout)
        assert result["errors"] == []
        assert done.returncode == (result["verdict"] == "slower")
        return result

    return compare_logs


def pairs(result):
    return sorted((query["old"], query["new"]) for query in result["queries"])


def waiting(tasks):
    """Twice the time for the same CPU time."""
    for made in tasks:
        made["metrics"]["Executor CPU Time"] //= 2
    return tasks


CAUSES = {
    "plan": lambda: nightly(totals(target="/lake/totals", before_shuffle="Sort [k#1 ASC], true, 0"), reading(20_000)),
    "input": lambda: nightly(first=reading(20_000, scale=2)),
    "skew": lambda: nightly(second=[task(25_000, read=GIB, rows=10**6), *reducing(3_000, 99)]),
    "spill": lambda: nightly(second=reducing(20_000, spill=100 * MIB)),
    "gc": lambda: nightly(second=waiting(reducing(20_000, gc=10_000))),
    "failures": lambda: nightly(second=[task(10_000, reason=LOST), *reducing()]),
    "resources": lambda: nightly(cores=50),
    "driver": lambda: nightly(before=15_000),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_each_cause_alone_and_in_both_directions(compare, cause):
    for old, new, verdict in (nightly(), CAUSES[cause](), "slower"), (CAUSES[cause](), nightly(), "faster"):
        result = compare(old, new)
        [query] = result["queries"]
        assert (result["verdict"], query["verdict"], query["causes"]) == (verdict, verdict, [cause])


def test_the_same_cpu_time_over_more_waiting_is_resources(compare):
    [query] = compare(nightly(), nightly(first=waiting(reading(20_000))))["queries"]
    assert query["causes"] == ["resources"]
    assert "from 33.3 min to 50.0 min and CPU time from 16.7 min to 16.7 min" in query["details"]["resources"]


def test_a_small_difference_counts_only_with_evidence(compare):
    assert compare(nightly(), nightly(first=reading(13_000)))["verdict"] == "same"
    assert compare(nightly(), nightly(first=reading(13_000, scale=2)))["verdict"] == "slower"
    assert compare(nightly(), nightly(first=reading(11_000, scale=2)))["verdict"] == "same"


def test_a_short_query_may_double(compare):
    old, new = (nightly(first=reading(ms), second=reducing(ms)) for ms in (200, 400))
    assert compare(old, new)["queries"][0]["verdict"] == "same"


def test_other_dates_are_no_change_of_plan(compare):
    def on(day, run_id, **more):
        return nightly(totals(f"orders_{day.replace('-', '')}", target=f"/lake/{run_id}/day={day}", day=day), **more)

    [query] = compare(on("2024-03-01", "a3f9c2"), on("2024-12-31", "77b0de", first=reading(20_000, scale=2)))["queries"]
    assert (query["causes"], query["plan_changes"]) == (["input"], [])


@pytest.mark.parametrize("seed", range(8))
def test_queries_pair_in_any_order_with_some_added_and_removed(compare, seed):
    dice = random.Random(seed)
    tables = ["orders", "users", "items", "visits", "returns", "stores"]
    steps = [(table, f"/lake/{table}_totals" if dice.random() < 0.5 else None) for table in tables]
    old, new = dice.sample(steps, 5), dice.sample(steps, 5)

    def log_of(chosen):
        log = Log()
        for table, target in chosen:
            plan = totals(table, target=target, day=f"2024-03-{dice.randint(10, 28)}")
            log.query(plan, reading(count=2), reducing(count=2), description="save at etl.py:7")
        return log

    def place(step, chosen):
        return [chosen.index(step)] if step in chosen else []

    expected = sorted((place(step, old), place(step, new)) for step in {*old, *new})
    assert pairs(compare(log_of(old), log_of(new))) == expected


def test_a_rewritten_query_pairs_by_what_it_writes(compare):
    result = compare(nightly(), nightly(totals("summaries", "day#2", "/lake/totals"), reading(1_000)))
    assert pairs(result) == [([0], [0])]
    assert result["queries"][0]["causes"] == ["plan"]


def test_a_loop_is_one_entry(compare):
    def loop(rounds):
        log = Log()
        for day in range(rounds):
            log.query(totals(day=f"2024-03-1{day}"), reading(count=2), reducing(count=2), description=f"day {day}")
        return log

    [query] = compare(loop(3), loop(6))["queries"]
    assert (query["old"], query["new"], query["causes"]) == ([0, 1, 2], [0, 1, 2, 3, 4, 5], ["input"])
    assert compare(loop(3), loop(1))["queries"][0]["details"]["plan"] == "it ran 3 times, and now 1 time"


def test_a_loop_whose_plan_changed_is_not_taken_for_a_query_added_before_it(compare):
    def loop(log, **shape):
        for day in range(3):
            plan = totals(day=f"2024-03-1{day}", **shape)
            log.query(plan, reading(count=2), reducing(count=2), description="count at NativeMethodAccessorImpl.java:0")
        return log

    extra = Log().query(
        scan("orders", "k#1", 9), reading(count=2), description="count at NativeMethodAccessorImpl.java:0"
    )
    result = compare(loop(Log()), loop(extra, before_shuffle="Generate explode(k#1), [k#1], false, [e#3]"))
    assert pairs(result) == [([], [0]), ([0, 1, 2], [1, 2, 3])]


def stream(batches, ms, rows=1000):
    log = Log()
    for _ in range(batches):
        log.batch(totals(), [task(ms, scanned_rows=rows)], rows=rows, arrival_ms=5_000).wait(5_000 - ms)
    return log.stop_stream()


def test_a_stream_is_judged_by_its_batches_and_not_by_how_long_it_was_left_running(compare):
    assert compare(stream(10, 300), stream(40, 300))["verdict"] == "same"
    result = compare(stream(40, 300), stream(10, 900, rows=3000))
    assert (result["verdict"], [query["causes"] for query in result["queries"]]) == ("slower", [["input"]])


def test_a_run_that_fails_early_is_not_faster(compare):
    failed = nightly(first=reading(100), second=reducing(100), error="java.io.IOException: disk full")
    result = compare(nightly(), failed)
    assert (result["verdict"], result["queries"][0]["causes"]) == ("slower", ["failures"])
    assert "disk full" in result["queries"][0]["details"]["failures"]
    assert compare(Log(), failed)["queries"][0]["causes"] == ["failures"]
    assert compare(failed, nightly())["verdict"] != "slower"


def test_a_log_that_is_cut_off_is_compared_by_what_it_holds(compare):
    whole = nightly().query(totals("users"), reading(60_000), reducing())
    result = compare(whole, nightly(), ends=False)
    assert result["verdict"] == "same" and result["runs"]["new"]["outcome"] == "unfinished"
    assert [note for note in result["notes"] if note.startswith("in the new log")]


def test_time_between_queries_is_the_drivers(compare):
    result = compare(nightly(), nightly().wait(30_000))
    assert (result["verdict"], result["between_queries"], result["queries"][0]["verdict"]) == (
        "slower",
        "slower",
        "same",
    )


def test_jobs_outside_sql_are_compared_too(compare):
    old, new = Log().job(reading(), name="count at a.py:3"), Log().job(reading(30_000, scale=3), name="count at a.py:9")
    assert [(job["verdict"], job["causes"]) for job in compare(old, new)["jobs"]] == [("slower", ["input"])]


def test_only_settings_that_bear_on_speed_are_listed(compare):
    old = {"spark.master": "spark://a:7077", "spark.app.id": "1", "spark.executor.memory": "1g", "spark.my.token": "x"}
    new = {"spark.master": "spark://b:7078", "spark.app.id": "2", "spark.executor.memory": "1024m"}
    changed = Log(settings=new).query(totals(), reading(), settings={"spark.sql.adaptive.enabled": "false"})
    assert compare(nightly(settings=old), changed)["settings"] == [
        {"name": "spark.sql.adaptive.enabled", "old": None, "new": "false"}
    ]


def test_findings_come_and_go(compare):
    result = compare(CAUSES["spill"](), CAUSES["skew"]())
    rules = {side: {finding["rule"] for finding in found} for side, found in result["findings"].items()}
    assert "task-skew" in rules["new"] and "spill" in rules["gone"]


@pytest.mark.parametrize("log", sorted(path for path in LOGS.iterdir() if path.suffix != ".json"), ids=lambda p: p.name)
def test_a_real_run_equals_itself(log):
    result = json.loads(run("compare", "--format", "json", log, log).stdout)
    assert (result["verdict"], result["settings"], result["findings"]) == ("same", [], {"new": [], "gone": []})
    for part in result["queries"] + result["jobs"]:
        assert (part["verdict"], part["old"], part["plan_changes"]) == ("same", part["new"], [])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("union-of-reads", "one-read", "plan"), ("oversized-cluster", "fitted-cluster", "plan")],
)
def test_real_runs_before_and_after_a_fix(old, new, cause):
    result = json.loads(run("compare", "--format", "json", LOGS / f"{old}.zstd", LOGS / f"{new}.zstd").stdout)
    assert [(query["verdict"], query["causes"][0]) for query in result["queries"]] == [("faster", cause)]


def test_real_streams():
    logs = LOGS / "stream-keeping-up.zstd", LOGS / "stream-behind.zstd"
    [stream] = json.loads(run("compare", "--format", "json", *logs).stdout)["queries"]
    assert stream["verdict"] == "slower" and "input" in stream["causes"]


def test_a_run_can_be_in_an_archive_or_a_folder(tmp_path):
    (tmp_path / "folder").mkdir()
    nightly().write(tmp_path / "folder" / "application_1")
    with zipfile.ZipFile(tmp_path / "logs.zip", "w") as archive:
        archive.write(CAUSES["skew"]().write(tmp_path / "new"), "application_2")
    done = run("compare", tmp_path / "folder", tmp_path / "logs.zip")
    assert done.returncode == 1 and "skew: in stage 1 of the new run, one task had 50% of the rows" in done.stdout


def test_what_is_not_one_log_is_refused(tmp_path):
    log = nightly().write(tmp_path / "log")
    shutil.copy(LOGS / "healthy-etl.zstd", tmp_path)
    for other, reason in (tmp_path / "nothing", "cannot read"), (tmp_path, "several applications"):
        done = run("compare", "--format", "json", log, other)
        assert done.returncode == 2 and reason in json.loads(done.stdout)["errors"][0]["message"]
    assert "planlint diff" in run("compare", log, ROOT / "docs" / "examples" / "daily.plan").stderr
    assert "planlint compare" in run("diff", log, log).stderr


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_the_page_says_what_the_json_says_and_keeps_text_as_text(tmp_path):
    name = "<script>alert(1)</script> \x1b[2J"
    logs = nightly().write(tmp_path / "old"), nightly(before=15_000, description=name).write(tmp_path / "new")
    result = json.loads(run("compare", "--format", "json", *logs).stdout)
    page = Page(run("compare", "--format", "html", *logs).stdout)
    assert result["message"] in page.text and result["queries"][0]["details"]["driver"] in page.text
    assert "script" not in page.tags and "<script>alert(1)" in page.text
    assert "\x1b" not in run("compare", *logs).stdout
