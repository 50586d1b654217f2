"""Reads the database as it stood at one moment, for whatever reads many reviews. No writer waits for it.

    with Snapshot() as snapshot:
        with snapshot.reading():
            project = Project.objects.get(pk=pk)
            ids = list(project.reviews.values_list("pk", flat=True))
        for stored in snapshot.stream(reads.stream(ids)):
            run.progress(...)

A snapshot has a connection of its own. Outside `reading`, and between the items of a `stream`, queries see the
present and may write, so a job reports its progress and learns that it was cancelled.
"""

import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Self, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from corpus.store.sql import query

T = TypeVar("T")
# Django's own BEGIN would take SQLite's write lock.
_BEGIN = {
    "sqlite": ["PRAGMA query_only = ON", "BEGIN DEFERRED"],
    "postgresql": ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"],
}
_present: ContextVar[BaseDatabaseWrapper] = ContextVar("present")  # the connection that a snapshot stands in for


@contextmanager
def present() -> Iterator[None]:
    """Queries in the block see the present and may write, even while a snapshot is being read."""
    with _through(_present.get(connections[DEFAULT_DB_ALIAS])):
        yield


@contextmanager
def _through(connection: BaseDatabaseWrapper) -> Iterator[None]:
    before = connections[DEFAULT_DB_ALIAS]
    mark = _present.set(_present.get(before))
    connections[DEFAULT_DB_ALIAS] = connection
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = before
        _present.reset(mark)


class Snapshot:
    """It ends with its `with` block or its stream, or else when nothing refers to it."""

    def __init__(self) -> None:
        self._connection = connections[DEFAULT_DB_ALIAS]
        if self._connection.in_atomic_block:
            self._end = None  # no other connection could see what this transaction has written
            return
        self._connection = own = connections.create_connection(DEFAULT_DB_ALIAS)
        own.inc_thread_sharing()  # a server may send a reply from another thread than made it
        self._end = weakref.finalize(self, own.close)
        own.set_autocommit(False)
        with self.reading():
            for statement in _BEGIN[own.vendor]:
                query(statement)
            own.introspection.table_names()  # the first read fixes the moment

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._end:
            self._end()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All queries in the block read the snapshot, and none may write. Do not yield from it: use `stream`."""
        with _through(self._connection):
            yield

    def stream(self, items: Iterable[T]) -> Iterator[T]:
        """Draws each item of a lazy iterable from the snapshot, and then ends it."""
        with self:
            with self.reading():
                rest = iter(items)
            while True:
                try:
                    with self.reading():
                        item = next(rest)
                except StopIteration:
                    return
                yield item
