"""`planlint diff`: what counts as a difference, and how it is told."""

import json
import random
import re

import pytest
from made_up import Maker, deep, explain, wide
from support import CORPUS, case, run


@pytest.fixture
def diff(tmp_path):
    """Compares two texts, and returns the JSON report."""

    def compare(old, new, *options):
        (tmp_path / "old.plan").write_text(old)
        done = run("diff", "--format", "json", *options, tmp_path / "old.plan", "-", stdin=new)
        result = json.loads(done.stdout)
        assert done.returncode == {True: 0, False: 1, None: 2}[result["same"]]
        return result

    return compare


def messages(result):
    return [change["message"] for plan in result["plans"] for change in plan["changes"] if not change["folded"]]


def twins(name, mode="formatted"):
    return case(f"{name}_fixed", mode).read_text(), case(f"{name}_bad", mode).read_text()


def chain(*lines):
    return "== Physical Plan ==\n" + "".join(f"{'   ' * (n - 1)}{'+- ' * (n > 0)}{s}\n" for n, s in enumerate(lines))


SCAN = "LocalTableScan [a#1, b#2, s#3]"


@pytest.mark.parametrize("mode", ["formatted", "simple"])
@pytest.mark.parametrize(
    ("name", "first"),
    [
        (
            "missed-broadcast_inner-small-stage",
            "join of clicks and customers: broadcast became sort-merge, with 2 more shuffles",
        ),
        ("missing-partition-pruning_above-rand", "events no longer prunes on dt"),
        ("missing-pushdown_cast-to-string", "orders no longer pushes down EqualTo(order_id,77)"),
        ("redundant-exchange_same-key-after-aggregate", "one more shuffle, on customer_id (a repartition of orders)"),
        ("partition-size_few-shuffle-partitions", "shuffle partitions: 32 became 2"),
        ("sort-aggregate_max-of-string", "aggregate of orders: hashing became sorting"),
    ],
)
def test_the_cause_comes_first(diff, name, first, mode):
    assert messages(diff(*twins(name, mode)))[0] == first


def test_plumbing_is_folded_and_findings_come_and_go(diff):
    fixed, bad = twins("missed-broadcast_inner-small-stage")
    worse, better = diff(fixed, bad), diff(bad, fixed)
    assert len(messages(worse)) == 1 < len(worse["plans"][0]["changes"])
    assert [finding["rule"] for finding in worse["plans"][0]["gained"]] == ["missed-broadcast"]
    assert [finding["rule"] for finding in better["plans"][0]["lost"]] == ["missed-broadcast"]
    assert worse["plans"][0]["lost"] == better["plans"][0]["gained"] == []


@pytest.mark.parametrize("version", sorted(folder.name for folder in CORPUS.iterdir() if folder.is_dir()))
def test_every_mode_prints_the_same_plan(version):
    pairs = [
        (simple, other)
        for simple in sorted((CORPUS / version).glob("*.simple.txt"))
        for mode in ("formatted", "extended", "cost")
        if (other := simple.with_name(simple.name.replace(".simple.", f".{mode}."))).exists()
    ]
    assert pairs
    assert [other.name for simple, other in pairs if run("diff", simple, other).returncode] == []


def test_what_spark_cut_short_is_named_and_the_rest_compared(diff):
    simple, formatted = (case("syntax_forty-columns", mode).read_text() for mode in ("simple", "formatted"))
    result = diff(simple, formatted)
    assert result["same"] and "cut short" in result["plans"][0]["not_compared"][0]
    shown = chain("Project [(a#1 + 1) AS x#4, b#2, ... 2 more fields]", SCAN)
    assert diff(shown, chain("Project [(a#1 + 1) AS x#4, b#2, s#3, a#1]", SCAN))["same"]
    assert not diff(shown, shown.replace("+ 1", "+ 2"))["same"]
    assert not diff(shown, shown.replace("2 more", "3 more"))["same"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "Filter ((a#1 > 1) AND ((b#2 < 5) AND isnotnull(s#3)))",
            "Filter ((isnotnull(s#3) AND (b#2 < 5)) AND (a#1 > 1))",
        ),
        ("Filter (((a#1 > 1) AND (b#2 = 2)) OR a#1 IN (1,2))", "Filter (a#1 IN (2,1) OR ((b#2 = 2) AND (a#1 > 1)))"),
        ("Project [a#1, (b#2 + 1) AS c#4]", "*(3) Project [(b#2 + 1) AS c#9, a#1]"),
        ("Filter (rand(3716291846294718263) < 0.5)", "Filter (rand(-4242019283746556473) < 0.5)"),
        ("Sample 0.0, 0.5, false, 363", "Sample 0.0, 0.5, false, 7"),
        ("Project [s#3, b#2, a#1]", "ColumnarToRow"),
    ],
)
def test_what_does_not_count(diff, old, new):
    assert messages(diff(chain(old, SCAN), chain(new, SCAN))) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Filter (s#3 = Brand#23)", "Filter (s#3 = Brand#24)"),
        ("Filter (rand(17) < 0.5)", "Filter (rand(-4242) < 0.5)"),
        ("Filter (rand(17) < 0.5)", "Filter (rand(3716291846294718263) < 0.5)"),
        ("Filter (s#3 = a#1)", "Filter (s#3 = a)"),
        ("Filter (s#3 = rock AND roll AND jazz)", "Filter (s#3 = rock AND jazz AND roll)"),
        ("Filter (a#1 < b#2)", "Filter (b#2 < a#1)"),
        ("Filter ((a#1 > 1) AND (b#2 > 1))", "Filter ((a#1 > 1) OR (b#2 > 1))"),
        ("Filter (s#3 = jo@cafe12)", "Filter (s#3 = jo@cafe13)"),
        (
            "Sort [a#1 ASC NULLS FIRST, b#2 ASC NULLS FIRST], true, 0",
            "Sort [b#2 ASC NULLS FIRST, a#1 ASC NULLS FIRST], true, 0",
        ),
        ("Sort [a#1 ASC NULLS FIRST], true, 0", "Sort [a#1 ASC NULLS FIRST], false, 0"),
        ("Sample 0.0, 0.5, false, 363", "Sample 0.0, 0.6, false, 363"),
        ("CollectLimit 10", "CollectLimit 11"),
        ("Project [a#1, b#2]", "ColumnarToRow"),
        ("HashAggregate(keys=[], functions=[count(a#1)])", "HashAggregate(keys=[], functions=[count(distinct a#1)])"),
    ],
)
def test_what_counts(diff, old, new):
    assert messages(diff(chain(old, SCAN), chain(new, SCAN)))


def test_columns_of_one_name_are_told_apart(diff):
    def self_join(selected):
        return chain(f"Project [{selected}]", "CartesianProduct") + (
            "   :- LocalTableScan [name#1, a#2]\n   +- LocalTableScan [name#3, b#4]\n"
        )

    assert "another column" in messages(diff(self_join("name#1"), self_join("name#3")))[0]
    assert diff(self_join("name#1, name#3"), self_join("name#3, name#1"))["same"]


def test_joins_in_another_order(diff):
    def plan(order):
        make = Maker()
        tables = {name: make.table(name) for name in ("sales", "items", "stores")}
        joined = make.join(make.join(tables["sales"], tables[order[0]], True), tables[order[1]], True)
        joined.columns = tables["sales"].columns
        return explain(make.aggregate(joined))

    assert messages(diff(plan(["items", "stores"]), plan(["stores", "items"]))) == [
        "the joins of sales, stores and items are in another order"
    ]


def test_a_moved_filter_is_one_change(diff):
    test, limit = "Filter (a#1 > 1)", "GlobalLimit 5, 0"
    assert len(messages(diff(chain(test, limit, SCAN), chain(limit, test, SCAN)))) == 1


@pytest.mark.parametrize(
    ("name", "same_initial", "same_final"),
    [
        ("aqe-join-change_to-shuffled-hash", False, True),
        ("missed-broadcast_sparse-stage-default-settings", True, False),
    ],
)
def test_the_initial_and_the_final_plan(diff, name, same_initial, same_final):
    assert not diff(*twins(name))["same"]
    assert diff(*twins(name), "--plan", "initial")["same"] == same_initial
    assert diff(*twins(name), "--plan", "final")["same"] == same_final


@pytest.mark.parametrize("name", ["aqe-join-change_in-subquery", "aqe-join-change_in-cache"])
@pytest.mark.parametrize("mode", ["formatted", "simple"])
def test_subqueries_and_cached_plans_count(diff, name, mode):
    assert "broadcast became sort-merge" in messages(diff(*twins(name, mode)))[0]


def test_masks(diff):
    old, new = (chain(f"Filter (a#1 = 2030-01-0{day})", SCAN) for day in (1, 2))
    assert not diff(old, new)["same"]
    assert diff(old, new, "--mask", "x+", "--mask", "[0-9]{4}(-[0-9]{2}){2}")["same"]


def test_plans_are_paired_by_content(diff):
    first, second, third = (explain(Maker().table(name)) for name in ("a", "b", "c"))
    assert diff(first + second, second + first)["same"]
    assert messages(diff(first + third, first + second + third)) == ["one more plan, on b"]
    assert messages(diff(first + third, third)) == ["one fewer plan, on a"]


@pytest.mark.parametrize("mode", ["formatted", "simple"])
def test_a_cut_off_plan_is_never_silently_the_same(diff, mode):
    whole = case("missing-pushdown_abs_bad", mode).read_text()
    cut = whole[: whole.index("PushedFilters")]
    assert "incomplete" in messages(diff(whole, cut))[0]
    assert "cut off" in diff(cut, cut)["plans"][0]["not_compared"][0]


def test_strict_refuses_damage(tmp_path):
    whole = case("missing-pushdown_abs_bad").read_text()
    (tmp_path / "cut.plan").write_text(whole[: whole.index("PushedFilters")])
    assert run("diff", "--strict", tmp_path / "cut.plan", tmp_path / "cut.plan").returncode == 2


def test_text_output_is_safe_and_coloured_on_request(tmp_path):
    (tmp_path / "old.plan").write_text(chain("Filter (s#3 = a)", SCAN))
    new = chain("Filter (s#3 = a\u202eb)", SCAN)
    plain = run("diff", "old.plan", "-", stdin=new, cwd=tmp_path).stdout
    assert plain.startswith("-:2:1: filter on a local table now tests s = a") and plain.isascii()
    assert "\033[" not in plain
    assert "\033[" in run("diff", "--color", "always", "old.plan", "-", stdin=new, cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "arguments", [["-"], ["-", "-"], ["-", "missing.plan"], ["--mask", "(", "-", "x"], ["--plan", "last", "-", "x"]]
)
def test_trouble_is_status_2_and_still_json(arguments):
    done = run("diff", "--format", "json", *arguments, stdin=chain(SCAN))
    assert done.returncode == 2
    assert json.loads(done.stdout)["errors"]


def renumbered(rng, text):
    numbers = {}
    return re.sub(
        r"(#|plan_id=)(\d+)",
        lambda m: m[1] + numbers.setdefault(m[2], f"{rng.randrange(1, 999)}{len(numbers):04}"),
        text,
    )


MUTATIONS = {
    "literal": (r"(?<= > )\d+", "7777777"),
    "partitions": (r"(?<=, )200(?=\))", "201"),
    "shuffle key": (r"(?<=hashpartitioning\()\w+", "other"),
    "table": (r"(?<=file:/warehouse/)\w+", "other"),
    "function": (r"(?<=\[)(partial_)?sum(?=\()", "max"),
    "pushed filter": (r"(?<=PushedFilters: \[)IsNotNull", "IsNull"),
    "type": (r"(?<=:)int(?=>)", "date"),
    "join type": (r"Inner(?=,| Build| \()", "LeftOuter"),
}


@pytest.mark.parametrize("seed", range(12))
def test_renumbering_is_no_difference(diff, seed):
    rng = random.Random(seed)
    text = explain(Maker().anything(rng, 4), formatted=seed % 2)
    assert messages(diff(text, renumbered(rng, text))) == []


@pytest.mark.parametrize("seed", range(12))
def test_any_one_mutation_is_a_difference(diff, seed):
    rng, make = random.Random(seed), Maker()
    text = explain(make.union([make.star(rng, rng.randint(1, 4)) for _ in range(2)]), formatted=seed % 2)
    if seed % 2:  # the type stands twice in formatted mode
        text = text.replace("Join type: Inner\n", "")
    for what, (pattern, replacement) in MUTATIONS.items():
        place = rng.choice(list(re.finditer(pattern, text)))
        mutated = text[: place.start()] + replacement + text[place.end() :]
        assert 1 <= len(messages(diff(text, renumbered(rng, mutated)))) <= 2, what


@pytest.mark.parametrize("plan", [lambda: wide(2400), lambda: deep(1500)], ids=["wide", "deep"])
def test_one_change_in_a_large_plan_is_one_line(diff, plan):
    text = explain(plan())
    middle = text.index(", 200)", len(text) - len(text) // 50)
    changed = text[:middle] + ", 201)" + text[middle + len(", 200)") :]
    assert messages(diff(text, changed)) == ["shuffle partitions: 200 became 201"]


def test_the_deepest_plan_with_every_operator_changed(diff):
    def plan(limit):
        return f"== Physical Plan ==\nLocalLimit {limit}\n" + f"+- LocalLimit {limit}\n" * 9998 + f"+- {SCAN}\n"

    assert [change["places"] for change in diff(plan(1), plan(2))["plans"][0]["changes"]] == [9999]


@pytest.mark.parametrize("mode", ["formatted", "simple"])
def test_a_python_udf_is_named_by_its_call(diff, mode):
    told = messages(diff(*twins("python-udf_row-at-a-time", mode)))
    assert "select on customers now gives <lambda>(name) AS loud instead of upper(name) AS loud" in told


def test_every_filter_of_a_dynamically_pruned_plan_counts(diff):
    plan = case("missing-partition-pruning_pruned-dynamically_trap").read_text()
    literals = list(re.finditer(r"\(shift#\d+ = 1", plan))
    assert len(literals) == 3
    for literal in literals:
        assert not diff(plan, plan[: literal.end()] + "0" + plan[literal.end() :])["same"]


def test_isolated_reads_no_settings(tmp_path):
    (tmp_path / ".planlintrc").write_text("no such option\n")
    (tmp_path / "a.plan").write_text(chain(SCAN))
    assert run("diff", "a.plan", "a.plan", cwd=tmp_path).returncode == 2
    assert run("diff", "--isolated", "a.plan", "a.plan", cwd=tmp_path).returncode == 0


def test_a_source_that_describes_itself_on_a_bare_line(tmp_path):
    plan = "== Physical Plan ==\nMicroBatchScan (1)\n\n(1) MicroBatchScan\nOutput [1]: [value#{}L]\nclass a.b.{}\n"
    for name, text in (
        ("old", plan.format(1, "Rate")),
        ("same", plan.format(7, "Rate")),
        ("new", plan.format(1, "Tail")),
    ):
        (tmp_path / name).write_text(text)
    assert [run("diff", tmp_path / "old", tmp_path / name).returncode for name in ("same", "new")] == [0, 1]
    assert "class a.b.Rate" in run("normalize", tmp_path / "old").stdout
