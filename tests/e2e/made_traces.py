"""Writes what the recorder would, for programs that never ran."""

import re
from urllib.parse import quote

from made_logs import Log, task


def hashed(text):
    return int.from_bytes(text.lower().encode(), "big") % 16777213


def node(kind, *words, defines="", count=None):
    """`defines` lists columns, as "a#1,b#2"."""
    columns = [f"d{hashed(name)} #{number}" for name, number in re.findall(r"(\w+)#(\d+)", defines)]
    return " ".join([kind, *(f"w{hashed(word)}" for word in words), *columns, *[f"n{count}"] * (count is not None)])


class Program:
    """The text of a file, and the steps that its calls made."""

    def __init__(self, text, file="job.py"):
        self.text, self.file = text, file
        self.calls, self.steps = [], []

    def call(self, needle, caller=-1):
        """`needle` starts with the name of the method, and is in the text once."""
        (start,) = [found.start() for found in re.finditer(re.escape(needle), self.text)]
        before = self.text[:start].split("\n")
        line = self.text.split("\n")[len(before) - 1]
        letters = re.sub(r"\".*?\"|#.*|[^A-Za-z]", "", line)
        comment = line.partition("# planlint: ")[2]
        fields = [caller, len(before), len(before[-1]) + 1, hashed(letters), re.match(r"\w+", needle)[0], "main"]
        self.calls.append(f"call {' '.join(map(str, fields))} {quote(self.file)} {quote(comment)}")
        return len(self.calls) - 1

    def step(self, needle, inputs, *nodes, called_from=None, kind="step"):
        caller = self.call(called_from) if called_from else -1
        call = self.call(needle, caller) if needle else -1
        self.steps.append(";".join([" ".join(map(str, [kind, call, *inputs])), *nodes]))
        return len(self.steps) - 1

    def trace(self, test=None, is_own=False):
        """The last step is the action. The next trace starts afresh."""
        tests = [f"test {quote(test)} {hashed(test)} {int(is_own)}"] if test else []
        text = ";".join(["1", *tests, *self.calls, *self.steps])
        self.calls, self.steps = [], []
        return text


class TracedLog(Log):
    def traced(self, plan, trace, ms=10):
        self.query(plan, [task(ms)])
        job = next(event for event in reversed(self.events) if event["Event"].endswith("JobStart"))
        job["Properties"]["planlint.trace"] = trace
        return self


def traced_plan(plan, trace):
    return "== Physical Plan ==\n" + "\n".join(plan.lines()) + f"\n\n# planlint-trace {trace}\n\n"
