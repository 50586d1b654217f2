"""The embedded job runner: it claims due jobs and runs their Celery tasks in place, with no broker."""

import logging
import time
from collections.abc import Collection

from django.db import Error, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from corpus.jobs.models import Job
from corpus.jobs.queue import due
from corpus.store.sql import query

POLL_SECONDS = 0.025
RETIRE_SECONDS = 120
STAND_BY_SECONDS = 900  # if no job comes at all
log = logging.getLogger(__name__)


def run_due(apart_from: Collection[str] = ()) -> bool:
    """Runs jobs until none is due, apart from those of these tasks, and says whether there was any."""
    found = False
    while job := due().exclude(task__in=apart_from).order_by("pk").first():
        found = True
        try:
            task = import_string(job.task)
        except Exception:
            log.exception("Job %s names a task that cannot be loaded", job.pk)
            reason = "This kind of job cannot be loaded. The server's log has the details."
            due().filter(pk=job.pk).update(state=Job.State.FAILED, message=reason, ended=timezone.now())
        else:
            task(job.pk)
    return found


def run_until_idle() -> None:
    """Returns some time after its last job, so that a fresh process gives back the memory that jobs took."""
    retire = time.monotonic() + STAND_BY_SECONDS
    while time.monotonic() < retire:
        try:
            # Plain SQL, because building a query forty times a second would keep a laptop warm.
            if query("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running') LIMIT 1") and run_due():
                retire = time.monotonic() + RETIRE_SECONDS
        except Error as error:
            log.warning("The job runner cannot use the database: %s", error)
            connection.close()
            time.sleep(1)
        time.sleep(POLL_SECONDS)
