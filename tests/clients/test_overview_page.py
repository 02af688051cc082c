"""The HTML report of event logs and of several inputs, in a browser."""

import pytest
from made_logs import Log, Op, long_stream, task
from selenium.webdriver import Keys
from support import ROOT, case, report

LOGS = ROOT / "corpus" / "eventlogs" / "logs"
SKEWED = LOGS / "eventlog_v2_null-key-skew"
TABLE = Op("LocalTableScan [k#1]")
BAD_ROW = {"Reason": "ExceptionFailure", "Class Name": "ValueError", "Description": "bad row"}


def on_the_first_screen(browser, selector):
    """The text of an element that is wholly in view, and not clipped."""
    is_in_view = """
    const [it] = arguments, { top, bottom, right } = it.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight && right <= innerWidth && it.scrollWidth <= it.clientWidth;
    """
    assert browser.script(is_in_view, browser.one(selector)), selector
    return browser.one(selector).text


def column(browser, table, number):
    return browser.texts(f".{table} tbody td:nth-child({number})")


def fail_a_query(log):
    """Its stage ends with the error, as Spark's does."""
    error = "ValueError: bad row"
    log.query(TABLE, [task(3000), task(9000, reason=BAD_ROW)], error=error)
    stage_end, job_end = log.events[-3:-1]
    stage_end["Stage Info"]["Failure Reason"] = error
    job_end["Job Result"] = {"Result": "JobFailed", "Exception": {"Message": error}}
    return log


@pytest.mark.parametrize("size", [(1400, 850), (390, 800)])
def test_a_failed_application_says_where_and_why(browser, tmp_path, size):
    log = fail_a_query(Log(cores=2).query(TABLE, [task(1000)]))
    browser.report(log.write(tmp_path / "log"), size=size)
    assert browser.driver.title == "made: failed · planlint"
    assert on_the_first_screen(browser, "#headline .outcome") == "Failed after 10.0 s in stage 1 of query 1"
    assert "bad row" in on_the_first_screen(browser, "#headline .exception")
    assert on_the_first_screen(browser, ".finding[open] > .fix")
    assert browser.texts(".run-timeline [data-outcome=failed] :is(.state, .spread)") == [
        "failed",
        "1 of 2 tasks done, 1 attempt failed: 3.0 s",
    ]
    assert browser.script("return document.documentElement.scrollWidth") <= size[0]


def test_each_stage_that_a_failure_hit_opens_it(browser, tmp_path):
    browser.report(fail_a_query(fail_a_query(Log(cores=2))).write(tmp_path / "log"))
    assert "it hit stages 0 and 1" in browser.one(".finding[open]").text
    for stage in "1", "0":
        browser.click(f".run-timeline [data-stage='{stage}']")
        assert "it hit stages 0 and 1" in browser.one(".finding[open]").text
        assert browser.texts("#plan-timeline [aria-current=true] b") == [f"Stage {stage} failed"]
        browser.click("#to-input")


def test_a_stuck_application_says_what_it_waits_for(browser, tmp_path):
    log = Log(cores=4).query(TABLE, [task(1000), task(1000), task(1000), task(300_000)])
    del log.events[-4:]  # the ends of the last task, its stage, its job and its query
    log.add("ExecutorAdded", {"Timestamp": log.now, "Executor ID": "2", "Executor Info": {"Total Cores": 1}})
    browser.report(log.write(tmp_path / "log", ends=False))
    outcome = on_the_first_screen(browser, "#headline .outcome")
    assert outcome == "Unfinished: the log ends after 5.0 min in stage 0 of query 0"
    assert "3 of 4 tasks done, 1 running" in on_the_first_screen(browser, "#headline .progress")
    assert on_the_first_screen(browser, ".run-timeline .state") == "unfinished"


def test_queries_sort_and_filter_and_lead_to_their_plans(browser, tmp_path):
    log = Log(cores=1)
    for number, ms in enumerate([900, 130_000, 40, 7000, 2000]):
        log.query(TABLE, [task(ms)], description=f"{'load' if number % 2 else 'report'} {number}")
    browser.report(log.write(tmp_path / "log"), "--select", "task-skew")
    assert " ".join(on_the_first_screen(browser, ".spenders tr:first-child").split()) == "query 1: load 1 2.2 min 93%"
    assert column(browser, "queries", 2) == ["2.2 min", "7.0 s", "2.0 s", "0.90 s", "40 ms"]
    for _ in range(2):
        browser.click(".queries th:nth-child(2) button")
    assert column(browser, "queries", 1) == ["2", "0", "4", "3", "1"]
    browser.one(".queries .filter").send_keys("report")
    assert column(browser, "queries", 1) == ["2", "0", "4"]
    browser.all(".queries tbody tr")[2].send_keys(Keys.ENTER)
    assert browser.driver.title == "made, query 4 · planlint"
    browser.driver.back()
    browser.wait(browser.one("#overview").is_displayed)
    assert column(browser, "queries", 1) == ["2", "0", "4"]


def test_a_reload_keeps_the_view(browser):
    browser.report(SKEWED, LOGS / "healthy-etl.zstd")
    browser.press("n")
    before = browser.driver.title, browser.selection(), browser.texts("[open] > summary .message")
    browser.driver.refresh()
    browser.settle()
    assert (browser.driver.title, browser.selection(), browser.texts("[open] > summary .message")) == before
    browser.click("#to-index")
    browser.driver.refresh()
    assert browser.one("#index").is_displayed()


def test_a_query_shows_shares_of_time_and_the_spread_of_tasks(browser):
    browser.report(SKEWED)
    assert not browser.one("#drawing").is_displayed() and len(browser.all(".run-timeline .stage-row")) == 5
    browser.click(".run-timeline [data-stage='6']")
    assert browser.selection().startswith("SortMergeJoin") and browser.texts("[open] > summary .rule") == ["task-skew"]
    assert browser.texts("[aria-selected=true] .time") == ["stage 6: 72% of the time"]
    assert browser.texts("#drawing .share") == ["9%", "19%", "72%"]
    assert browser.texts("#drawing .warning[aria-current=true] .spread") == ["64 tasks: median 0.30 s, slowest 11.2 s"]
    browser.click("#drawing [data-stage='3']")
    assert browser.selection() == "Scan (1)"
    assert "3.3 s, 7% · stage 3: 19%" in browser.texts(".marked .time")


def test_the_axis_gives_the_time_of_the_bars(browser, tmp_path):
    browser.report(Log(cores=1).wait(20_000).job([task(40_000)]).wait(15_000).write(tmp_path / "log"))
    assert browser.texts("#overview .tick") == ["0", "20 s", "40 s", "60 s"]
    boxes = "return Array.from(document.querySelectorAll(arguments[0]), (it) => it.getBoundingClientRect())"
    (bar,) = browser.script(boxes, "#overview .span")
    ticks = [box["left"] + box["width"] / 2 for box in browser.script(boxes, "#overview .tick")]
    assert (bar["left"], bar["right"]) == pytest.approx((ticks[1], ticks[3]), abs=1.5)


def test_a_healthy_plan_opens_where_the_time_was_spent(browser):
    browser.report(SKEWED, "--select", "cartesian-product")
    browser.click(browser.all(".spenders .leads td")[0])
    assert browser.selection() and "stage 6: 72%" in browser.texts("[aria-selected=true] .time")[0]


def test_a_stream_is_one_entry_with_charts(browser, tmp_path):
    browser.report(long_stream(500).write(tmp_path / "log"))
    assert on_the_first_screen(browser, ".stream h2").lower() == 'stream "clicks"500 batches, stopped'
    assert browser.texts("figcaption .measure") == ["batch time", "rows in", "state rows"]
    assert "from 1,000 to 500,000" in on_the_first_screen(browser, "figure:last-child")
    assert browser.all(".queries") == [] and len(browser.all("#overview .stage-row")) < 10
    browser.click(browser.all(".stream .chip")[-1])
    assert browser.driver.title == "made, query 499 · planlint"


def test_a_log_of_many_stages_and_no_queries(browser, tmp_path):
    log = Log(cores=1)
    for number in range(1000):
        log.job([task(90_000 if number == 900 else 1000)])
    browser.report(log.write(tmp_path / "log"))
    assert browser.one("#overview .stage-count").text == "300 of 1,000 stages"
    assert browser.texts(".stage-row[data-stage='900'] .share") == ["8%"]


def test_every_finding_of_every_log_can_be_chosen(browser):
    step_through = """
    const shown = [], one = (selector) => document.querySelector(selector);
    for (let left = arguments[0]; left; left--) {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "n", bubbles: true }));
      const mark = one(".finding[open] .marks .link")?.textContent;
      shown.push([one(".finding[open]").dataset.fingerprint, !mark || mark === one("#inspector h2").textContent]);
    }
    return shown;
    """
    logs = [path for path in sorted(LOGS.iterdir()) if path.suffix != ".json"]
    expected = [[each["fingerprint"], True] for each in report(*logs)["findings"] if not each["folded_into"]]
    browser.report(*logs)
    assert len(expected) > 15 and sorted(browser.script(step_through, len(expected))) == sorted(expected)


def test_a_folder_opens_on_its_applications_with_the_most_wasteful_first(browser, tmp_path):
    quick = Log().job([task(41, reason=BAD_ROW)], error="ValueError: bad row")
    quick.write(tmp_path / "application_1")
    skewed = Log().job([task(2000, rows=1000)] * 99 + [task(4_440_000, rows=10**8, read=10**10)])
    skewed.events[2]["App Name"] = "nightly load"
    skewed.write(tmp_path / "application_2")
    browser.report(tmp_path)
    assert browser.texts("#index .application") == ["nightly load", "made"]
    assert browser.texts("#index .outcome") == ["succeeded", "failed"]
    assert on_the_first_screen(browser, "#index tbody tr:first-child .impact").endswith(" min")
    browser.click("#verdict [data-outcome=failed]")
    browser.click("#index .name")
    assert browser.one("#headline .outcome").text.startswith("Failed")
    assert browser.texts("#findings .rule") == [each["rule"] for each in report(tmp_path / "application_1")["findings"]]


def test_each_input_has_its_own_findings_and_notes(browser, tmp_path):
    def choose(number):
        browser.click(browser.all("#index .name")[number])

    faulty, unsized = case("missing-pushdown_year-function_bad"), case("missed-broadcast_no-size-evidence_trap")
    (tmp_path / "notes.txt").write_text("no plan here")
    browser.report(unsized, faulty, tmp_path / "notes.txt")
    assert "1 error kept more from being checked" in browser.one("#verdict").text
    assert [row.text for row in browser.all("#index th") if row.is_displayed()][:2] == ["input", "findings"]
    choose(0)
    assert "no physical plan" in browser.one("#failures").text and not browser.one("#drawing").is_displayed()
    browser.click("#to-index")
    choose(1)
    assert browser.selection().startswith("Filter") and browser.all("#sidebar .note") == []
    browser.click("#to-index")
    choose(2)
    assert "no sizes" in browser.one("#unchecked").text and browser.all("#sidebar .finding") == []
