"""What the HTML report holds. tests/clients/test_report_page.py looks at it in a browser."""

import json
import re
from html.parser import HTMLParser

import pytest
from hostile import hostile_texts, plan_with
from made_logs import Log, Op, long_stream, scan, task
from made_up import Maker, explain
from support import CORPUS, NEWEST, ROOT, case, report, run

LOGS = [path for path in sorted((ROOT / "corpus" / "eventlogs" / "logs").iterdir()) if path.suffix != ".json"]
BAD = case("redundant-exchange_round-robin-before-join_bad")


class Page(HTMLParser):
    def __init__(self, *arguments, command="check", **options):
        super().__init__()
        self.tags, self.text, self.rows, self.in_cell = [], "", [], False
        self.done = run(command, "--format", "html", *arguments, **options)
        self.feed(self.done.stdout)

    def handle_starttag(self, tag, attributes):
        self.tags.append({"tag": tag, **dict(attributes)})
        if tag == "tr":
            self.rows.append([])
        elif tag == "td":
            self.rows[-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag != "td"

    def handle_data(self, data):
        self.text += data
        if self.in_cell:
            self.rows[-1][-1] += data

    def having(self, attribute):
        return [tag for tag in self.tags if attribute in tag]

    @property
    def outcome(self):
        return re.findall(r'<p class="(?:outcome|exception)[^>]*>([^<]*)', self.done.stdout)

    @property
    def verdict(self):
        (heading,) = [tag for tag in self.tags if tag.get("id") == "verdict"]
        return heading["class"]


@pytest.mark.parametrize("inputs", [[CORPUS], LOGS], ids=["plans", "logs"])
def test_it_has_the_findings_of_the_json_report(inputs):
    keys = "rule", "severity", "fingerprint"
    shown = [[tag["data-" + key] for key in keys] for tag in Page(*inputs).having("data-fingerprint")]
    assert len(shown) > 10
    assert sorted(shown) == sorted([finding[key] for key in keys] for finding in report(*inputs)["findings"])


def test_tree_writes_the_same_page_and_does_not_fail():
    checked, drawn = Page(BAD).done, Page(BAD, command="tree").done
    assert (checked.returncode, drawn.returncode) == (1, 0)
    assert checked.stdout == drawn.stdout


def test_it_refers_to_nothing_outside():
    page = Page(BAD)
    assert page.having("src") == page.having("href") == []
    assert not re.search(r"https?:|url\(|@import", page.done.stdout)
    (policy,) = page.having("http-equiv")
    assert policy["content"].startswith("default-src 'none';") and "unsafe" not in policy["content"]


def markup(page):
    return {(tag["tag"], name) for tag in page.tags for name in tag if not name.startswith("data-")}


@pytest.mark.parametrize("text", hostile_texts())
def test_names_and_literals_add_no_markup(text):
    page = Page("-", "--stdin-filename", text, stdin=plan_with(text))
    assert markup(page) <= markup(Page("-", stdin=plan_with("harmless")))
    assert [tag["tag"] for tag in page.tags if tag["tag"] in ("style", "script")] == ["style", "script"]
    assert f"Note: {text}" in page.text
    assert [tag["data-path"] for tag in page.having("data-path")] == [text]


def test_only_input_that_was_wholly_judged_looks_clean(tmp_path):
    healthy = explain(Maker().table("orders"))
    (tmp_path / "healthy.plan").write_text(healthy)
    assert Page("-", stdin=healthy).verdict == "clean"
    assert Page(BAD).verdict == "warning"
    assert Page(case("missed-broadcast_no-size-evidence_trap")).verdict == "unsure"
    assert Page("-", stdin=healthy.split("\n\n")[0]).verdict == "incomplete"
    for arguments in ["-"], [tmp_path / "healthy.plan", tmp_path / "absent"], ["--select", "nothing", "-"]:
        page = Page(*arguments, stdin="no plan here")
        assert (page.verdict, page.done.returncode) == ("incomplete", 2)
        assert page.done.stderr.split("error: ")[1].strip() in page.text


def test_secrets_stay_out(tmp_path):
    line = (
        "Scan JDBCRelation(t) [url=jdbc:postgresql://db/shop?user=etl&password=hunter2] [k#1] ReadSchema: struct<k:int>"
    )
    log = Log(settings={"spark.hadoop.fs.s3a.secret.key": "hunter2"})
    log.query(Op(line), [task(5000)], description="load with password=hunter2")
    log.job([task(10)], name="token=hunter2", error="refused: jdbc:mysql://etl:hunter2@db/shop")
    for page in Page(log.write(tmp_path / "log")), Page("-", stdin=f"== Physical Plan ==\n{line}\n"):
        assert "user=etl&password=***" in page.text
        assert "hunter2" not in page.done.stdout


def test_a_report_in_a_folder_is_not_taken_for_a_plan(tmp_path):
    (tmp_path / "query.plan").write_text(BAD.read_text())
    before = report(tmp_path)
    pages = [Page(BAD), Page("-", stdin="no plan here"), Page(case("syntax_literals-like-plans"))]
    for number, page in enumerate(pages):
        (tmp_path / f"{number}.html").write_text(page.done.stdout)
    assert report(tmp_path) == before


def test_a_reused_subquery_points_at_its_original():
    operators = Page(case("syntax_subqueries-static", "simple")).having("data-words")
    reusers = [op for op in operators if op["data-title"] == "ReusedSubquery"]
    originals = [operators[int(op["data-reuses"])] for op in reusers]
    assert {op["data-title"] for op in originals} == {"Subquery"}
    assert len({op["data-line"] for op in originals}) == 2


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("inputs", [[NEWEST], LOGS], ids=["plans", "logs"])
def test_it_says_all_that_the_text_says(inputs):
    """Each line of the text, but for quoted plan lines and for the places and headings that lines start with."""
    lead = re.compile(
        r"^\s*(\S+: )?((error|warning|info|note|not checked|cost|likely cause|fix|gain|also|at|from): +)?"
    )
    rule = re.compile(r" \[[a-z]+(-[a-z]+)*\]$")
    lines = [line for line in run(*inputs).stdout.splitlines() if not re.match(r"[\s\d]*\|", line)]
    said = {squeezed(rule.sub("", lead.sub("", line))) for line in lines}
    shown = squeezed(Page(*inputs).text)
    assert len(said) > 50 and [line for line in said if line not in shown] == []


@pytest.mark.parametrize("log", LOGS, ids=lambda path: path.name)
def test_it_says_all_that_the_summary_says(log):
    head, *blocks = run("summary", log).stdout.split("\n\n")
    page = Page(log)
    first, *totals = head.splitlines()
    said = [*first.split(": ", 1)[1].split(", "), *(line.removeprefix("  note: ") for line in totals)]
    for block in blocks:
        title, *lines = block.splitlines()
        said.append(title.split(" (")[0])
        if title == "settings":
            said += lines
            continue
        for line in lines[1:]:
            cells = re.split(r"  +", line.strip())
            assert any(is_within(cells, row) for row in page.rows), line
    assert [words for words in said if words.strip() not in page.text] == []


def is_within(cells, row):
    rest = map(squeezed, row)
    return all(cell in rest for cell in cells)


def test_a_long_stream_makes_a_small_page(tmp_path):
    page = Page(long_stream(3000).write(tmp_path / "log"))
    assert len(page.done.stdout) < 500_000
    assert 1 <= len([tag for tag in page.tags if tag.get("class") == "plan"]) <= 4
    assert "3,000 batches" in page.text and "from 1,000 to 3,000,000" in page.text


def test_of_many_queries_it_draws_the_slowest_and_those_that_failed_or_have_findings(tmp_path):
    log = Log(cores=1)
    table = Op("LocalTableScan [k#1]")
    log.query(Op("CartesianProduct", scan("a", "k#1", 10**6), scan("b", "j#2", 10**6)), [task(1001)])
    log.query(table, [task(1)], error="ValueError: no")
    for number in range(2, 600):
        log.query(table, [task(1000 + number)])
    page = Page(log.write(tmp_path / "log"), "--select", "cartesian-product")
    drawn = [int(tag["data-plan"]) for tag in page.tags if tag.get("class") == "plan"]
    assert drawn == [0, 1, *range(501, 600)]
    assert [tag["data-op"] for tag in page.having("data-op")][:1] == ["0"]


def changes_in(final, initial):
    lines = ["AdaptiveSparkPlan isFinalPlan=true", "+- == Final Plan ==", *("   " + line for line in final)]
    lines += ["+- == Initial Plan ==", *("   " + line for line in initial)]
    page = Page("-", stdin="\n".join(["== Physical Plan ==", *lines, ""]))
    return [(op["data-title"], op["data-change"]) for op in page.having("data-change")]


def test_a_join_is_marked_as_removed_only_when_nothing_could_stand_for_it():
    join = ["SortMergeJoin [a#1], [b#2], Inner", ":- LocalTableScan [a#1]", "+- LocalTableScan [b#2]"]
    assert changes_in(["LocalTableScan <empty>, [a#1, b#2]"], join) == [("SortMergeJoin", "removed by AQE")]
    assert changes_in(join, join) == []
    removed = Page(case("aqe-join-change_removed-as-empty_trap")).having("data-change")
    assert [op["data-change"] for op in removed] == ["removed by AQE"]
    assert changes_in(["VendorsOwnStep [a#1, b#2]"], join) == []
    assert changes_in(["ReusedExchange [a#1, b#2], Exchange SinglePartition, [plan_id=3]"], join) == []
    semi = [join[0].replace("Inner", "LeftSemi"), *join[1:]]
    shuffle = "Exchange SinglePartition, ENSURE_REQUIREMENTS, [plan_id=3]"
    once = ["Union", f":- {shuffle}", f":  +- {semi[0]}", *(":     " + line for line in semi[1:])]
    again = [f"+- {shuffle}", "   +- SortMergeJoin [c#3], [d#4], LeftSemi"]
    again += ["      :- LocalTableScan [c#3]", "      +- LocalTableScan [d#4]"]
    assert changes_in([*once, f"+- ReusedExchange [c#3], {shuffle}"], once + again) == []


def test_a_stage_that_was_cancelled_has_not_failed(tmp_path):
    log = Log().job([task(1000)], error="Job 0 cancelled because SparkContext was shut down")
    log.events[-2]["Stage Info"]["Failure Reason"] = log.events[-1]["Job Result"]["Exception"]["Message"]
    outcomes = {tag["data-outcome"] for tag in Page(log.write(tmp_path / "log")).having("data-outcome")}
    assert outcomes == {"succeeded", "cancelled"}


def test_findings_of_logs_point_at_their_operators():
    findings = [each for each in report(*LOGS)["findings"] if each["node"] is not None and not each["folded_into"]]
    marked, fingerprint = set(), None
    for tag in Page(*LOGS).tags:
        fingerprint = tag["data-fingerprint"] if tag["tag"] == "details" else fingerprint
        if "data-op" in tag:
            marked.add(fingerprint)
    assert len(findings) > 10 and {each["fingerprint"] for each in findings} <= marked


def test_a_line_s_elapsed_time_counts_overlapping_stages_once(tmp_path):
    log = Log(cores=2, settings={"spark.planlint.run": "1"})
    for _ in range(2):
        log.job([task(4000), task(4000)]).wait(-1000)
    for event in log.events:
        if event["Event"].endswith("JobStart"):
            event["Stage Infos"] = [{"Stage ID": event["Stage IDs"][0], "Stage Name": "count at etl.py:7"}]
    (row,) = [row for row in Page(log.wait(1000).write(tmp_path / "log")).rows if row[-1:] == ["etl.py:7 count"]]
    assert row[:3] == ["7.0 s", "8.0 s", "16.0 s"]


@pytest.mark.parametrize("text", hostile_texts())
def test_a_log_s_names_add_no_markup(text, tmp_path):
    def page_of(name):
        log = Log(spark=name, settings={"spark.sql.shuffle.partitions": name})
        log.events[2] |= {"App Name": name, "App ID": name}
        log.batch(Op("LocalTableScan [k#1]"), [task(10)], rows=1, arrival_ms=10)
        log.events[-1]["progress"]["name"] = name
        log.add("ExecutorRemoved", {"Executor ID": "1", "Timestamp": log.now, "Removed Reason": name})
        log.query(Op("LocalTableScan [k#1]"), [task(10)], description=name).job([task(10)], name=name, error=name)
        return Page(log.write(tmp_path / "log"))

    assert markup(page_of(text)) <= markup(page_of("harmless"))


def test_a_failure_that_the_application_survived_is_not_why_it_ended(tmp_path):
    log = Log().job([task(1000)], error="ValueError: no").job([task(1000)])
    assert Page(log.write(tmp_path / "log")).outcome == [
        "Succeeded in 2.0 s, though 1 job failed",
        "in job 0: ValueError: no",
    ]
    log.add("ApplicationEnd", {"Timestamp": log.now, "ExitCode": 3})
    assert Page(log.write(tmp_path / "log", ends=False)).outcome == ["Failed after 2.0 s", "exit code 3"]


def test_a_query_of_spark_3_3_has_failed_if_one_of_its_jobs_has(tmp_path):
    log = Log(spark="3.3.1").query(Op("LocalTableScan [k#1]"), [task(1000)])
    del log.events[-1]["errorMessage"]
    log.events[-2]["Job Result"] = {"Result": "JobFailed", "Exception": {"Message": "ValueError: no"}}
    page = Page(log.write(tmp_path / "log"))
    assert page.outcome == ["Failed after 1.0 s in query 0", "ValueError: no"] and "FAILED: report" in page.text
    [application] = json.loads(run("summary", "--format", "json", tmp_path / "log").stdout)["applications"]
    assert application["queries"][0]["status"] == "failed"
