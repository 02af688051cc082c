"""Which line a finding names, and how it is shown. tests/clients/spark/jobs has the same on real Spark."""

import json
import random
import re

import pytest
from made_logs import Op, scan, shuffle
from made_traces import Program, TracedLog, node, traced_plan
from support import report, run

JOB = """\
def spread(df):
    return df.repartition(9, )

orders = spark.read.parquet("orders")
items = spark.read.parquet("items")
first = orders.repartition(9)
counts = first.groupBy("k").count()
last = counts.repartition(9 )
last.write.save()
spread(orders).groupBy("k").max().collect()
spread(items).write.json("out")
"""


def round_robin(child, count=9):
    return Op(f"Exchange RoundRobinPartitioning({count}), REPARTITION_BY_NUM, [plan_id={next(Op.ids)}]", child)


def counted(child, key="k#1"):
    partial = Op(f"HashAggregate(keys=[{key}], functions=[partial_count(1)], output=[{key}, count#8L])", child)
    return Op(f"HashAggregate(keys=[{key}], functions=[count(1)], output=[{key}, n#7L])", shuffle(key, partial, 0, 0))


def orders(table="orders"):
    return scan(table, "k#1,v#2", 0)


def read_orders(program):
    return program.step('parquet("orders")', [], node("read", defines="k#1,v#2"))


def two_repartitions(program, action="save()", **test):
    """Only the first is waste."""
    first = program.step("repartition(9)", [read_orders(program)], node("repartition", count=9))
    counts = program.step("count()", [first], node("aggregate", "k", "count", defines="n#7"))
    last = program.step("repartition(9 )", [counts], node("repartition", count=9))
    program.step(action, [last], "write")
    return round_robin(counted(round_robin(orders()))), program.trace(**test)


def wasted_in_helper(program, table="orders", caller="spread(o"):
    spread = program.step("repartition(9, )", [read_orders(program)], node("repartition", count=9), called_from=caller)
    program.step("collect()", [program.step("max()", [spread], node("aggregate", "k"))])
    return counted(round_robin(orders(table))), program.trace()


def needed_in_helper(program):
    read = program.step('parquet("items")', [], node("read", defines="k#1,v#2"))
    spread = program.step("repartition(9, )", [read], node("repartition", count=9), called_from="spread(i")
    program.step('json("out")', [spread], "write")
    return round_robin(orders("items")), program.trace()


@pytest.fixture
def lint(tmp_path):
    """Lints the queries that these functions make of the program, from a log in its folder."""

    def check(*queries, text=JOB, options=(), on_disk=None):
        (tmp_path / "job.py").write_text(on_disk or text)
        log = TracedLog()
        for query in queries:
            log.traced(*query(Program(text)))
        log.write(tmp_path / "log")
        return run("check", "--test-data", "--select=redundant-exchange", *options, "log", cwd=tmp_path)

    return check


def found(done):
    return json.loads(done.stdout)["findings"]


JSON = ["--format=json"]


def test_look_alike_calls_are_told_apart_by_their_order(lint):
    (finding,) = found(lint(two_repartitions, options=JSON))
    assert finding["source"] == {"file": "job.py", "line": 6, "column": 16, "stack": [], "kind": "call", "test": None}
    assert (finding["file"], finding["severity"]) == ("log", "warning")


def test_the_text_has_the_line_and_a_caret_under_the_call(lint):
    assert re.match(
        r"job\.py:2:15: warning: .*\n    2 \| return df\.repartition\(9, \)\n      \|           \^{11}\n"
        r"  from: job\.py:10:1 in main\n",
        lint(wasted_in_helper).stdout,
    )


def test_where_either_call_may_be_the_one_the_action_is_named_and_that_is_said(lint):
    def in_a_row(program):
        first = program.step("repartition(9)", [read_orders(program)], node("repartition", count=9))
        second = program.step("repartition(9 )", [first], node("repartition", count=9))
        program.step("collect()", [program.step("count()", [second], node("aggregate", "k"))])
        return counted(round_robin(orders())), program.trace()

    (finding,) = found(lint(in_a_row, options=JSON))
    assert (finding["source"]["line"], finding["source"]["kind"]) == (10, "fallback")
    assert "the call to change is not known for certain" in lint(in_a_row).stdout
    assert ": warning: in this action's query: " in lint(in_a_row, options=["--format=short"]).stdout


def test_a_query_that_a_library_runs_during_the_action_gets_no_call(lint):
    def foreign(program):
        return counted(round_robin(scan("log", "txn#50,add#51", 0)), "txn#50"), two_repartitions(program)[1]

    assert [each["source"]["kind"] for each in found(lint(foreign, options=JSON))] == ["fallback"]


def test_one_line_is_one_finding_whatever_passes_through_it(lint):
    (finding,) = found(lint(wasted_in_helper, lambda program: wasted_in_helper(program, "other"), options=JSON))
    assert (finding["source"]["line"], finding["places"]) == (2, 2)


@pytest.mark.parametrize("order", [1, -1])
def test_a_call_that_another_query_needs_is_not_to_be_removed(lint, order):
    assert found(lint(wasted_in_helper, options=JSON))[0]["fix"].startswith("remove ")
    (finding,) = found(lint(*[wasted_in_helper, needed_in_helper][::order], options=JSON))
    assert (finding["severity"], finding["applicability"], finding["edits"]) == ("info", "manual", [])
    assert "job.py:11" in finding["fix"] and "remove" not in finding["fix"]


@pytest.mark.parametrize(
    ("line", "comment", "status"),
    [
        (2, "# planlint: ignore redundant-exchange", 0),
        (2, "# noqa  # planlint: ignore spill, redundant-exchange  # for the old cluster", 0),
        (2, "# planlint: ignore all", 0),
        (2, "# planlint: ignore spill", 1),
        (1, "# planlint: ignore redundant-exchange", 1),
        (2, "# planlint: ignore redundant", 2),
    ],
)
def test_a_comment_that_is_added_after_the_run(lint, line, comment, status):
    lines = JOB.split("\n")
    lines[line - 1] += f"  {comment}"
    assert lint(wasted_in_helper, on_disk="\n".join(lines)).returncode == status


def test_a_comment_on_a_caller_silences_only_what_passes_through_it(lint):
    text = JOB.replace(".collect()", ".collect()  # planlint: ignore redundant-exchange")
    assert found(lint(wasted_in_helper, text=text, on_disk="\n", options=JSON)) == []
    both = lint(wasted_in_helper, lambda program: wasted_in_helper(program, caller="spread(i"), text=text, options=JSON)
    assert [(each["places"], each["source"]["stack"][0]["line"]) for each in found(both)] == [(1, 11)]


def test_a_file_can_be_ignored_by_its_name(lint):
    assert lint(wasted_in_helper, options=["--per-file-ignore=job.py:redundant-exchange"]).returncode == 0


def test_a_baseline_survives_moved_lines_and_more_queries_but_not_a_new_call(lint):
    lint(wasted_in_helper, options=["--write-baseline=base.json"])
    moved = "import os\n\n" + JOB.replace("    return", "  return")
    assert lint(wasted_in_helper, wasted_in_helper, text=moved, options=["--baseline=base.json"]).returncode == 0
    left = found(lint(wasted_in_helper, two_repartitions, text=moved, options=["--baseline=base.json", *JSON]))
    assert [finding["source"]["line"] for finding in left] == [8]


def test_a_line_that_has_changed_since_the_run_is_not_quoted(lint):
    shown = lint(wasted_in_helper, on_disk="import os\nimport private\n").stdout
    assert shown.startswith("job.py:2:15: ") and "private" not in shown


def test_a_log_cannot_have_files_quoted_from_outside_the_working_folder(tmp_path):
    (tmp_path / "job.py").write_text(JOB)
    (tmp_path / "work").mkdir()
    log = TracedLog().traced(*wasted_in_helper(Program(JOB, str(tmp_path / "job.py")))).write(tmp_path / "log")
    assert "return df" in run("--test-data", log, cwd=tmp_path).stdout
    assert "return df" not in run("--test-data", log, cwd=tmp_path / "work").stdout


def test_a_secret_in_the_line_is_hidden(lint):
    text = JOB.replace("(9, )", '(9, ).load("jdbc:mysql://db/shop?password=hunter2")')
    for name in ("full", "html"):
        shown = lint(wasted_in_helper, text=text, options=["--format", name]).stdout
        assert "jdbc:mysql" in shown and "hunter2" not in shown


def test_the_formats_for_ci_and_the_page_show_the_source(lint):
    def shown(name):
        return lint(wasted_in_helper, options=["--format", name]).stdout

    assert shown("github").startswith("::warning file=job.py,line=2,col=15,endLine=2,endColumn=26,")
    (result,) = json.loads(shown("sarif"))["runs"][0]["results"]
    place, caller = (each["physicalLocation"] for each in (*result["locations"], *result["relatedLocations"]))
    assert (place["artifactLocation"]["uri"], *place["region"].values()) == ("job.py", 2, 15, 2, 26)
    assert caller["region"]["startLine"] == 10
    assert 'return df.<mark class="call">repartition</mark>(9, )' in shown("html")


def test_a_finding_names_its_test(lint):
    (finding,) = found(lint(lambda program: two_repartitions(program, test="t.py::a", is_own=True), options=JSON))
    assert finding["source"]["test"] == "t.py::a"


@pytest.mark.parametrize(("is_own", "count"), [(False, 1), (True, 0)])
def test_what_only_a_tests_own_count_wastes_is_no_finding(lint, is_own, count):
    def only_counted(program):
        first = program.step("repartition(9)", [read_orders(program)], node("repartition", count=9))
        program.step("count()", [first], "total")
        partial = Op("HashAggregate(keys=[], functions=[partial_count(1)], output=[count#8L])", round_robin(orders()))
        gathered = Op("Exchange SinglePartition, ENSURE_REQUIREMENTS, [plan_id=1]", partial)
        total = Op("HashAggregate(keys=[], functions=[count(1)], output=[count#9L])", gathered)
        return total, program.trace("t.py::a", is_own)

    assert len(found(lint(only_counted, options=JSON))) == count


def test_summary_ranks_the_lines_that_ran_actions(tmp_path):
    log = TracedLog()
    for query, ms in (two_repartitions, 100), (wasted_in_helper, 80), (wasted_in_helper, 60):
        log.traced(*query(Program(JOB)), ms)
    log.write(tmp_path / "log")
    lines = json.loads(run("summary", "--format=json", tmp_path / "log").stdout)["applications"][0]["lines"]
    assert [(each["line"], each["action"], each["run_ms"], each["cpu_ms"]) for each in lines] == [
        (10, "collect", 140, 70),
        (9, "save", 100, 50),
    ]
    assert re.search(
        r"costliest lines\n.*\n.* job\.py:10 collect\n.* job\.py:9 save\n", run("summary", tmp_path / "log").stdout
    )


def test_a_trace_under_a_printed_plan_counts_too_and_without_one_there_is_no_source():
    plan, trace = two_repartitions(Program(JOB))
    text = traced_plan(plan, trace)
    assert [each["source"]["line"] for each in report("-", stdin=text * 2)["findings"]] == [6]
    assert [each["source"] for each in report("-", stdin=text.partition("# planlint")[0])["findings"]] == [None]


def test_a_damaged_trace_loses_no_finding():
    plan, trace = two_repartitions(Program(JOB))
    chance, pieces = random.Random(16), re.split(r"([ ;])", trace)
    for _ in range(60):
        damaged = pieces.copy()
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(pieces))] = chance.choice([*pieces, "", "-1", "%", "%00", "9" * 30])
        findings = report("-", stdin=traced_plan(plan, "".join(damaged)))["findings"]
        assert [finding["rule"] for finding in findings] == ["redundant-exchange"]


def test_each_branch_of_a_long_union_gets_its_own_line():
    count = 150
    wasted = set(random.Random(7).sample(range(count), 20))
    program = Program(
        "".join(f"part{n} = orders.repartition(9, {n})\nall = all.union(part{n})\n" for n in range(count)) + JOB
    )
    read, union = read_orders(program), None
    for n in range(count):
        part = program.step(f"repartition(9, {n})", [read], node("repartition", count=9))
        if n in wasted:
            part = program.step("max()", [part], node("aggregate", "k"))
        union = part if union is None else program.step(f"union(part{n})", [union, part], "union")
    program.step("collect()", [union])
    branches = [counted(round_robin(orders(f"t{n}"))) if n in wasted else round_robin(orders()) for n in range(count)]
    findings = report("--select=redundant-exchange", "-", stdin=traced_plan(Op("Union", *branches), program.trace()))
    lines = {each["source"]["line"] for each in findings["findings"] if each["source"]["kind"] == "call"}
    assert lines == {2 * n + 1 for n in wasted}
