"""Queries that another shape would answer with fewer shuffles, scans or files."""

from __future__ import annotations

from .. import measures as m
from ..model import NO_AQE, NO_BROADCAST, Family, Query, Scenario, Trap, edit, tempting

MERGEABLE = "mergeable-shuffles"
DISTINCT = "redundant-distinct"
RESCAN = "repeated-scan"
REGROUP = "explode-regroup"
BUCKETS = "unused-buckets"
FILES = "small-output-files"

SLIM = "orders.select('order_id', 'customer_id', 'amount')"
NEWEST = f"""
    newest = Window.partitionBy('customer_id').orderBy(F.desc('order_id'), 'amount')
    {SLIM}<?>.withColumn('n', F.row_number().over(newest))"""
TOTALS = f"""
    rows = {SLIM}
    totals = rows.groupBy('customer_id').agg(F.sum('amount').alias('total'))
    """
BUCKETED_JOIN = "orders_bucketed.join(customers_bucketed, 'customer_id').select('amount', 'name')"
INSERT = "planned('INSERT INTO report <?> FROM orders')"

SCENARIOS: list[Scenario] = [
    Family(
        MERGEABLE,
        "window-then-join",
        "A window on two keys is followed by a join on one of them.",
        "One repartition on the shared key serves both.",
        *edit(
            """
            rows = orders.select('customer_id', 'qty', 'amount')<?>
            spent = F.sum('amount').over(Window.partitionBy('customer_id', 'qty'))
            rows.withColumn('spent', spent).join(customers, 'customer_id')""",
            "",
            ".repartition('customer_id')",
            NO_BROADCAST,
            run=False,
        ),
        [m.shuffles.drops_by(1)],
    ),
    Trap(
        MERGEABLE,
        "aggregate-first",
        "The first shuffle moves partial counts, where a repartition would move every row.",
        Query("orders.groupBy('customer_id', 'qty').count().groupBy('customer_id').max('count')", run=False),
        [m.shuffles.exactly(2)],
    ),
    Family(
        DISTINCT,
        "first-row",
        "Only the first row of each key is kept after the distinct.",
        "The distinct is gone.",
        *edit(NEWEST + ".where('n = 1')", ".distinct()", "", run=False),
        [m.shuffles.drops_by(1)],
    ),
    Trap(
        DISTINCT,
        "first-two-rows",
        "The distinct decides which row is second.",
        Query(NEWEST.replace("<?>", ".distinct()") + ".where('n <= 2')", run=False),
        [m.shuffles.exactly(2)],
    ),
    Family(
        RESCAN,
        "joined-back",
        "An aggregate is joined back to its own rows.",
        "A window adds the total.",
        Query(TOTALS + "rows.join(totals, 'customer_id').select(*rows.columns, 'total')", NO_BROADCAST, run=False),
        Query(f"{SLIM}.withColumn('total', F.sum('amount').over(Window.partitionBy('customer_id')))", run=False),
        [m.sources.drops_by(1), m.shuffles.drops_by(1)],
    ),
    Family(
        RESCAN,
        "union-of-aggregates",
        "Each input of a union scans the table for one status.",
        "One aggregate groups by the status.",
        Query(
            "SELECT 'NEW' status, sum(amount) total FROM orders WHERE status = 'NEW' "
            "UNION ALL SELECT 'PAID', sum(amount) FROM orders WHERE status = 'PAID'",
            run=False,
        ),
        Query("SELECT status, sum(amount) total FROM orders WHERE status IN ('NEW', 'PAID') GROUP BY 1", run=False),
        [m.sources.drops_by(1)],
    ),
    tempting(
        RESCAN,
        "broadcast-back",
        "The groups are broadcast, so the rows need no shuffle; a window would shuffle them.",
        edit(
            TOTALS + "<?>",
            "rows.join(F.broadcast(totals), 'customer_id')",
            "rows.withColumn('total', F.sum('amount').over(Window.partitionBy('customer_id')))",
            run=False,
        ),
        [m.ops("Sort").appears()],
    ),
    Family(
        REGROUP,
        "sum-per-row",
        "The tags of each order are exploded and summed by order.",
        "A function of arrays sums them in place.",
        Query("SELECT order_id, sum(tag) total FROM orders LATERAL VIEW explode(tags) AS tag GROUP BY 1", run=False),
        Query(
            "SELECT order_id, aggregate(tags, CAST(NULL AS BIGINT), (a, x) -> coalesce(a + x, a, x)) total "
            "FROM orders WHERE size(tags) > 0",
            run=False,
        ),
        [m.shuffles.vanishes()],
    ),
    Trap(
        REGROUP,
        "by-element",
        "The rows are grouped by a value that is computed from the element.",
        Query("SELECT order_id, count(*) FROM orders LATERAL VIEW explode(tags) AS t GROUP BY 1, t % 2", run=False),
        [m.ops("Generate").exactly(1), m.shuffles.exactly(1)],
    ),
    Family(
        BUCKETS,
        "switched-off",
        "Bucketing is switched off, so both tables are shuffled on their bucket column.",
        "Bucketing is on.",
        Query(BUCKETED_JOIN, {**NO_BROADCAST, "spark.sql.sources.bucketing.enabled": "false"}, run=False),
        Query(BUCKETED_JOIN, NO_BROADCAST, run=False),
        [m.shuffles.vanishes(), m.bucketed_scans.appears()],
    ),
    Trap(
        BUCKETS,
        "broadcast-join",
        "The planner turns the buckets off, as a broadcast join has no use for them.",
        Query("orders_bucketed.join(customers, 'customer_id').select('amount', 'name')", run=False),
        [m.shuffles.exactly(0), m.bucketed_scans.exactly(0)],
    ),
    Family(
        FILES,
        "round-robin",
        "Each of 40 tasks holds every status.",
        "The rows are hashed on the partition column.",
        *edit(
            INSERT.replace("<?>", "SELECT /*+ REPARTITION(<?>) */ customer_id, amount, status"), "40", "status", NO_AQE
        ),
        [m.round_robin_shuffles.vanishes()],
        same_rows=False,
    ),
    Trap(
        FILES,
        "static-partition",
        "The write has one partition, so 40 tasks make 40 files.",
        Query(
            INSERT.replace("<?>", 'PARTITION (status = "NEW") SELECT /*+ REPARTITION(40) */ customer_id, amount'),
            NO_AQE,
        ),
        [m.round_robin_shuffles.exactly(1)],
    ),
]
