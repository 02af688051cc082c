"""Composes a query from a seed: a table, a shape that a rule is about, and other steps around it."""

from . import shapes, steps, tables, values
from .choices import Choices
from .frame import Column
from .query import Query

MODES = {"formatted": 4, "simple": 3, "extended": 1, "cost": 1, "estimates": 2}


def _written(frame, sink):
    """The columns of the sink, and some way to arrange its files."""
    random, number = frame.choices, steps.number_of(frame)
    text, part = Column("v", "string", "v"), Column("p", "int", number.origin)
    whole = f"to_json(struct({', '.join(map(str, frame.columns))}))"
    frame = steps.select(frame, [text, part], {text: whole, part: f"int(pmod({number}, 2))"})
    how = random.weighted({"as it is": 3, "round-robin": 2, "by partition": 1, "one file": 2, "sorted": 2})
    if how == "round-robin":
        return steps.repartition(frame, count=2), False
    if how == "by partition":
        return steps.repartition(frame, [part]), False
    if how == "as it is":
        return frame, False
    frame = steps.sort(frame, [text], is_global=True) if how == "sorted" else frame
    return steps.coalesce(frame, 1) if how == "one file" or random.chance(
        0.5
    ) else frame, how == "sorted" and sink == "sink"


def _settings(random):
    is_ansi = random.spark_major >= 4
    usual = {
        shapes.ADAPTIVE: "false" if random.chance(0.4) else None,
        shapes.THRESHOLD: "-1" if random.joins and random.chance(0.5) else None,
        "spark.sql.join.preferSortMergeJoin": "false" if random.joins and random.chance(0.1) else None,
        "spark.sql.session.timeZone": random.choice(values.ZONES) if random.tested & {"d", "ts", "ntz", "st"} else None,
        "spark.sql.ansi.enabled": str(not is_ansi).lower() if random.chance(0.3 if is_ansi else 0.1) else None,
        # Compiling a query's code costs several times what running it does.
        "spark.sql.codegen.wholeStage": "true" if random.chance(0.03) else None,
    }
    return tuple((name, value) for name, value in {**usual, **random.settings}.items() if value)


def compose(seed, spark_major, rules=()):
    """`rules` are those to aim at; by default, all."""
    random = Choices(seed, spark_major)
    rule = random.weighted({rule: shapes.SHAPES[rule][0] for rule in rules or shapes.SHAPES})
    _, sources, shape = shapes.SHAPES[rule]
    table = random.weighted({each.name: sources.get(each.name, 0) for each in tables.available(spark_major)})
    frame = steps.read(random, tables.TABLES[table])

    is_about_scan = rule in ("missing-pushdown", "missing-partition-pruning")
    if not is_about_scan:
        frame = shapes.heavy(shapes.light(frame, 0.25), 0.15)
    frame = shapes.heavy(shapes.light(shape(frame), 0.15), 0.08 if is_about_scan else 0.25)
    frame = frame if random.chance(0.03) and not frame.of_type("collated") else steps.narrow(frame)

    sink, is_ordered = None, False
    if rule == "small-output-files" or random.chance(0.15 if rule in ("wasted-sort", "single-partition") else 0.015):
        sink = "sink_by_p" if rule == "small-output-files" else random.choice([*tables.SINKS])
        frame, is_ordered = _written(frame, sink)
    elif not is_about_scan and random.chance(0.1):
        frame, is_ordered = steps.sort(frame, steps.total_order(frame), is_global=True), True
    modes = tuple(dict.fromkeys(random.weighted(MODES) for _ in range(2)))
    return Query(frame.step, _settings(random), modes, sink, is_ordered)
