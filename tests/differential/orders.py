"""Idioms whose result rests on the order or the partitions of their rows, which a fix must leave alone."""

from dataclasses import replace

from . import steps
from .frame import Column, in_python


def _marked(frame):
    return replace(frame, step=replace(frame.step, reads_order=True))


def _in_order(frame, keys):
    """Rows with equal keys come in a known order."""
    random, order = frame.choices, steps.total_order(frame)
    how = random.weighted({"by key": 3, "global": 2, "one partition": 1})
    if how == "by key":
        frame = steps.repartition(frame, keys[:1], random.choice([None, 3]))
    elif how == "one partition":
        frame = steps.coalesce(frame, 1) if random.chance(0.5) else steps.repartition(frame, count=1)
    return steps.sort(frame, order, is_global=how == "global")


def first_in_order(frame):
    frame = steps.narrow(frame)
    random, keys, number = frame.choices, steps.keys_of(frame), steps.number_of(frame)
    frame = _in_order(frame, keys)
    if random.chance(0.2):
        return _marked(frame.then("distinct", f"$a.dropDuplicates([{in_python(keys)}])", keys=keys))
    if random.chance(0.65) and keys[0].type not in ("struct", "array"):  # so that the aggregate shuffles again
        key = Column(random.new_name("text"), "string", keys[0].origin)
        frame, keys = steps.with_column(frame, key, f"concat(cast({keys[0]} AS string), '')"), [key]
    form, kind = random.choice([("first({})", "bigint"), ("last({})", "bigint"), ("collect_list(int({}))", "array")])
    return _marked(steps.aggregate(frame, keys, [(form.format(number), kind)]))


def numbered(frame):
    frame, name = steps.narrow(frame), frame.choices.new_name("number")
    order = steps.total_order(frame)
    frame = steps.coalesce(frame, 1) if frame.choices.chance(0.6) else steps.repartition(frame, count=1)
    frame = steps.sort(frame, order, is_global=False)
    return _marked(steps.with_column(frame, Column(name, "bigint", name), "monotonically_increasing_id()"))


def with_partition_id(frame):
    frame, name = steps.repartition(frame, steps.keys_of(frame), 3), frame.choices.new_name("part")
    return _marked(steps.with_column(frame, Column(name, "int", name), "spark_partition_id()"))


def sampled(frame):
    frame = steps.narrow(frame)
    frame = steps.sort(steps.repartition(frame, steps.keys_of(frame), 2), steps.total_order(frame), is_global=False)
    return _marked(frame.then("sample", "$a.sample(0.5, 7)"))


IDIOMS = {first_in_order: 5, numbered: 1, with_partition_id: 1, sampled: 1}
