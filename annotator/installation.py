"""Brings up Django and the database for commands that need them."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import django

from corpus.errors import Refusal
from corpus.parts import collect_seldom


def set_up() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    django.setup()
    _spare_rest_framework()


def _spare_rest_framework() -> None:
    """It would import these merely because they are installed, which takes 0.1 s and 10 MB. We need none through it."""
    hidden = {"django.contrib.postgres", "pygments", "requests", "yaml"} - set(sys.modules)
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import rest_framework.compat  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]


def connect() -> None:
    """Sets up Django and opens the database as it is."""
    from django.db import DatabaseError, connection

    set_up()
    deadline = time.monotonic() + 5
    while connection.connection is None:
        try:
            connection.ensure_connection()
        except DatabaseError as error:
            # SQLite does not queue processes that switch a new file to write-ahead logging at once.
            if "locked" not in str(error) or time.monotonic() > deadline:
                name = connection.settings_dict["NAME"]
                raise Refusal(f"The database {name} cannot be opened: {' '.join(str(error).split())}") from None
            time.sleep(0.05)


def tune_for_jobs() -> None:
    """Lowers this process's priority and keeps it to one core, so that jobs do not slow down saves and pages."""
    # Before NumPy loads: on a busy machine its threads would spin, waiting for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
    if hasattr(os, "nice"):
        os.nice(5)
    # Linux may share the cores by session first. A worker started as a service has a session of its own.
    if sys.platform == "linux" and os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text("5")


def prepare() -> None:
    """Sets up Django and brings the database up to date. Import models only after this."""
    connect()
    from annotator.operations import upgrades

    upgrades.upgrade()
