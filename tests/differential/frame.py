"""A query under composition: its last step, and what is known of its columns."""

from dataclasses import dataclass, replace

from .choices import Choices
from .query import Expression, Step

INTEGERS = ("int", "bigint", "smallint")
NUMBERS = (*INTEGERS, "double", "decimal(7,2)")
TIMES = ("date", "timestamp", "timestamp_ntz")


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    origin: str  # the table's column that it is computed from
    is_unique: bool = False
    field: str = None  # of a struct

    @property
    def is_computed(self):
        """New names end in a number."""
        return self.name[-1].isdigit()

    def __str__(self):
        name = self.name if self.name.isidentifier() else f"`{self.name}`"
        return f"{name}.{self.field}" if self.field else name


def expression(sql, *columns, alias=None, parts=()):
    return Expression(sql, alias and str(alias), frozenset(column.origin for column in columns), tuple(parts))


def in_sql(columns):
    return ", ".join(map(str, columns))


def in_python(columns):
    return ", ".join(f'"{column.name}"' for column in columns)


@dataclass(frozen=True)
class Frame:
    step: Step
    columns: tuple
    choices: Choices

    def of_type(self, *types):
        return [column for column in self.columns if column.type in types]

    def named(self, name):
        return next((column for column in self.columns if column.name == name), None)

    def then(self, kind, python, sql=None, *, expressions=(), columns=None, other=None, keys=()):
        """Adds a step, which the user writes in SQL or in Python."""
        inputs = (self.step, other.step) if other else (self.step,)
        sql = sql if self.choices.writes_sql() else None
        step = Step(kind, python, sql, inputs, tuple(expressions), origins=frozenset(key.origin for key in keys))
        return Frame(step, self.columns if columns is None else tuple(columns), self.choices)

    def with_duplicates(self):
        return replace(self, columns=tuple(replace(column, is_unique=False) for column in self.columns))
