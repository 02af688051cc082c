"""A cell that ends in planlint.check(df): IPython renders it, and Chromium shows it."""

from IPython.core.interactiveshell import InteractiveShell
from saved_frame import SavedFrame
from support import BINARY, ROOT, case, shown_fix
from traitlets.config import Config

MARKUP = "\"'></iframe><img src=x>&amp;é"


def test_the_report_appears_in_a_frame_that_cannot_reach_the_notebook(browser, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "src" / "python")
    monkeypatch.setenv("PLANLINT", str(BINARY))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    plan = case("missing-pushdown_year-function_bad").read_text().replace("order_date", f"day{MARKUP}")
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.push({"df": SavedFrame(plan)})
    result = shell.run_cell("import planlint\nplanlint.check(df)").result
    (finding,), (output, _) = result, shell.display_formatter.format(result)
    assert MARKUP in finding.fix and finding.fix in output["text/plain"]

    browser.open(f"<!doctype html><meta charset=utf-8><title>Notebook</title>{output['text/html']}")
    assert [element.tag_name for element in browser.all("body *")] == ["iframe"]
    browser.driver.switch_to.frame(browser.one("iframe"))
    try:
        browser.wait(lambda: browser.all(".box"))
        assert browser.selection() == f"Filter ({finding.node})"
        assert browser.texts(".finding[open] > .fix") == [shown_fix(vars(finding))]
        assert browser.script("try { return parent.document.title } catch (e) { return e.name }") == "SecurityError"
    finally:
        browser.driver.switch_to.default_content()
    assert browser.complaints() == []
