"""Steps with one input. Each takes a frame and gives the next, and none makes the result depend on chance."""

from dataclasses import replace

from . import conditions
from .frame import INTEGERS, NUMBERS, TIMES, Column, Frame, expression, in_python, in_sql
from .query import Step
from .tables import reading
from .values import quoted

MAX_COLUMNS = 5


def read(random, table):
    is_jdbc = table.source == "jdbc"
    options = '.option("pushDownPredicate", "false")' if is_jdbc and random.chance(0.1) else ""
    step = Step("read", reading(table, options), None if is_jdbc else table.name, table=table.name)
    return Frame(step, tuple(Column(name, kind, name, name == "id") for name, kind in table.columns.items()), random)


def select(frame, columns, computed=None):
    """`computed` has the SQL for those columns that are not passed on as they are."""
    computed = computed or {}
    expressions = [
        expression(computed[each], each, alias=each) if each in computed else expression(str(each), each)
        for each in columns
    ]
    return frame.then(
        "select", "$a.selectExpr($list)", "SELECT $list FROM $a", expressions=expressions, columns=columns
    )


def narrow(frame, *wanted):
    """Leaves a few columns. Collated ones go unless wanted, since a group shows any one of its equal strings."""
    usable = [column for column in frame.columns if column.type != "collated"]
    if len(frame.columns) == len(usable) <= MAX_COLUMNS:
        return frame
    usual = [column for column in usable if column.name in ("id", "k", "g") and frame.choices.chance(0.85)]
    computed = [column for column in usable if column.is_computed][-2:]
    return select(frame, list(dict.fromkeys([*wanted, *usual, *computed, *frame.choices.some(usable, 2)])))


def keys_of(frame, most=2):
    """Columns to group by, mostly with few values."""
    usable = [column for column in frame.columns if column.type != "collated"]
    few = [column for column in usable if column.origin in ("k", "g", "region", "dt")]
    return frame.choices.some(few if few and frame.choices.chance(0.85) else usable, most)


def number_of(frame):
    """An integer whose sums do not overflow. Mostly the newest, as Spark drops a step whose column goes unused."""
    numbers = [column for column in frame.of_type(*INTEGERS) if column.origin != "edge"]
    if numbers and numbers[-1].is_computed and frame.choices.chance(0.8):
        return numbers[-1]
    return frame.choices.choice(numbers) if numbers else Column("k", "int", "k")


def with_column(frame, column, sql, kind="select", keys=()):
    """Adds the column, or puts it in the place of the one with its name."""
    columns = [column if each.name == column.name else each for each in frame.columns]
    if frame.named(column.name):
        return select(frame, columns, {column: sql})
    return frame.then(
        kind,
        '$a.selectExpr("*", $list)',
        "SELECT *, $list FROM $a",
        expressions=[expression(sql, column, *keys, alias=column)],
        columns=[*columns, column],
    )


def disguise(frame, column):
    """Puts something between a table's column and the user's name for it. Gives the frame and the new column."""
    random = frame.choices
    frame = narrow(frame, column)
    how = random.weighted({"rename": 3, "swap": 1, "shadow": 2, "derive": 2, "fill": 2})
    twins = [each for each in frame.of_type(column.type) if each != column]
    if how == "fill" and column.type in (*NUMBERS, "string"):
        constant = '"a"' if column.type == "string" else random.randint(-1, 1)
        filled = replace(column, is_unique=False)
        columns = [filled if each == column else each for each in frame.columns]
        return frame.then("select", f'$a.fillna({constant}, ["{column.name}"])', columns=columns), filled
    if how == "swap" and twins:
        swapped = {column: replace(column, name=twins[0].name), twins[0]: replace(twins[0], name=column.name)}
        columns = [swapped.get(each, each) for each in frame.columns]
        return select(frame, columns, {new: str(old) for old, new in swapped.items()}), swapped[column]
    if how in ("shadow", "derive") and (forms := _computations(column)):
        form, kind = random.choice(forms)
        new = Column(column.name if how == "shadow" else random.new_name("derived"), kind, column.origin)
        return with_column(frame, new, form.format(column)), new
    new = replace(column, name=random.new_name("renamed"))
    return select(frame, [new if each == column else each for each in frame.columns], {new: str(column)}), new


def _computations(column):
    if column.type in NUMBERS:
        return [(form, column.type) for form in ("{} * 3", "{} + 1", "-{}", "coalesce({}, 0)", "abs({})")]
    if column.type in (*TIMES, "partition date"):
        return [("date_add({}, 1)", "date"), ("to_date({})", "date"), ("trunc({}, 'month')", "date")]
    if column.type == "string":
        return [(form, "string") for form in ("upper({})", "substring({}, 1, 2)", "coalesce({}, 'a')")]
    return [("{}.d", "date"), ("{}.i", "int")] if column.type == "struct" else []


def rename(frame):
    return disguise(frame, frame.choices.choice(keys_of(frame)))[0]


def label(frame):
    """A literal that looks like a call."""
    (column,) = keys_of(frame, 1)
    text = quoted(frame.choices.choice([" item(s)", "-", ", ", "rand()"]))
    is_flat = column.type not in ("struct", "array")
    sql = f"concat(cast({column} AS string), {text})" if is_flat else text
    return with_column(frame, Column(frame.choices.new_name("label"), "string", column.origin), sql)


def python_udf(frame):
    column = number_of(frame)
    new = Column(frame.choices.new_name("scored"), "bigint", column.origin)
    return with_column(frame, new, f"score({column})")


def untested(frame):
    """The columns that can get a condition of their own."""
    return [column for column in frame.of_type(*conditions.TESTABLE) if column.origin not in frame.choices.tested]


def where(frame, *tests):
    frame.choices.tested.update(*(test.origins for test in tests))
    return frame.then("filter", "$a.where($all)", "SELECT * FROM $a WHERE $all", expressions=tests)


def loose_filter(frame):
    """One that keeps most rows."""
    column = number_of(frame)
    if column.origin in frame.choices.tested:
        return frame
    return where(frame, expression(frame.choices.choice(["{} > -9", "{} != 3", "{} < 200"]).format(column), column))


def repartition(frame, keys=None, count=None):
    """With no arguments, any kind of repartition."""
    random = frame.choices
    method, hint = "repartition", "REPARTITION"
    if keys is None and count is None:
        form = random.weighted({"count": 4, "keys": 3, "both": 3, "range": 1, "rebalance": 1, "expression": 0.5})
        keys = keys_of(frame) if form != "count" else []
        count = random.randint(2, 4) if form in ("count", "both", "range") else None
        if form == "rebalance":
            sql = f"SELECT /*+ REBALANCE({in_sql(keys)}) */ * FROM $a"
            return frame.then("repartition", f'$a.hint("rebalance", {in_python(keys)})', sql, keys=keys)
        if form == "expression":
            key = f"{number_of(frame)} % 3"
            return frame.then(
                "repartition", f'$a.repartition(F.expr("{key}"))', f"SELECT * FROM $a DISTRIBUTE BY {key}"
            )
        if form == "range":
            method, hint = "repartitionByRange", "REPARTITION_BY_RANGE"
    keys, counts = keys or [], [str(count)] if count else []
    python = f"$a.{method}({', '.join(counts + [in_python([key]) for key in keys])})"
    sql = f"SELECT /*+ {hint}({in_sql([*counts, *keys])}) */ * FROM $a"
    return frame.then("repartition", python, sql, keys=keys)


def coalesce(frame, count=2):
    return frame.then("coalesce", f"$a.coalesce({count})", f"SELECT /*+ COALESCE({count}) */ * FROM $a")


def total_order(frame):
    """Keys under which only equal rows tie. The frame must be narrow."""
    unique = [column for column in frame.columns if column.is_unique]
    return list(dict.fromkeys([*keys_of(frame, 1), *(unique[:1] or frame.columns)]))


def sort(frame, keys=None, is_global=None):
    keys = keys or keys_of(frame)
    is_global = frame.choices.chance(0.65) if is_global is None else is_global
    method, clause = ("orderBy", "ORDER BY") if is_global else ("sortWithinPartitions", "SORT BY")
    if frame.choices.chance(0.25):
        python = f"$a.{method}({in_python(keys)}, ascending=False)"
        return frame.then("sort", python, f"SELECT * FROM $a {clause} {' DESC, '.join(map(str, keys))} DESC", keys=keys)
    return frame.then("sort", f"$a.{method}({in_python(keys)})", f"SELECT * FROM $a {clause} {in_sql(keys)}", keys=keys)


def limit(frame, count=100_000):
    """By default it keeps every row."""
    return frame.then("limit", f"$a.limit({count})", f"SELECT * FROM $a LIMIT {count}")


def top(frame):
    frame = narrow(frame)
    return limit(sort(frame, total_order(frame), is_global=True), frame.choices.choice([1, 5, 40]))


def distinct(frame):
    frame = narrow(frame)
    return frame.then("distinct", "$a.distinct()", "SELECT DISTINCT * FROM $a", keys=frame.columns)


def aggregate(frame, keys=None, calls=None):
    """`calls` are pairs of SQL and its type."""
    random, number = frame.choices, number_of(frame)
    keys = keys_of(frame) if keys is None else keys
    if calls is None:
        forms = ["sum({})", "max({})", "min({})", "count({})", "count(*)", "count(DISTINCT {})", "sum(DISTINCT {})"]
        calls = [(form.format(number), "bigint") for form in random.some([*forms, *forms[:5]], 2)]
    results = [Column(name, kind, name) for _, kind in calls for name in [random.new_name("total")]]
    sql = f"SELECT {in_sql(keys)}, $list FROM $a GROUP BY {in_sql(keys)}" if keys else "SELECT $list FROM $a"
    return frame.then(
        "aggregate",
        f"$a.groupBy({in_python(keys)}).agg($columns)",
        sql,
        expressions=[expression(call, number, alias=result) for (call, _), result in zip(calls, results)],
        columns=[*(replace(key, is_unique=len(keys) == 1) for key in keys), *results],
        keys=keys,
    )


def window(frame, keys=None, function=None):
    random = frame.choices
    frame = narrow(frame, *(keys or []))
    keys, number = keys_of(frame) if keys is None else keys, number_of(frame)
    partition = f"PARTITION BY {in_sql(keys)} " if keys else ""
    total, loose = (f"{partition}ORDER BY {in_sql(order)}" for order in (total_order(frame), keys_of(frame, 1)))
    forms = {
        "row_number": f"row_number() OVER ({total})",
        "rank": f"rank() OVER ({loose})",
        "sum": f"sum({number}) OVER ({partition})",
        "max": f"max({number}) OVER ({partition})",
        "count": f"count(*) OVER ({partition})",
        "running": f"sum({number}) OVER ({loose})",
        "rows": f"sum({number}) OVER ({total} ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)",
        "lag": f"lag({number}) OVER ({total})",
    }
    name = random.new_name("over")
    return with_column(frame, Column(name, "bigint", name), forms[function or random.choice([*forms])], "window", keys)


def first_per_key(frame, keys=None):
    frame = window(frame, keys, frame.choices.choice(["row_number", "row_number", "rank"]))
    nth = frame.columns[-1]
    return where(frame, expression(f"{nth} {frame.choices.choice(['= 1', '= 1', '<= 2'])}", nth))


def explode(frame):
    arrays = frame.of_type("array")
    source = arrays[0] if arrays else f"array({number_of(frame)}, 1, 1)"
    name, function = frame.choices.new_name("element"), frame.choices.choice(["explode", "explode", "explode_outer"])
    return with_column(frame, Column(name, "int", name), f"{function}({source})", "explode").with_duplicates()
