"""The HTML report in Chromium."""

import html
import random

import pytest
from hostile import hostile_texts, plan_with
from made_logs import Log, task
from made_up import Maker, explain, wide
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select
from support import NEWEST, ROOT, case, report, run, shown_fix
from test_limits import chain

LOGS = ROOT / "corpus" / "eventlogs" / "logs"
TWO_FINDINGS = case("redundant-exchange_round-robin-before-join_bad")
TWO_RULES = "--select", "redundant-exchange,missed-broadcast"
ROOMY = (2400, 3000)


def title(finding):
    return f"{finding['operator']} ({finding['node']})"


@pytest.mark.parametrize("size", [(1400, 850), (900, 640), (390, 800)])
def test_it_opens_on_the_worst_finding(browser, size):
    worst = report(TWO_FINDINGS)["findings"][0]
    browser.report(TWO_FINDINGS, size=size)
    assert browser.selection() == title(worst)
    assert browser.texts("[aria-selected=true] .problem") == [worst["message"]]
    assert browser.texts(".finding[open] > .fix") == [shown_fix(worst)]
    assert browser.script("return document.documentElement.scrollWidth") == size[0]


def test_a_finding_leads_to_its_operator_and_back(browser):
    first, second = report(TWO_FINDINGS, *TWO_RULES)["findings"]
    browser.report(TWO_FINDINGS, *TWO_RULES)
    browser.click(".finding:not([open]) summary")
    assert browser.selection() == title(second)
    assert "Left keys: [customer_id#" in browser.one("#inspector pre").text
    assert browser.one(".finding[open] > .fix").text == shown_fix(second)
    browser.click("#fit")
    browser.click(".box.warning[aria-selected=false]")
    assert browser.one(".finding[open] > .fix").text == shown_fix(first)


def test_routine_operators_are_hidden_until_asked_for(browser):
    make = Maker()
    browser.report("-", stdin=explain(make.join(make.table("a"), make.table("b"), False)), size=ROOMY)
    assert browser.texts(".words") == ["sort-merge join"] + ["shuffle", "filter", "read"] * 2
    browser.click("#all")
    assert len(browser.all(".words")) == 13


def test_folding_hides_the_inputs_and_keeps_their_severity_in_sight(browser):
    browser.report(TWO_FINDINGS, *TWO_RULES, size=ROOMY)
    before = sorted(browser.texts(".words"))
    browser.click(browser.all(".box")[1])
    place = browser.one("[aria-selected=true]").rect
    browser.click("[aria-selected=true] .fold")
    folded = browser.one(".box[aria-expanded=false]")
    assert "warning" in folded.get_attribute("class") and "folded" in folded.text
    assert folded.rect == pytest.approx(place, abs=1)
    assert browser.all(".problem") == []
    browser.click("[aria-selected=true] .fold")
    assert sorted(browser.texts(".words")) == before
    browser.click("[aria-selected=true] .fold")
    browser.click(".finding:not([open]) summary")
    assert browser.selection().startswith("SortMergeJoin")


def test_search_steps_through_hidden_operators_too(browser):
    browser.report("-", stdin=explain(wide(30)))
    browser.press("/", "columnarTOrow")
    assert browser.one("#matches").text == "1 of 30"
    first = browser.selection()
    browser.press(Keys.ENTER)
    assert browser.one("#matches").text == "2 of 30"
    assert browser.selection() != first and browser.selection().startswith("ColumnarToRow")
    browser.press("zz")
    assert browser.one("#matches").text == "0 found"


def test_the_overview_leads_to_tables(browser):
    browser.report(TWO_FINDINGS)
    assert browser.texts(".chip") == ["orders", "customers", "shuffle ×4", "sort-merge join"]
    browser.click(browser.all(".chip")[1])
    assert browser.selection().startswith("Scan") and browser.texts("[aria-selected=true] .essentials") == ["customers"]


def test_the_keyboard(browser):
    first, second = report(TWO_FINDINGS, *TWO_RULES)["findings"]
    browser.report(TWO_FINDINGS, *TWO_RULES)
    browser.press("n")
    assert browser.selection() == title(second)
    browser.press(Keys.UP, Keys.RIGHT, Keys.UP)
    assert browser.texts("[aria-selected=true] .essentials") == ["customers"]
    browser.press(Keys.DOWN, Keys.DOWN, " ")
    assert browser.selection() == title(second) and browser.all("[aria-selected=true][aria-expanded=false]")
    browser.press("p")
    assert browser.selection() == title(first)
    browser.press("?")
    assert browser.one("#help").is_displayed()
    browser.press(Keys.ESCAPE)
    assert not browser.one("#help").is_displayed() and browser.one("#inspector").is_displayed()
    browser.press(Keys.ESCAPE)
    assert not browser.one("#inspector").is_displayed()


def test_zooming_and_dragging(browser):
    def selected():
        return browser.script("return document.querySelector('[aria-selected=true]').getBoundingClientRect()")

    browser.report(TWO_FINDINGS)
    before = selected()
    view = browser.one("#scroller")
    drag = ActionChains(browser.driver).move_to_element_with_offset(view, -view.rect["width"] // 2 + 6, 0)
    drag.click_and_hold().move_by_offset(60, 40).release().perform()
    assert (selected()["x"] - before["x"], selected()["y"] - before["y"]) == pytest.approx((60, 40), abs=2)
    browser.press("+")
    assert selected()["width"] == pytest.approx(before["width"] * 1.25, abs=1)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_light_and_dark(browser, scheme):
    def is_light():
        return browser.one("body").value_of_css_property("background-color") == "rgba(255, 255, 255, 1)"

    browser.report(TWO_FINDINGS, scheme=scheme)
    assert is_light() == (scheme == "light")
    browser.click("#theme")
    assert is_light() == (scheme == "dark")


def test_an_adaptive_plan_stands_beside_its_initial_plan(browser):
    browser.report(case("aqe-join-change_one-of-three_bad"), "--select", "aqe-join-change")
    assert browser.texts(".heading") == ["Final plan", "Initial plan"]
    assert browser.texts(".changed .change") == ["planned as a sort-merge join", "ran as a broadcast join"]
    assert browser.selection().startswith("BroadcastHashJoin") and browser.all(".tie.change.active")
    browser.press("g")
    assert browser.selection().startswith("SortMergeJoin")


def test_a_reused_exchange_leads_to_its_original(browser):
    browser.report(case("redundant-exchange_reused-exchange_trap"))
    browser.press("/", "ReusedExchange")
    reuser = browser.selection()
    browser.click("#inspector .link")
    assert "Exchange" in browser.selection() and browser.all(".tie.reuse.active")
    assert f"reused by {reuser}" in browser.texts("#inspector .link")


def test_edges_are_wider_for_more_rows(browser):
    browser.report(case("missed-broadcast_inner-small-stage_bad"), size=ROOMY)
    widths = [float(edge.get_attribute("stroke-width")) for edge in browser.all(".edge")]
    flows = [
        browser.script("return arguments[0].querySelector('.flow')?.textContent", box)
        for box in browser.all("[data-op].box")
    ]
    by_flow = dict(zip(flows, widths))
    assert by_flow["21 MiB, 80,000 rows"] > 3 * by_flow["16 KiB, 500 rows"] > 3 * by_flow[None]


def test_several_inputs_with_errors_and_notes(browser, tmp_path):
    mild, unsized = case("aqe-join-change_inner_bad"), case("missed-broadcast_no-size-evidence_trap")
    (tmp_path / "notes.txt").write_text("no plan here")
    browser.report(mild, tmp_path / "notes.txt", unsized, TWO_FINDINGS, size=(900, 400))
    severities = browser.texts(".severity")
    assert severities[0] == "warning" and severities[-1] == "info"
    assert "no physical plan" in browser.one("#failures").text and "no sizes" in browser.one("#unchecked").text
    assert "1 error kept more from being checked" in browser.one("#verdict").text
    assert browser.script("return sidebar.scrollTop") == 0
    plans = Select(browser.one("#plans"))
    assert len(plans.options) == 3 and TWO_FINDINGS.name in plans.first_selected_option.text
    plans.select_by_index(0)
    assert browser.selection().startswith("BroadcastHashJoin")


def test_input_without_a_plan_shows_only_the_error(browser):
    browser.report("-", stdin="no plan here")
    assert browser.one("#verdict").text == "Nothing checked"
    assert browser.one("#failures").is_displayed() and not browser.one("#drawing").is_displayed()


def test_without_scripts_the_findings_are_a_list(browser):
    page = html.escape(run("check", "--format", "html", TWO_FINDINGS).stdout)
    browser.open(f'<iframe sandbox srcdoc="{page}" width="900" height="800"></iframe>')
    browser.driver.switch_to.frame(0)
    shown = browser.one("body").text
    assert all(finding["fix"] in shown for finding in report(TWO_FINDINGS)["findings"]) and "Fit" not in shown
    assert all("Blocked script execution" in complaint for complaint in browser.complaints())


def test_it_works_in_a_notebook_s_frame_and_leaves_the_notebook_still(browser):
    page = html.escape(run("check", "--format", "html", TWO_FINDINGS, *TWO_RULES).stdout)
    frame = f'<iframe sandbox="allow-scripts" style="width: 900px; height: 640px" srcdoc="{page}"></iframe>'
    browser.open(f'<div id="cell" hidden>{frame}</div><div style="height: 3000px"></div>')
    browser.script("cell.hidden = false")
    browser.driver.switch_to.frame(0)
    browser.wait(lambda: browser.all(".box[aria-selected=true]"))
    assert browser.selection().startswith("Exchange")
    browser.click(".finding:not([open]) summary")
    assert browser.selection().startswith("SortMergeJoin")
    browser.driver.switch_to.default_content()
    assert browser.script("return scrollY") == 0


def test_hostile_names_stay_text(browser):
    for text in hostile_texts(browser.origin + "/stray"):
        browser.report("-", TWO_FINDINGS, "--stdin-filename", text, stdin=plan_with(text))
        Select(browser.one("#plans")).select_by_index(0)
        browser.press(Keys.TAB, "Note:")
        assert text in browser.texts("#inspector pre")[0] and text in browser.texts("#plans option")[0]
        assert browser.driver.title == "planlint report"
        assert browser.all("img") == [] and len(browser.all("script, style")) == 2


def test_the_policy_would_stop_markup_that_got_through(browser):
    intruder = f'<img src="{browser.origin}/stray"><script>document.title = 1</script></main>'
    browser.open(run("check", "--format", "html", TWO_FINDINGS).stdout.replace("</main>", intruder, 1))
    assert browser.driver.title == "planlint report" and browser.server.strays == []
    assert any("Content Security Policy" in complaint for complaint in browser.complaints())


@pytest.mark.parametrize(
    ("make", "leaf"), [(lambda: explain(wide(400)), "(2400)"), (lambda: chain(10_000), "LocalTableScan")]
)
def test_a_huge_plan_keeps_few_boxes_in_the_document(browser, make, leaf):
    browser.report("-", stdin=make())
    browser.press("a", "/", leaf)
    assert leaf in browser.selection()
    assert 0 < len(browser.all(".box")) < 200
    browser.press(Keys.ESCAPE, "0")
    assert 0 < len(browser.all(".box")) < 1500


# For each plan of the report, with and without routine operators: whether boxes overlap.
FAULTS_OF_LAYOUT = """
const faults = [], [plans, all] = ["plans", "all"].map(id => document.getElementById(id));
let seen = 0;
for (const option of plans.options) for (const _ of [1, 2]) {
  option.selected = true;
  plans.dispatchEvent(new Event("change"));
  all.click();
  document.getElementById("fit").click();
  const boxes = Array.from(document.querySelectorAll(".box"), box => box.getBoundingClientRect());
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  if (boxes.some((a, i) => boxes.slice(0, i).some(b => overlap(a, b)))) faults.push(option.text);
  seen += boxes.length;
}
return [faults, seen];
"""


def test_no_boxes_overlap(browser):
    rng = random.Random(7)
    made = [Maker().anything(rng, 5) for _ in range(30)] + [Maker().star(rng, 8), wide(9)]
    browser.report("-", *NEWEST.glob("syntax_*.simple.txt"), stdin="".join(map(explain, made)))
    faults, seen = browser.script(FAULTS_OF_LAYOUT)
    assert faults == [] and seen > 2000


def test_a_log_shows_shares_of_time_and_the_spread_of_tasks(browser):
    browser.report(LOGS / "eventlog_v2_null-key-skew")
    assert browser.selection().startswith("SortMergeJoin")
    assert browser.texts("[aria-selected=true] .time") == ["stage 6: 72% of the time"]
    assert browser.texts(".stage-row .share") == ["9%", "19%", "72%"]
    assert browser.texts(".stage-row.warning[aria-current=true] .spread") == ["64 tasks: median 0.30 s, slowest 11.2 s"]
    first, _, last = (bar.rect for bar in browser.all(".span"))
    assert last["x"] > first["x"] + first["width"] and last["width"] > 5 * first["width"]
    browser.click(".stage-row[data-stage='3']")
    assert browser.selection() == "Exchange (3)"
    assert "3.3 s, 7% · stage 3: 19%" in browser.texts(".marked .time")
    Select(browser.one("#plans")).select_by_index(0)
    assert len(browser.all(".stage-row")) == 5 and not browser.one("#frame").is_displayed()
    browser.click(".stage-row[data-stage='6']")
    assert browser.texts("[aria-selected=true] .time") == ["stage 6: 72% of the time"]


def test_every_finding_of_every_log_can_be_chosen(browser):
    browser.report(*(path for path in sorted(LOGS.iterdir()) if path.suffix != ".json"))
    messages = browser.texts("summary .message")
    assert len(messages) > 15
    for message in messages:
        assert browser.texts("[open] > summary .message") == [message]
        assert browser.one("#timeline").is_displayed() or browser.one("#frame").is_displayed()
        if browser.all(".finding[open] .marks li"):
            assert browser.selection() == browser.texts(".finding[open] .marks .link")[0]
        browser.press("n")


def test_a_log_of_many_stages_and_no_queries(browser, tmp_path):
    log = Log(cores=1)
    for number in range(1000):
        log.job([task(90_000 if number == 900 else 1000)])
    browser.report(log.write(tmp_path / "log"))
    assert browser.one("#stage-count").text == "The 400 heaviest of 1,000 stages"
    assert browser.texts(".stage-row[data-stage='900'] .share") == ["8%"]
