"""What a server does by the clock. The supervisor's process does what is quick, and has a child do the rest."""

import logging
import time
from collections.abc import Callable
from importlib import import_module

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.utils import timezone

from annotator.operations import repeats
from annotator.schemes import catch_up
from corpus.jobs import outages, queue
from corpus.jobs.models import Job, StoredFile
from corpus.models import Project, Review

log = logging.getLogger(__name__)


class Housekeeper:
    def __init__(self, in_child: Callable[[str], None]) -> None:
        """`in_child` runs the function at a dotted path in another process, unless that is doing so already."""
        self._in_child = in_child
        # Chore → seconds between runs.
        self._chores: dict[Callable[[], None], int] = {
            self._sweep: 60,
            repeats.sweep: 3600,
            SessionStore.clear_expired: 3600,
            catch_up.resume: 10,
        }
        if settings.REDIS_URL:
            self._chores[queue.resend] = 2
        else:
            self._chores[self._attend_to_jobs] = 0
        if connection.vendor == "sqlite":
            self._chores[self._back_up] = 3600
        self._last = dict.fromkeys(self._chores, 0.0)

    def do_chores(self) -> None:
        """Those whose time has come."""
        for chore, seconds in self._chores.items():
            if time.time() - self._last[chore] >= seconds:
                self._last[chore] = time.time()
                attempt(chore)

    def expect_jobs(self) -> None:
        """Has a runner stand by while people are at work, so that their jobs start at once."""
        if not settings.REDIS_URL:
            self._in_child(f"{__name__}.run_jobs")

    def _attend_to_jobs(self) -> None:
        if queue.due().exists():
            self.expect_jobs()
            if Job.objects.filter(state=Job.State.RUNNING, lease__gte=timezone.now()).exists():
                self._in_child("corpus.jobs.runner.run_due")  # they would wait behind a long one

    def _sweep(self) -> None:
        if StoredFile.objects.filter(expires__lt=timezone.now()).exists():
            self._in_child("corpus.jobs.files.sweep")
        if Project.objects.exclude(staging="").exists():
            self._in_child("corpus.store.staging.sweep")

    def _back_up(self) -> None:
        if Review.objects.exists():
            self._in_child("annotator.operations.backups.keep_daily_copy")


def run_jobs() -> None:
    from corpus.jobs import runner

    # The code of the jobs that people wait for most, loaded before they ask.
    for area in ("transfer", "assignment", "adjudication", "search"):
        import_module(f"annotator.{area}.tasks")
    import_module("bs4")  # which decodes uploads
    runner.run_until_idle()


def attempt(chore: Callable[[], object]) -> bool:
    """Says whether it succeeded."""
    try:
        chore()
    except Exception as error:
        log.error("%s.%s failed: %s", chore.__module__, chore.__name__, error, exc_info=not outages.outage(error))
        connection.close()
        return False
    return True
