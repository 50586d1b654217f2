"""Plain SQL for the paths where building model instances would cost more than the work itself."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from itertools import chain, islice
from operator import itemgetter
from types import GenericAlias
from typing import Any, TypeVar

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model
from django.utils import timezone

from corpus.errors import Refusal

Table = dict[str, Sequence[Any]]  # many rows, as the values of each column

NUL = "Text cannot hold the NUL character."  # PostgreSQL cannot store it, and what SQLite holds must be able to move
# In one statement. SQLite compiles a statement once for each size, and PostgreSQL is a round trip away.
_ROWS = {"sqlite": 250, "postgresql": 1000}
# SQLite would copy the pages that each statement changes, to undo it alone. A failure ends the transaction anyway.
_INSERT = {"sqlite": "INSERT OR FAIL", "postgresql": "INSERT"}
_LITERALS = {None: "NULL", False: "FALSE"}
_encoder = msgspec.json.Encoder()
_Model = TypeVar("_Model", bound=Model)


def query(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    """Runs one statement. JSON columns come back as text on both databases."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else []


def find(model: type[_Model], where: str, parameters: Sequence[Any]) -> _Model | None:
    """The one instance that meets a condition, for look-ups that every request makes."""
    select, converters = _row_of(model)
    for row in query(f"{select} WHERE {where} LIMIT 1", parameters):
        values = list(row)
        for position, convert, column in converters:
            values[position] = convert(values[position], column, connection)
        return model.from_db(DEFAULT_DB_ALIAS, (), values)
    return None


@cache
def _row_of(model: type[Model]) -> tuple[str, list[tuple[int, Any, Any]]]:
    """The start of a query for all of a model's columns, and what Django would do to the values of some."""
    table = model._meta.db_table
    columns = [field.get_col(table) for field in model._meta.concrete_fields]
    converters = [
        (position, convert, column)
        for position, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]
    names = ", ".join(f'"{column.target.column}"' for column in columns)
    return f"SELECT {names} FROM {table}", converters


def marks(values: Sequence[object]) -> str:
    """The placeholders for an `IN` list or a row."""
    return f"({', '.join(['%s'] * len(values))})"


class Columns:
    """Reads each column of many rows as one JSON array, which takes a third of the time that fetching the rows does.

    A column's type is `int`, `str` or `bool`, or else what a JSON column holds. Floats would lose digits.
    """

    def __init__(self, types: Mapping[str, Any]) -> None:
        self._decoders = [
            msgspec.json.Decoder(GenericAlias(list, kind), strict=kind is not bool) for kind in types.values()
        ]
        sqlite = [
            f"json_group_array({name})"
            if kind in (int, str, bool)
            else f"'[' || group_concat(coalesce({name}, 'null')) || ']'"
            for name, kind in types.items()
        ]
        postgresql = [f"json_agg({name})::text" for name in types]
        self._select = {"sqlite": ", ".join(sqlite), "postgresql": ", ".join(postgresql)}

    def read(self, source: str, parameters: Sequence[Any]) -> list[list[Any]]:
        """`source` is all that follows FROM. The rows come in no particular order, but in the same in each column."""
        (arrays,) = query(f"SELECT {self._select[connection.vendor]} FROM {source}", parameters)
        return [decoder.decode(array or "[]") for decoder, array in zip(self._decoders, arrays, strict=True)]


def insert(model: type[Model], columns: str, rows: Iterable[Sequence[Any]]) -> list[int]:
    return insert_table(model, table_of(columns, list(rows)))


def table_of(columns: str, rows: Sequence[Sequence[Any]]) -> Table:
    """Of rows whose values follow the space-separated `columns`."""
    return {name: list(map(itemgetter(position), rows)) for position, name in enumerate(columns.split())}


def insert_table(model: type[Model], table: Table) -> list[int]:
    """Returns a key for each row, in order: its primary key, if the database chose that."""
    if not any(table.values()):
        return []
    # Binding None or False takes as long as storing the rest of a row, and many columns hold nothing else.
    places = [_literal(values) or "%s" for values in table.values()]
    bound = [values for values, place in zip(table.values(), places, strict=True) if place == "%s"]
    names, row = ", ".join([f'"{name}"' for name in table]), f"({', '.join(places)})"
    rows, keys = zip(*bound, strict=True), list[int]()
    with connection.cursor() as cursor:
        vendor = cursor.db.vendor
        while chunk := list(islice(rows, _ROWS[vendor])):
            sql = f"{_INSERT[vendor]} INTO {model._meta.db_table} ({names}) VALUES {', '.join([row] * len(chunk))}"
            parameters = list(chain.from_iterable(chunk))
            if vendor == "sqlite":
                cursor.execute(sql, parameters)
                keys += range(cursor.lastrowid - len(chunk) + 1, cursor.lastrowid + 1)
            else:
                cursor.execute(f"{sql} RETURNING {model._meta.pk.column}", parameters)
                keys += sorted([key for (key,) in cursor.fetchall()])  # they rise, but need not come back so
    return keys


def _literal(values: Sequence[Any]) -> str:
    first = values[0]
    return _LITERALS[first] if (first is None or first is False) and values.count(first) == len(values) else ""


def json(value: object) -> str:
    """A value as the parameter for a JSON column."""
    return _without_nul(_encoder.encode(value).decode())


def json_each(values: Sequence[object]) -> list[str | None]:
    """The same for many. None is SQL's NULL."""
    lines = _without_nul(_encoder.encode_lines(values).decode()).split("\n")[:-1]
    return [None if line == "null" else line for line in lines]


def _without_nul(encoded: str) -> str:
    if "\\u0000" in encoded and "\\u0000" in encoded.replace("\\\\", ""):
        raise Refusal(NUL)
    return encoded


def moment(when: datetime | None = None) -> Any:
    """A time, by default now, as the parameter for a date column."""
    return connection.ops.adapt_datetimefield_value(when or timezone.now())
