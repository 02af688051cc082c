"""Random programs full of look-alike calls: a finding may fall back on the action, but never names a wrong line.

Each call has its own line's number as a literal, which a finding repeats and a trace does not hold.
"""

import os
import random
import re
import runpy
from collections import Counter

import planlint
from pyspark.sql import Window
from pyspark.sql import functions as F
from support import findings

PROGRAMS = int(os.environ.get("PLANLINT_PROGRAMS", 25))
# All of them keep the columns k, v and day.
CALLS = [
    "{a}.repartition({n})",
    "{a}.repartition({n})",
    "{a}.repartition({n}, 'v')",
    "{a}.where(F.year('day') == {n})",
    "{a}.where(F.year('day') >= {n})",
    "{a}.where(F.col('v') % 9999 != {n})",
    "{a}.where('day > \"2001-01-01\"')",
    "{a}.withColumn('v', F.col('v') + 1)",
    "{a}.withColumn('w', F.col('day')).drop('day').withColumnRenamed('w', 'day')",
    "{a}.withColumn('v', F.lag('v', {n}).over(Window.orderBy('k')))",
    "{a}.groupBy('k', 'day').agg(F.max('v').alias('v'))",
    "{a}.distinct()",
    "{a}.limit(100000)",
    "{a}.unionByName({b})",
    "{a}.unionByName({b})",
    "{a}.join({b}.select('k'), 'k')",
    "{a}.join({b}, 'k', 'left_semi')",
    "{a}.join({b}.select('k', F.col('v').alias('w')), 'k', 'left').withColumn('v', F.col('w')).drop('w')",
]
FIRST = 1000  # added to a line's number


def compose(chance):
    lines = [
        f"d{n} = spark.table('orders').selectExpr('order_id k', 'customer_id v', 'order_date day')" for n in (1, 2)
    ]
    for n in range(3, chance.randint(8, 14)):
        a, b = (f"d{max(1, n - chance.choice(steps))}" for steps in ((1, 1, 1, 2), (1, 2, 3, 9)))
        lines.append(f"d{n} = " + chance.choice(CALLS).format(a=a, b=b, n=FIRST + n))
    return "\n".join([*lines, f"result = d{len(lines)}.groupBy('day', 'v').agg(F.max('k'))\n"])


def lines_named_in(finding, plan):
    own = f"{finding['message']} {[edit['target'] for edit in finding['edits']]}"
    if finding["rule"] == "single-partition":
        own = re.search(rf"^\({finding['node']}\) .*?\n\n", plan, re.M | re.S)[0]
    return {int(number) - FIRST for number in re.findall(r"(?<![#\d=])10[01]\d\b", own)}


def test_no_line_is_wrong(spark, shop, tmp_path):
    planlint.trace()
    kinds = Counter()
    for seed in range(PROGRAMS):
        text = compose(random.Random(seed))
        (tmp_path / f"{seed}.py").write_text(text)
        names = runpy.run_path(str(tmp_path / f"{seed}.py"), {"spark": spark, "F": F, "Window": Window})
        # Without their counts, the repartitions look alike too.
        plan = re.sub(r" n10[01]\d\b", " ?", planlint.check(names["result"]).plan)
        (tmp_path / f"{seed}.plan").write_text(plan)
        for finding in findings(plan, "--select=redundant-exchange,missing-pushdown,single-partition"):
            if lines := lines_named_in(finding, plan):
                kinds[finding["source"]["kind"]] += 1
                assert finding["source"]["kind"] == "fallback" or finding["source"]["line"] in lines, (seed, finding)
    assert kinds["call"] > 2 * kinds["fallback"], kinds
