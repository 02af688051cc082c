"""The HTML report of a plan, in a browser. test_overview_page.py has logs and folders."""

import html
import random

import pytest
from hostile import hostile_texts, plan_with
from made_up import Maker, explain, wide
from selenium.webdriver import ActionChains, Keys
from support import NEWEST, case, report, run, shown_fix
from test_limits import chain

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
    assert browser.script("return document.documentElement.scrollWidth") <= size[0]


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


def test_the_list_of_contents_leads_to_tables(browser):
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
        return browser.one("body").value_of_css_property("background-color") in (
            "rgba(255, 255, 255, 1)",
            "rgb(255, 255, 255)",
        )

    browser.report(TWO_FINDINGS, scheme=scheme)
    assert is_light() == (scheme == "light")
    browser.click("#theme")
    assert is_light() == (scheme == "dark")


def test_an_adaptive_plan_stands_beside_its_initial_plan(browser):
    browser.report(case("aqe-join-change_one-of-three_bad"), "--select", "aqe-join-change")
    assert browser.texts(".heading") == ["Final plan", "Initial plan"]
    assert browser.texts(".changed .change") == ["planned as a sort-merge join", "ran as a broadcast join"]
    assert browser.selection().startswith("BroadcastHashJoin") and browser.all(".tie.change.active")
    assert "small enough to broadcast" in browser.one("[aria-selected=true] .why").text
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


def test_search_finds_a_table_before_the_columns_named_like_it(browser):
    make = Maker()
    orders = make.scan("orders")
    plan = make.join(make.filter(orders, f"({orders.columns[1]} = item)"), make.table("item"), False)
    browser.report("-", stdin=explain(plan))
    browser.press("/", "item")
    assert browser.selection().startswith("Scan") and browser.texts("[aria-selected=true] .essentials") == ["item"]
    assert browser.one("#matches").text.startswith("1 of ") and browser.one("#matches").text != "1 of 1"


def test_a_jump_after_fit_can_be_read(browser):
    def width_of(selector):
        return browser.script("return document.querySelector(arguments[0]).getBoundingClientRect().width", selector)

    browser.report("-", stdin=explain(wide(30)), size=(390, 800))
    browser.click("#fit")
    assert width_of(".box") < 100 and browser.one("#zoom-in").is_displayed()
    browser.press("/", "Scan")
    assert browser.selection().startswith("Scan") and width_of("[aria-selected=true]") > 180


def test_the_keys_work_after_a_click_on_a_finding_and_after_the_menu(browser):
    browser.report("-", *TWO_RULES, stdin=TWO_FINDINGS.read_text() + explain(Maker().table("orders")))
    browser.click(".finding:not([open]) summary")
    join = browser.selection()
    browser.press(Keys.UP)
    assert browser.selection() != join
    browser.click(".finding[open] summary")
    browser.press(" ")
    assert browser.selection() == join and browser.all("[aria-selected=true][aria-expanded=false]")
    browser.one("#plans").send_keys(Keys.END)
    browser.wait(lambda: not browser.all(".finding[open]"))
    browser.press("n")
    assert browser.selection().startswith("Exchange")


def test_g_goes_round_every_reuse(browser):
    shuffle = "hashpartitioning(k#1, 200), ENSURE_REQUIREMENTS, [plan_id=7]"
    reuse = f"ReusedExchange [k#1], Exchange {shuffle}"
    lines = ["Union", f":- Exchange {shuffle}", ":  +- LocalTableScan [k#1]", f":- {reuse}", f"+- {reuse}"]
    browser.report("-", stdin="\n".join(["== Physical Plan ==", *lines, ""]))
    browser.press("/", "Exchange", Keys.ESCAPE)
    visited = []
    for _ in range(4):
        visited.append(browser.one("[aria-selected=true]").get_attribute("data-op"))
        browser.press("g")
    assert visited == ["1", "3", "4", "1"]


def test_a_phone_shows_the_whole_fix_above_the_plan(browser):
    browser.report(TWO_FINDINGS, size=(390, 700))
    fix, drawing = browser.one(".finding[open] > .fix").rect, browser.one("#drawing").rect
    assert fix["y"] + fix["height"] <= min(drawing["y"], 700)


def test_a_fix_can_be_copied(browser):
    path = case("missing-pushdown_year-function_bad")
    (finding,) = report(path)["findings"]
    browser.report(path)
    browser.click(".copy")
    assert browser.one(".copy").text == "Copied"
    browser.one("#search").send_keys(Keys.CONTROL, "v")
    copied = browser.one("#search").get_attribute("value")
    assert "order_date >=" in copied and copied in finding["fix"] and copied != finding["fix"]


def test_input_without_a_plan_shows_only_the_error(browser):
    browser.report("-", stdin="no plan here")
    assert browser.one("#sidebar .verdict").text == "Nothing checked"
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
        (row,) = [row for row in browser.all("#index .name") if TWO_FINDINGS.name not in row.text]
        browser.click(row)
        browser.press("/", "Note:")
        assert text in browser.texts("#inspector pre")[0] and browser.texts("#to-input") == [text]
        assert browser.driver.title.endswith("planlint")
        assert browser.all("img") == [] and len(browser.all("script, style")) == 2


def test_the_policy_would_stop_markup_that_got_through(browser):
    intruder = f'<img src="{browser.origin}/stray"><script>document.title = 1</script></main>'
    browser.open(run("check", "--format", "html", TWO_FINDINGS).stdout.replace("</main>", intruder, 1))
    assert browser.driver.title.endswith("planlint") and browser.server.strays == []
    assert any("Content Security Policy" in complaint.replace("-", " ") for complaint in browser.complaints())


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
    texts = [*map(explain, made), *(path.read_text() for path in sorted(NEWEST.glob("syntax_*.simple.txt")))]
    browser.report("-", stdin="\n".join(texts))
    faults, seen = browser.script(FAULTS_OF_LAYOUT)
    assert faults == [] and seen > 2000
