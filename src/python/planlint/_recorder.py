"""Notes where a PySpark program makes each DataFrame call, and puts an action's lineage into Spark's event log.

The binary holds a copy of this file for `planlint run`, so it imports only the standard library, of Python 3.8.
src/trace/trace.h describes what it writes. No fault in it may reach the job: the job's own call stands outside every
`suppress`.
"""

from __future__ import annotations

import ast
import dis
import functools
import importlib.util
import itertools
import linecache
import os
import re
import sys
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlparse

MAX_STEPS = 3000  # in one lineage; Spark copies it into every task
MAX_FIELDS = 200  # of one logical node
MAX_CALLERS = 30
MAX_EXPLAINS = 20  # for one action, as in a loop


class Settings:
    root = ""  # paths under it are written as relative
    run_folder: str | None = None  # where `planlint run` collects logs and plans
    on_plan: Callable[[str], None] | None = None  # outside a run, takes the plan of each action in Spark Connect


class _Thread(threading.local):
    is_inside = False  # PySpark's methods call each other, and only the outermost is the user's


_thread = _Thread()


# Where a call stands


class Call(NamedTuple):
    file: str
    line: int
    column: int
    method: str
    function: str
    checksum: int
    comment: str
    caller: Call | None = None


_TOOLS = {"pyspark", "py4j", "planlint", "_planlint_recorder", "chispa", "IPython", "_pytest", "pluggy"}
_STANDARD_LIBRARY = (os.path.dirname(os.__file__) + os.sep, "<frozen ")
_places: dict[tuple[str, CodeType, int, int, str], Call] = {}


def _hash(text: str) -> int:
    return int.from_bytes(text.encode(errors="replace").lower(), "big") % 16777213


@functools.lru_cache(maxsize=64)
def _calls_in(source: str) -> list[ast.Call]:
    # Compiling the text again would repeat its warnings about escapes, which do not bear on positions.
    with suppress(SyntaxError, ValueError):
        return [node for node in ast.walk(ast.parse(re.sub(r"\\[^\n'\"]", "__", source))) if isinstance(node, ast.Call)]
    return []


def _end(node: ast.expr) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0


def _callee_by_count(frame: FrameType, calls: list[ast.Call], method: str) -> ast.expr | None:
    """Before Python 3.11 an instruction has only a line, and before 3.10 that is the first line of its chain."""
    line, loads = 0, []
    for instruction in dis.get_instructions(frame.f_code):
        line = instruction.starts_line or line
        if instruction.opname in ("LOAD_METHOD", "LOAD_ATTR") and instruction.argval == method:
            loads.append((line, instruction.offset < frame.f_lasti))
    line = max((at for at, is_done in loads if is_done), default=0)
    named = sorted((call for call in calls if getattr(call.func, "attr", "") == method), key=lambda c: _end(c.func))
    here = [c for c in named if (c.func.lineno if sys.version_info < (3, 10) else _end(c.func)[0]) == line]
    if not here or len(here) != sum(at == line for at, _ in loads):
        return None
    call = here[loads.count((line, True)) - 1]
    is_argument = any(_end(outer.func) < _end(call.func) < _end(outer) for outer in named)
    return call.func if call.lineno <= frame.f_lineno <= _end(call)[0] and not is_argument else None


def _locate(frame: FrameType, lines: list[str], method: str) -> tuple[int, int]:
    """The line and column of the method's name. The column is 0 where unknown, and the line where it is in doubt."""
    calls, callee = _calls_in("".join(lines)), None
    if hasattr(frame.f_code, "co_positions"):
        _, line, _, column = next(itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
        callee = next((call.func for call in calls if _end(call) == (line, column)), None)
    elif not (callee := _callee_by_count(frame, calls, method)):
        chain = [call for call in calls if call.lineno == frame.f_lineno and getattr(call.func, "attr", "") == method]
        if any(_end(call.func)[0] != frame.f_lineno for call in chain):
            return 0, 0
    if not callee:
        return frame.f_lineno, 0
    line, end = _end(callee)
    name = getattr(callee, "attr", "") or getattr(callee, "id", "")
    return line, len(lines[line - 1].encode()[:end].decode()) - len(name) + 1 if name else 0


def _file_name(path: str) -> str:
    with suppress(Exception):
        return " ".join(sys.modules["IPython"].get_ipython().compile.format_code_name(path))  # "Cell In[3]"
    path = path if path.startswith("<") else os.path.abspath(path)
    return path[len(Settings.root) :] if path.startswith(Settings.root) else path


def _place(frame: FrameType, method: str) -> Call:
    code = frame.f_code
    key = code.co_filename, code, frame.f_lasti, frame.f_lineno, method
    if key not in _places:
        lines = linecache.getlines(code.co_filename, frame.f_globals)
        line, column = _locate(frame, lines, method) if method else (frame.f_lineno, 0)
        text = "".join(lines[line - 1 : line])
        comment = re.search(r"#\s*planlint:\s*([\w\s,=-]*)", text)
        letters = re.sub(r"""(["']).*?(\1|$)|#.*|[^A-Za-z]""", "", text)  # no literal, which could be a secret
        file = _file_name(code.co_filename)
        _places[key] = Call(file, line, column, method, code.co_name, _hash(letters), comment[1] if comment else "")
    return _places[key]


def _current_call(method: str) -> Call | None:
    stack: list[Call] = []
    has_left_packages = False
    frame: FrameType | None = sys._getframe()
    while frame and len(stack) <= MAX_CALLERS:
        path = frame.f_code.co_filename
        is_installed = "site-packages" in path or "dist-packages" in path
        is_foreign = has_left_packages if is_installed else path.startswith(_STANDARD_LIBRARY)
        is_foreign |= has_left_packages and path == "<string>"  # how xdist starts a worker
        if not is_foreign and str(frame.f_globals.get("__name__")).partition(".")[0] not in _TOOLS:
            stack.append(_place(frame, "" if stack else method))
            has_left_packages |= not is_installed
        frame = frame.f_back
    call = None
    for place in reversed(stack):
        call = place._replace(caller=call)
    return call if call and call.line else None


# What a call adds to the logical plan


class Step:
    __slots__ = ("call", "inputs", "is_sql", "nodes")

    def __init__(self, call: Call | None, inputs: Sequence[Step], nodes: Sequence[str], is_sql: bool = False) -> None:
        self.call, self.inputs, self.nodes, self.is_sql = call, inputs, nodes, is_sql


def _table(**rows: str) -> dict[str, str]:
    return {name: kinds.replace("_", " ").strip() for kinds, names in rows.items() for name in names.split()}


_LOGICAL_NODES = _table(
    _="SubqueryAlias View ResolvedHint WithCTE CTERelationDef CTERelationRef EventTimeWatermark CollectMetrics "
    "CreateViewCommand DeserializeToObject SerializeFromObject CommandResult",
    read="Relation RelationV2 LogicalRelation DataSourceV2Relation HiveTableRelation LogicalRDD LocalRelation Range "
    "ExternalRDD OneRowRelation StreamingRelation StreamingRelationV2",
    alias="Project",
    filter="Filter",
    join="Join",
    semi_aggregate_union_generate="Intersect Except",
    aggregate="Aggregate Deduplicate DeduplicateWithinWatermark Distinct",
    expand="Expand Unpivot",
    window="Window",
    generate="Generate",
    sort="Sort",
    repartition="Repartition RepartitionByExpression",
    rebalance="RebalancePartitions",
    union="Union",
    limit="GlobalLimit LocalLimit Offset Tail",
    sample="Sample",
    code="MapInPandas MapInArrow PythonMapInArrow FlatMapGroupsInPandas FlatMapGroupsInArrow FlatMapCoGroupsInPandas "
    "FlatMapCoGroupsInArrow FlatMapGroupsInPandasWithState",
)
_SUBQUERY = "any ?"  # which Spark can turn into joins and aggregates
_NAME = r"[0-9A-Z_a-z\x80-\U0010ffff]+"
_WORDS = re.compile(rf"(?<![0-9A-Z_a-z])({_NAME})(?=#\d|\()| ([<>=]=?|LIKE|IN) ")
_COLUMNS = re.compile(rf"(?<![0-9A-Z_a-z])({_NAME})?#(\d+)")
_ALIASES = re.compile(rf" AS [^#]*?({_NAME})?#(\d+)")


def _node(kind: str, words: Iterable[str] = (), defined: Iterable[tuple[str, str]] = (), *more: str) -> str:
    tokens = [f"w{_hash(word)}" for word in words]
    for name, number in defined:
        tokens += [f"d{_hash(name)}"] * bool(name) + [f"#{number}"] * bool(number)
    return " ".join([kind, *dict.fromkeys(tokens), *more])


def _words(text: str) -> list[str]:
    return [name or operator for name, operator in _WORDS.findall(text)]


def _nodes_of(name: str, text: str) -> list[str]:
    """What is safe to log of one logical node: its kind, its ids and the hashes of its names."""
    kinds = _LOGICAL_NODES.get(name, "any").split()
    is_cut = " more field" in text
    more = ["?"] * (is_cut or len(kinds) > 1 or name == "Distinct")
    words, aliases = _words(text), _ALIASES.findall(text)
    nodes = []
    if kinds == ["read"]:
        return [_node("read", (), _COLUMNS.findall(text), *more)]
    if kinds == ["generate"]:
        aliases = _COLUMNS.findall(text.rpartition(", [")[2])
    elif kinds == ["join"] and re.match(r"Join Left(Semi|Anti)", text):
        kinds = ["semi"]
    elif name == "Aggregate":
        # Spark plans a DISTINCT function as one more aggregate.
        kinds = ["aggregate" if "], [" in text else "total"] + ["aggregate"] * ("(distinct " in text)
    elif kinds == ["repartition"]:
        kinds = ["coalesce" if re.match(r"Repartition \d+, false", text) else "repartition"]
        more += [f"n{count}" for count in re.findall(r"(?:^Repartition|\],) (\d+)(?:, \w+)?$", text)]
    elif kinds == ["alias"] and not is_cut:
        pieces = _ALIASES.split(text)[::3]
        kinds, nodes = [], [_node("alias", _words(piece), [alias]) for piece, alias in zip(pieces, aliases)]
    if re.search(r"(list|exists|subquery)#\d", text):
        nodes.append(_SUBQUERY)
    if udfs := re.findall(r"\)#(\d+)", text):
        nodes.append(_node("udf", words, [("", number) for number in udfs]))
    return nodes + [_node(kind, words, aliases, *more) for kind in kinds]


_views: dict[str, Step] = {}


def _view_key(name: str) -> str:
    return name.replace("`", "").lower()


def _tree_string(plan: Any) -> str:
    with suppress(Exception):
        return str(plan.treeString(False, False, MAX_FIELDS, False))
    return str(plan.treeString(False, False, MAX_FIELDS, False, False))  # from Spark 4.1


def _describe_tree(plan: Any, call: Call | None) -> Step:
    """A step for all of a plan but its temporary views, which become its inputs."""
    inputs, nodes, view_depth = [], [], None
    for line in re.split(r"\n(?=[ :]*[+:]- )", _tree_string(plan)):
        rest = line.lstrip(" :+-!~'").rstrip()
        depth = len(line) - len(line.lstrip(" :+-"))
        if view_depth is not None and depth > view_depth:
            continue
        named = re.match(r"View \(([^,]*),", rest)
        view = named and _views.get(_view_key(named[1]))
        view_depth = depth if view else None
        if view:
            inputs.append(view)
        else:
            nodes += _nodes_of(re.split(r"\W", rest, maxsplit=1)[0], rest)
    return Step(call, inputs, nodes, is_sql=bool(inputs) or len(nodes) > 1)


def _column_names(plan: Any) -> list[str]:
    return [name for name, _ in _COLUMNS.findall(plan.output().mkString(" "))]


def _describe_top(plan: Any, inputs: list[Any], steps: list[Step], call: Call | None) -> Step:
    """A step for the nodes that `plan` has on top of the plans of its inputs."""
    nodes: list[str] = []
    for _ in range(12):
        if any(plan.equals(each) for each in inputs):
            break
        name = plan.nodeName()
        if name == "Project":
            # Without the columns that pass through, the cost does not grow with the width of the DataFrame.
            child = plan.child()
            nodes += _nodes_of(name, plan.projectList().diff(child.output()).mkString(", "))
            plan = child
            continue
        nodes += _nodes_of(name, plan.simpleString(MAX_FIELDS))
        if name == "Union":
            pairs = zip(_column_names(plan), _column_names(inputs[-1]))
            nodes += [_node("alias", [old], [(new, "")]) for new, old in pairs if new != old]
        count = plan.children().size()
        steps = steps if count else []  # a checkpoint ends the lineage
        # Spark copies the plan under these to add a column that they need, so that it no longer equals the input.
        if count != 1 or name in ("Filter", "Sort", "RepartitionByExpression"):
            break
        plan = plan.children().head()
    else:
        nodes.append("any")
    return Step(call, [*steps, Step(None, [], ["any"])] if _SUBQUERY in nodes else steps, nodes)


# The same from a call's name and words, where no analyzed plan is at hand: in Spark Connect, and before a command

_METHODS = _table(
    _="alias as_ broadcast drop withWatermark observe collect toPandas toArrow toLocalIterator foreach "
    "foreachPartition checkpoint localCheckpoint",
    total_udf="select selectExpr withColumn withColumns",
    alias="withColumnRenamed withColumnsRenamed withMetadata fillna fill replace",
    filter_udf="filter where",
    filter="dropna",
    join_semi_udf="join crossJoin",
    aggregate_total_udf="agg count sum min max avg mean",
    aggregate="distinct dropDuplicates drop_duplicates",
    sort_udf="sort orderBy sortWithinPartitions",
    repartition="repartition repartitionByRange",
    coalesce="coalesce",
    union="union unionAll unionByName",
    limit="limit offset first head take tail show isEmpty _repr_html_",
    sample="sample",
    code="mapInPandas mapInArrow applyInPandas applyInArrow",
)
_KEYWORDS = _table(
    filter="where having on using qualify",
    window="over windowexpression",
    sort="order sort",
    repartition_sort="cluster",
    repartition="distribute repartition repartition_by_range",
    rebalance="rebalance",
    coalesce="coalesce",
    generate="explode explode_outer posexplode posexplode_outer inline inline_outer stack json_tuple",
    expand="rollup cube sets unpivot",
    limit="limit offset",
    sample="tablesample",
    aggregate="distinct count_distinct",
)
_IN_COLUMNS = ("window", "generate", "aggregate")


def _nodes_by_words(kinds: str, words: list[str], is_whole: bool) -> list[str]:
    keywords = [_KEYWORDS.get(word.lower(), "") for word in words]
    found = [kind for kind in " ".join(keywords).split() if "read" in kinds or kind in _IN_COLUMNS]
    node = _node(",".join([*kinds.split(), *dict.fromkeys(found)]), words, (), *["?"] * (not is_whole))
    return [_node("alias", words, [(word, "") for word in words])] + [node] * bool(kinds)


def _describe_statement(text: str, frames: list[Step], call: Call | None) -> Step:
    code = re.sub(r"""'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|--.*""", " ", text)
    words = [word for word in re.findall(_NAME, code) if not word.isdigit()]
    if not {"select", "from", "table", "into", "update"} & {word.lower() for word in words}:
        return Step(call, [], [])
    named = dict.fromkeys(map(_view_key, re.findall(r"[\w.`]+", code)))
    inputs = frames + [_views[name] for name in named if name in _views]
    kinds = "read join semi aggregate total union udf write"
    return Step(call, inputs, _nodes_by_words(kinds, words, is_whole=False), is_sql=True)


def _describe_method(method: str, arguments: list[Any], steps: list[Step], call: Call | None) -> Step:
    if not steps:
        return Step(call, [], ["read ?"])
    shown = " ".join(repr(each) for each in arguments if not _is_frame(each))
    words = [word for word in re.findall(_NAME, shown) if not word.isdigit()]
    kinds = _METHODS.get(method, "any")
    nodes = _nodes_by_words(kinds, words, is_whole=method in ("filter", "where"))
    if kinds in ("repartition", "coalesce") and isinstance(arguments[0], int):
        nodes[1] += f" n{arguments[0]}"
    return Step(call, steps, nodes + ["alias ?"] * (kinds == "union" and method != "unionByName"))


# The steps of DataFrames

_steps: weakref.WeakKeyDictionary[Any, Step] = weakref.WeakKeyDictionary()
_sources: weakref.WeakKeyDictionary[Any, list[Any]] = weakref.WeakKeyDictionary()  # of a writer, a GroupedData...


def _is_frame(value: Any) -> bool:
    return any(
        kind.__name__ == "DataFrame" and kind.__module__.startswith("pyspark.sql") for kind in type(value).__mro__
    )


def _logical_plan(frame: Any) -> Any:
    """None in Spark Connect."""
    own = vars(frame)
    return own["_jdf"].logicalPlan() if "_jdf" in own else None


def _step_of(frame: Any) -> Step:
    if frame not in _steps:  # made by another library, by foreachBatch, or before the tracing began
        _steps[frame] = Step(None, [], ["any"])
        with suppress(Exception):
            _steps[frame] = _describe_tree(_logical_plan(frame), None)
    return _steps[frame]


def _frames_in(values: Iterable[Any]) -> list[Any]:
    frames = []
    for value in values:
        if _is_frame(value):
            frames.append(value)
        elif type(value).__name__ in _CLASSES:
            frames += _sources.get(value, ())
    return frames


def _describe(method: str, arguments: list[Any], result: Any) -> Step:
    call, frames = _current_call(method), _frames_in(arguments)
    steps = [_step_of(frame) for frame in frames]
    with suppress(Exception):
        plan = _logical_plan(result)
        if plan is None and method in ("sql", "table"):
            return _describe_statement(f"from {arguments[1]}", steps, call)
        if plan is None:
            is_na_drop = type(arguments[0]).__name__ == "DataFrameNaFunctions" and method == "drop"
            return _describe_method("dropna" if is_na_drop else method, arguments[1:], steps, call)
        if method == "sql" or not frames:
            return _describe_tree(result._jdf.queryExecution().analyzed(), call)
        return _describe_top(plan, [_logical_plan(frame) for frame in frames], steps, call)
    return Step(call, steps, ["any"], is_sql=True)


def _mark_cached(step: Step, call: Call | None) -> None:
    """In place, as DataFrames that were made from it earlier read the cache too."""
    if step.nodes != ["cache"]:
        uncached = Step(step.call, step.inputs, step.nodes, step.is_sql)
        step.call, step.inputs, step.nodes, step.is_sql = call, [uncached], ["cache"], False


def _record(method: str, arguments: list[Any], result: Any) -> None:
    if method in ("cache", "persist"):
        _mark_cached(_step_of(result), _current_call(method))
    elif method == "cacheTable":
        _mark_cached(_views[_view_key(arguments[1])], _current_call(method))
    elif type(result).__name__ in _CLASSES and not _is_frame(result):
        _sources[result] = _frames_in(arguments)
    elif type(result) is list and result and _is_frame(result[0]):
        for frame in result:
            _record(method, arguments, frame)
    elif _is_frame(result) and result not in _steps:
        step = _steps[result] = _describe(method, arguments, result)
        statement = arguments[1] if method == "sql" else ""
        if view := re.match(r"\s*create\s[\w\s]*?(global\s+)?temp\w*\s+view\s+([\w`]+)", statement, re.IGNORECASE):
            _views["global_temp." * bool(view[1]) + _view_key(view[2])] = step


# Actions


def _lineage(last: Step) -> dict[Step, int]:
    """Numbers the steps, each after its inputs. Those beyond the limit are left out, the furthest first."""
    near = {last: None}
    frontier = [last]
    while frontier and len(near) < MAX_STEPS:
        frontier = list(dict.fromkeys(each for step in frontier for each in step.inputs if each not in near))
        near.update(dict.fromkeys(frontier))
    numbers: dict[Step, int] = {}
    pending = [last]
    while pending:
        waiting = [each for each in pending[-1].inputs if each in near and each not in numbers]
        pending += waiting
        if not waiting:
            numbers.setdefault(pending.pop(), len(numbers))
    return numbers


def _trace_text(action: Step) -> str:
    records, calls = ["1"], {None: -1}  # type: list[str], dict[Call | None, int]

    def number(call: Call | None) -> int:
        if call and call not in calls:
            texts = [quote(text, errors="replace") for text in (call.method, call.function, call.file, call.comment)]
            records.append(f"call {number(call.caller)} {call.line} {call.column} {call.checksum} {' '.join(texts)}")
            calls[call] = len(calls) - 1
        return calls[call]

    if test := os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" (")[0]:
        is_own = action.call and re.search(r"(^|/)(tests?/|test_[^/]*$|conftest\.py$)|_test\.py$", action.call.file)
        name = quote(test.partition("[")[0], errors="replace")  # its parameters are data
        records.append(f"test {name} {_hash(test)} {int(bool(is_own))}")
    numbers = _lineage(action)
    for step in numbers:
        inputs = [str(numbers[each]) for each in step.inputs if each in numbers]
        is_cut = len(inputs) < len(step.inputs)
        kind, call = "sql" if step.is_sql or is_cut else "step", number(None if is_cut else step.call)
        records += [" ".join([kind, str(call), *inputs]), *(["any"] if is_cut else step.nodes)]
    return ";".join(records)


def has_recorded(frame: Any) -> bool:
    return _is_frame(frame) and frame in _steps


def traced_plan(frame: Any, plan: str, action: Step | None = None) -> str:
    """The text of the frame's plan, with its lineage under it in the form that the binary reads."""
    action = action or Step(_current_call("check"), [_step_of(frame)], [])
    return f"{plan.rstrip()}\n\n# planlint-trace {_trace_text(action)}\n\n"


def _set_properties(context: Any, properties: dict[str, str], undo: ExitStack) -> None:
    # Unless each Python thread has a JVM thread of its own, the properties would reach other threads' jobs.
    if type(context._gateway).__name__ != "ClientServer" and threading.active_count() > 1:
        return
    for name, value in properties.items():
        before = context.getLocalProperty(name)
        if before is None or name == "planlint.trace":  # the job's own call site stays
            undo.callback(context.setLocalProperty, name, before)
            context.setLocalProperty(name, value)


def _active_context() -> Any:
    return getattr(getattr(sys.modules.get("pyspark"), "SparkContext", None), "_active_spark_context", None)


@functools.lru_cache(maxsize=8)
def _has_local_log(application: str) -> bool:
    """If so, tells `planlint run` where it is, as the job's own settings may have chosen the folder."""
    setting = _active_context().getConf().get
    folder = urlparse(setting("spark.eventLog.dir", "/tmp/spark-events"))
    if setting("spark.eventLog.enabled", "false").lower() != "true" or folder.scheme not in ("", "file"):
        return False
    with open(f"{Settings.run_folder}/.applications", "a", encoding="utf-8") as applications:
        applications.write(f"{os.path.abspath(unquote(folder.path))}/{application}\n")
    return True


def finish_log() -> None:
    """Stops a session that nobody has stopped, if planlint is waiting for its log."""
    with suppress(Exception):
        if _has_local_log(_active_context().applicationId):
            _active_context().stop()


_explained: Counter[tuple[Call | None, str | None]] = Counter()


def _explain(frame: Any, action: Step) -> None:
    key = action.call, os.environ.get("PYTEST_CURRENT_TEST")
    _explained[key] += 1
    if _explained[key] > MAX_EXPLAINS or frame.isStreaming:
        return
    if "_jdf" in vars(frame):
        # A DataFrame keeps the plan that it was explained with, so the job's own must not be the one.
        execution = frame.select("*")._jdf.queryExecution()
        plan = _active_context()._jvm.PythonSQLUtils.explainString(execution, "formatted")
    else:
        plan = frame._explain_string(mode="formatted")
    text = traced_plan(frame, plan, action)
    if Settings.run_folder:
        name = _active_context().applicationId if _active_context() else f"connect-{os.getpid()}"
        with open(f"{Settings.run_folder}/{name}.plan", "ab", buffering=0) as plans:
            plans.write(text.encode(errors="replace"))
    elif Settings.on_plan:
        Settings.on_plan(text)


def _announce(method: str, arguments: list[Any], undo: ExitStack) -> None:
    call, frames = _current_call(method), _frames_in(arguments)
    steps = [_step_of(frame) for frame in frames]
    if method == "sql":
        is_command = re.search(r"\b(insert|create|replace|cache|merge|update|delete)\b", arguments[1], re.IGNORECASE)
        action = _describe_statement(arguments[1], steps, call) if is_command else Step(call, [], [])
    else:
        owner = type(arguments[0]).__name__
        kinds = "total" if method == "count" else _METHODS.get(method, "any")
        kinds = "write" if "Writer" in owner else "read ?" if "Reader" in owner else kinds
        action = Step(call, steps, [kinds] if kinds else [])
    is_connect = ".connect." in type(arguments[0]).__module__
    if not is_connect:
        properties = {"planlint.trace": _trace_text(action)}
        if call:
            frames_shown, caller = [method], call  # type: list[str], Call | None
            while caller:
                frames_shown.append(f"{caller.function}({caller.file}:{caller.line})")
                caller = caller.caller
            properties["callSite.short"] = f"{method} at {call.file}:{call.line}"
            properties["callSite.long"] = "\n".join(frames_shown)
        _set_properties(_active_context(), properties, undo)
    if Settings.run_folder:
        wants_plan = is_connect or not _has_local_log(_active_context().applicationId)
    else:
        wants_plan = is_connect and Settings.on_plan is not None
    if wants_plan and frames and method != "sql":
        _explain(frames[0], action)


# Standing in for PySpark's methods

_READS = "load json parquet text csv orc jdbc xml table"
_STATISTICS = "approxQuantile corr cov crosstab freqItems"
# For each class, the methods that can start jobs.
_CLASSES = {
    "DataFrame": "collect count first head take tail show isEmpty toPandas toArrow toLocalIterator foreach "
    f"foreachPartition checkpoint localCheckpoint _repr_html_ {_STATISTICS}",
    "DataFrameNaFunctions": "",
    "DataFrameStatFunctions": _STATISTICS,
    "GroupedData": "pivot",
    "PandasCogroupedOps": "",
    "DataFrameReader": _READS,
    "DataFrameWriter": f"save saveAsTable insertInto {_READS}",
    "DataFrameWriterV2": "create replace createOrReplace append overwrite overwritePartitions",
    "MergeIntoWriter": "merge",
    "DataStreamReader": "",
    "DataStreamWriter": "start toTable",
    "SparkSession": "sql",
    "Catalog": "",
}
_ONLY = {"SparkSession": ("sql", "table", "range", "createDataFrame"), "Catalog": ("cacheTable",)}


def _flat(args: Iterable[Any]) -> list[Any]:
    return [each for value in args for each in (value if type(value) in (list, tuple) and len(value) < 99 else [value])]


def _traced(function: Callable[..., Any], method: str, is_action: bool = False) -> Callable[..., Any]:
    @functools.wraps(function)
    def traced(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        # Even from inside PySpark: that is how spark.sql("... {df}", df=df) passes a DataFrame.
        if "TempView" in method or method == "registerTempTable":
            with suppress(Exception):
                name = (*args, *kwargs.values())[1]
                _views["global_temp." * ("Global" in method) + _view_key(name)] = _step_of(args[0])
        if _thread.is_inside:
            return function(*args, **kwargs)
        arguments, undo = _flat([*args, *kwargs.values()]), ExitStack()
        try:
            _thread.is_inside = True
            if is_action:
                with suppress(Exception):
                    _announce(method, arguments, undo)
            result = function(*args, **kwargs)
            with suppress(Exception):
                _record(method, arguments, result)
            return result
        finally:
            _thread.is_inside = False
            with suppress(Exception):
                undo.close()

    vars(traced)["is_traced"] = True
    return traced


# Several modules export one function, and pickle wants the same object from each.
_traced_once = functools.lru_cache(maxsize=None)(_traced)


def _wrap_class(kind: type, actions: list[str]) -> None:
    members = {name: member for base in reversed(kind.mro()) for name, member in vars(base).items()}
    for name in _ONLY.get(kind.__name__, members):
        member = members[name]
        if name in ("write", "writeStream", "na", "stat") and isinstance(member, property) and member.fget:
            setattr(kind, name, property(_traced(member.fget, name)))
        # The calls inside a transform are the user's.
        elif isinstance(member, FunctionType) and (name[0] != "_" or name in actions) and name != "transform":
            original = vars(member)["__wrapped__"] if "is_traced" in vars(member) else member
            setattr(kind, name, _traced(original, name, name in actions))


def _skipped_inside(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args: None if _thread.is_inside else function(*args)


def _without_trace(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*args: Any) -> Any:
        undo = ExitStack()
        with suppress(Exception):
            _set_properties(_active_context(), {"planlint.trace": ""}, undo)
        try:
            return function(*args)
        finally:
            with suppress(Exception):
                undo.close()

    return call


def _wrap_module(module: ModuleType) -> None:
    for name, member in list(vars(module).items()):
        with suppress(Exception):
            if name == "broadcast" and isinstance(member, FunctionType) and "is_traced" not in vars(member):
                setattr(module, name, _traced_once(member, name))
            elif not isinstance(member, type) or member.__module__ != module.__name__:
                continue
            elif name in _CLASSES:
                _wrap_class(member, _CLASSES[name].split())
            elif name == "SCCallSiteSync":  # it would name this file as the call site of collect()
                for method in ("__enter__", "__exit__"):
                    setattr(member, method, _skipped_inside(getattr(member, method)))
            elif name == "ForeachBatchFunction":  # the stream's lineage is not that of the queries in a batch
                member.call = _without_trace(member.call)  # type: ignore[attr-defined]


def _is_watched(name: str) -> bool:
    return name.startswith("pyspark.sql.") or name == "pyspark.traceback_utils"


class _Finder:
    """Wraps PySpark's modules as they are imported, and imports none itself."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if not _is_watched(name):
            return None
        others = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and hasattr(spec.loader, "get_code"):
            spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def create_module(self, spec: Any) -> Any:
        return self._loader.create_module(spec) if hasattr(self._loader, "create_module") else None

    def exec_module(self, module: ModuleType) -> None:
        if hasattr(self._loader, "exec_module"):
            self._loader.exec_module(module)
        else:  # pyspark.zip, before Python 3.10
            exec(self._loader.get_code(module.__name__), vars(module))
        _wrap_module(module)


def start() -> None:
    """Turns the recording on, for good."""
    Settings.run_folder = os.environ.get("PLANLINT_RUN_FOLDER")
    if Settings.root:
        return
    Settings.root = os.path.join(os.environ.get("PLANLINT_RUN_ROOT") or os.getcwd(), "")
    sys.meta_path.insert(0, _Finder())
    for name, module in list(sys.modules.items()):
        if _is_watched(name):
            _wrap_module(module)


def start_as_sitecustomize(path: str) -> None:
    """Starts, and then runs the sitecustomize that ours stands in front of."""
    with suppress(Exception):
        start()
    sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(path)]
    ours = sys.modules.pop("sitecustomize")
    try:
        if importlib.util.find_spec("sitecustomize"):
            importlib.import_module("sitecustomize")
    finally:
        sys.modules.setdefault("sitecustomize", ours)
