"""One query with four faults. Each printed fix, typed as written, removes its finding and keeps the rows."""

import re

import planlint
from pyspark.sql import functions as F
from support import run

QUERY = """(
    orders.where("year(order_date) = 2024").repartition(7)
    .join(customers.where("tier = 'gold'"), "customer_id")
    .join(regions.hint("merge"), "region_id")
    .select("order_id", "note", "name", "region")
)"""


def typed_in(query, fix):
    if found := re.fullmatch(r"write (.*) in place of .*", fix):
        return query.replace("year(order_date) = 2024", found[1])
    if found := re.fullmatch(r"remove (.*)", fix):
        return query.replace(found[1], "")
    found = re.search(r"(F\.broadcast\((\w+)\))([^;]*)", fix)
    replaced = r'(\.hint\("\w+"\))?' if "in place of any other join hint" in found[3] else ""
    return re.sub(rf"\b{found[2]}\b{replaced}", found[1], query)


def test_each_fix_removes_its_finding(shop, capsys):
    def lint(query):
        df = eval(query, {"F": F, **shop})
        rows = sorted(df.collect())
        df.explain(mode="formatted")
        printed = run("-", stdin=capsys.readouterr().out).stdout
        fixes = dict(re.findall(r"\[([a-z-]+)\]\n(?: .*\n)*?  fix:  (.*)", printed))
        assert {finding.rule: finding.fix for finding in planlint.check(df)} == fixes
        return rows, fixes, printed

    rows, fixes, printed = lint(QUERY)
    assert len(rows) > 50
    assert set(fixes) == {"missing-pushdown", "redundant-exchange", "aqe-join-change", "missed-broadcast"}, printed
    all_fixed = QUERY
    for rule, fix in fixes.items():
        rows_now, left, printed = lint(typed_in(QUERY, fix))
        assert rows_now == rows and fix not in left.values() and rule not in left, printed
        all_fixed = typed_in(all_fixed, fix)
    rows_now, _, printed = lint(all_fixed)
    assert rows_now == rows and printed.startswith("No findings"), printed
