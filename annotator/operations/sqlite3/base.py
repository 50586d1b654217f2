"""Puts people's requests first in the queue for SQLite's one write lock.

SQLite itself has no queue. Its waits grow to 100 ms, so a save would miss the gaps between a job's transactions. Here
a writer looks every millisecond or two, and a request that has to wait sets the time of a file beside the database.
Jobs and commands begin no write while that time is recent.
"""

import os
import sqlite3
import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from django.core.signals import request_started
from django.db.backends.sqlite3 import base
from django.dispatch import receiver

LOOK_MS = 1
PATIENCE_SECONDS = 30
SIGN_SECONDS = 0.05  # after which a request that has stopped renewing its sign is not waited for
GIVE_WAY_SECONDS = 0.2  # at most, so that jobs go on however many people save

_this_thread = threading.local()


@receiver(request_started)
def _note_request(**_: object) -> None:
    _this_thread.serves = True


class Sign:
    """Says that a request waits for the lock. It is only a hint, so a failure to give or read it is passed over."""

    def __init__(self, database: object) -> None:
        self._path = Path(f"{database}-waiting")

    def set(self, when: float) -> None:
        with suppress(OSError):
            if not self._path.exists():
                self._path.touch()
            os.utime(self._path, (when, when))

    def give_way(self) -> None:
        deadline = time.monotonic() + GIVE_WAY_SECONDS
        with suppress(OSError):
            while abs(time.time() - self._path.stat().st_mtime) < SIGN_SECONDS and time.monotonic() < deadline:
                time.sleep(LOOK_MS / 1000)


class Cursor(base.SQLiteCursorWrapper):
    sign: Sign

    def execute(self, query: str, params: Any = None) -> Any:
        if self.connection.in_transaction:  # which has the lock
            return super().execute(query, params)
        is_request, waited = hasattr(_this_thread, "serves"), False
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            if not is_request and not query.startswith("SELECT"):
                self.sign.give_way()
            try:
                result = super().execute(query, params)
            except sqlite3.OperationalError as error:
                # A statement that was refused the lock has changed nothing.
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            else:
                if waited:
                    self.sign.set(0)
                return result
            if is_request:
                waited = True
                self.sign.set(time.time())
            time.sleep(LOOK_MS / 1000)

    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        return (
            _with_question_marks(query)
            if param_names is None
            else super().convert_query(query, param_names=param_names)
        )


@lru_cache(maxsize=128)
def _with_question_marks(query: str) -> str:
    """A bulk insert repeats one long statement."""
    return base.FORMAT_QMARK_REGEX.sub("?", query).replace("%%", "%")


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.execute(f"PRAGMA busy_timeout = {LOOK_MS}")
        self._sign = Sign(self.settings_dict["NAME"])
        return connection

    def create_cursor(self, name: str | None = None) -> Any:
        cursor = self.connection.cursor(factory=Cursor)
        cursor.sign = self._sign
        return cursor
