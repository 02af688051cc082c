"""The tables that queries read: the same kind of rows in every kind of source."""

from dataclasses import dataclass
from random import Random

from . import values
from .values import quoted

DATABASE = "jdbc:derby:memory:differential"
FLAT = {"id": "bigint", **{name: kind for name, (kind, _) in values.COLUMNS.items()}}
NESTED = {**FLAT, "st": "struct", "arr": "array"}
NARROW = {name: FLAT[name] for name in ("id", "k", "g", "i", "l", "d", "s", "code")}
# The columns that are computed from those of values.py.
COMPUTED = {
    "st": "named_struct('d', d, 'i', i)",
    "arr": "CASE id % 5 WHEN 0 THEN array() WHEN 1 THEN NULL WHEN 2 THEN array(k, k) ELSE array(k, i, 3) END",
    "ch": "substring(s, 1, 4)",
    "ci": "collate(s, 'UTF8_LCASE')",
    "uni": "collate(s, 'UNICODE_CI')",
    "dt": f"array({', '.join(f'DATE {quoted(day)}' for day in values.PARTITION_DAYS)}, NULL)[id % 4]",
    "region": "array('eu', 'EU', '07')[id % 3]",
}


@dataclass(frozen=True)
class Table:
    name: str
    source: str
    columns: dict
    rows: int = values.ROWS
    files: int = 1
    partitioned_by: str = None
    buckets: int = None
    since_spark: int = 3

    @property
    def is_small(self):
        return self.rows < 50


TABLES = {
    table.name: table
    for table in (
        Table("events", "parquet", NESTED),
        Table("orders", "parquet", NESTED, files=2),
        Table("archive", "orc", NESTED),
        Table("exports", "csv", {**NARROW, "x": "double", "m": "decimal(7,2)"}),
        Table("feed", "json", {**NARROW, "st": "struct", "arr": "array"}),
        Table("tickets", "jdbc", NARROW, rows=150),
        Table("people", "parquet", {**NARROW, "ch": "char"}),
        Table("names", "parquet", {**NARROW, "ci": "collated", "uni": "collated"}, since_spark=4),
        Table("sales", "parquet", {**NARROW, "ts": "timestamp", "dt": "partition date"}, partitioned_by="dt"),
        Table("visits", "parquet", {**NARROW, "region": "partition string"}, partitioned_by="region"),
        Table("bucketed", "parquet", {**NARROW, "arr": "array"}, buckets=3),
        Table("cached", "cache", {**NARROW, "arr": "array"}, files=2),
        Table("checkpointed", "rdd", {**NARROW, "arr": "array"}, files=2),
        Table("users", "parquet", NARROW, rows=20),
        Table("items", "parquet", NARROW, rows=8),
        Table("constants", "values", NARROW, rows=6),
    )
}
SINKS = {"sink": "", "sink_by_p": "PARTITIONED BY (p)"}


def _rows(spark):
    """Every column takes every value of its kind, and NULL, in an order of its own."""
    random, count = Random(0), values.ROWS
    columns = [range(count)]
    for _, choices in values.COLUMNS.values():
        cells = [None, *map(str, choices)]
        columns.append(random.sample([cells[index % len(cells)] for index in range(count)], count))
    text = ", ".join(
        f"({', '.join('NULL' if cell is None else quoted(cell) for cell in row)})" for row in zip(*columns)
    )
    casts = (f"cast(col{index} AS {kind}) AS `{name}`" for index, (name, kind) in enumerate(FLAT.items(), 1))
    return spark.sql(f"SELECT {', '.join(casts)} FROM VALUES {text}").coalesce(1).localCheckpoint()


def _create_in_database(spark, table, rows):
    def literal(cell):
        return "NULL" if cell is None else str(cell) if isinstance(cell, int) else "'" + cell.replace("'", "''") + "'"

    # Derby's calendar lacks ten days of 1582.
    rows = rows.where("d IS NULL OR year(d) > 1582").withColumn("d", rows["d"].cast("string")).collect()
    columns = (f'"{name}" {kind.replace("string", "varchar(20)")}' for name, kind in table.columns.items())
    statement = spark._jvm.java.sql.DriverManager.getConnection(f"{DATABASE};create=true").createStatement()
    statement.execute(f"CREATE TABLE {table.name} ({', '.join(columns)})")
    for row in rows:
        statement.execute(f"INSERT INTO {table.name} VALUES ({', '.join(map(literal, row))})")


def _create(spark, table, rows):
    rows = rows.where(f"id < {table.rows}")
    rows = rows.selectExpr(*(f"{COMPUTED.get(name, f'`{name}`')} AS `{name}`" for name in table.columns))
    rows = rows.repartition(table.files) if table.files > 1 else rows
    if table.source == "jdbc":
        _create_in_database(spark, table, rows)
    elif table.source == "values":
        cells = (", ".join(f"cast({'NULL' if cell is None else quoted(cell)} AS {kind})"
                           for cell, kind in zip(row, table.columns.values())) for row in rows.collect())  # fmt: skip
        spark.sql(f"CREATE TEMP VIEW {table.name} ({', '.join(table.columns)}) AS VALUES ({'), ('.join(cells)})")
    elif table.source in ("cache", "rdd"):
        rows = rows.localCheckpoint()
        (rows.cache() if table.source == "cache" else rows).createTempView(table.name)
    else:
        rows.createOrReplaceTempView("new_rows")
        types = (f"`{name}` {'char(4)' if table.columns[name] == 'char' else kind}" for name, kind in rows.dtypes)
        layout = f"PARTITIONED BY ({table.partitioned_by})" if table.partitioned_by else ""
        layout += f"CLUSTERED BY (k) INTO {table.buckets} BUCKETS" if table.buckets else ""
        layout += "OPTIONS (multiLine true)" if table.source == "csv" else ""
        spark.sql(f"CREATE TABLE {table.name} ({', '.join(types)}) USING {table.source} {layout}")
        spark.sql(f"INSERT INTO {table.name} SELECT * FROM new_rows")


def reading(table, options=""):
    """The code that reads it."""
    call = f'jdbc(url, "{table.name}")' if table.source == "jdbc" else f'table("{table.name}")'
    return f"spark.read{options}.{call}"


def available(spark_major):
    return [table for table in TABLES.values() if table.since_spark <= spark_major]


def create(spark, tables):
    rows = _rows(spark)
    for table in tables:
        _create(spark, table, rows)


def create_sinks(spark):
    for name, layout in SINKS.items():
        spark.sql(f"CREATE TABLE {name} (v string, p int) USING parquet {layout}")
