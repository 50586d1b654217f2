"""Deletes rows, such as reviews, with all that hangs on them. The ORM would first build each sentence and span."""

from collections.abc import Iterable, Iterator

from django.db import transaction
from django.db.models import CASCADE, SET_NULL, ManyToOneRel, Model

from corpus.parts import batches
from corpus.store.sql import marks, query

_AT_ONCE = 5000  # ids in one statement


def remove(model: type[Model], ids: Iterable[int]) -> None:
    for chunk in batches(ids, _AT_ONCE):
        with transaction.atomic(savepoint=False):
            for statement in _statements(model, f"{model._meta.pk.column} IN {marks(chunk)}"):
                query(statement, chunk)


def _statements(model: type[Model], where: str) -> Iterator[str]:
    """Those for the rows that refer to these come first. The models say which they are, so none can be forgotten."""
    table = model._meta.db_table
    for relation in model._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            other, column = relation.field.model, relation.field.column
            referring = f"{column} IN (SELECT {model._meta.pk.column} FROM {table} WHERE {where})"
            if relation.on_delete is CASCADE:
                yield from _statements(other, referring)
            elif relation.on_delete is SET_NULL:
                yield f"UPDATE {other._meta.db_table} SET {column} = NULL WHERE {referring}"
    yield f"DELETE FROM {table} WHERE {where}"
