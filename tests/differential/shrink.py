"""Cuts a query down to the steps that a fault needs."""

from dataclasses import replace

from .query import LAYOUTS
from .session import Refused


def _smaller(query):
    steps = query.last.walk()
    rests_on_order = any(step.reads_order or step.kind == "limit" for step in steps) or query.is_ordered
    if query.sink or query.is_ordered:
        yield replace(query, sink=None, is_ordered=False)
    for step in steps:
        if not (rests_on_order and step.kind in LAYOUTS):
            yield from (query.with_step(step, each) for each in step.inputs[:1])
    for setting in query.settings:
        yield replace(query, settings=tuple(each for each in query.settings if each != setting))


def _same_fault(judge, query, verdict):
    try:
        verdicts = judge.verdicts(query)
    except Refused:
        return None
    kind = verdict.finding["rule"], verdict.fault
    return next((each for each in verdicts if (each.finding["rule"], each.fault) == kind), None)


def shrink(judge, verdict):
    while True:
        attempts = (_same_fault(judge, query, verdict) for query in _smaller(verdict.query))
        smaller = next(filter(None, attempts), None)
        if not smaller:
            return verdict
        verdict = smaller
