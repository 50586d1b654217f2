"""Turns a function into a Celery task that runs under its job's lease."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from corpus.errors import Refusal
from corpus.jobs import broker, outages
from corpus.jobs.models import Job
from corpus.jobs.queue import due

MAX_ATTEMPTS = 3
log = logging.getLogger(__name__)


class Stopped(Exception):
    """The job was cancelled, or another attempt has taken it over."""


class Run:
    """One attempt at a job."""

    def __init__(self, job: Job) -> None:
        self.job, self.project = job, job.project
        self._reported = 0.0

    def progress(self, done: int, total: int = 0, message: str = "") -> None:
        """Cheap enough to call for every item. Raises Stopped when the job should end."""
        if time.monotonic() - self._reported > 0.2 or message != self.job.message:
            self._reported, self.job.message = time.monotonic(), message
            if not self.update(done=done, total=total, message=message):
                raise Stopped

    def check(self) -> None:
        """Raises Stopped unless the job is still this attempt's. In a transaction, it stays so until the commit."""
        if not self.update():
            raise Stopped

    def update(self, **fields: object) -> bool:
        mine = Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempt=self.job.attempt)
        return bool(mine.update(**{"lease": _lease(), **fields}))


current: ContextVar[Run | None] = ContextVar("run", default=None)


def job_task(function: Callable[..., dict[str, Any]]) -> Any:
    """Decorates `function(run, **arguments)`, whose return value becomes the job's result.

    It is run again if its worker dies, so a second run must do no harm. A Refusal becomes the job's message. On the
    job's page, the result's `notes` are listed and its `file`, the id of a stored file, is offered for download.
    """

    def task(job_id: int) -> None:
        if run := _claim(job_id):
            _execute(function, run)

    return broker.registered(task, f"{function.__module__}.{function.__name__}")


def _lease() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


def _claim(job_id: int) -> Run | None:
    job = due().filter(pk=job_id).select_related("project").first()
    if job is None:
        return None
    unclaimed = due().filter(pk=job_id, attempt=job.attempt)
    job.attempt += 1
    if job.attempt > MAX_ATTEMPTS:
        reason = f"This job was interrupted {MAX_ATTEMPTS} times, because its worker or the database stopped."
        unclaimed.update(state=Job.State.FAILED, message=reason, ended=timezone.now())
        return None
    job.key = secrets.token_hex(32)
    claimed = unclaimed.update(state=Job.State.RUNNING, attempt=job.attempt, key=job.key, lease=_lease())
    return Run(job) if claimed else None


def _execute(function: Callable[..., dict[str, Any]], run: Run) -> None:
    job, ended, began = run.job, threading.Event(), time.monotonic()
    threading.Thread(target=_keep_lease, args=(run, ended), daemon=True).start()
    log.info("Job %s (%s) starts, attempt %s", job.pk, job.task, job.attempt)
    outer = current.set(run)
    try:
        result = function(run, **job.arguments)
        run.update(state=Job.State.DONE, result=result, message="", ended=timezone.now())
        log.info("Job %s is done after %.1f s", job.pk, time.monotonic() - began)
    except Stopped:
        log.info("Job %s was cancelled or taken over", job.pk)
    except Exception as error:
        if outages.outage(error) == outages.AWAY:
            raise  # the lease runs out, and another attempt follows
        run.update(state=Job.State.FAILED, message=_reason(job, error), ended=timezone.now())
    except SystemExit:
        # An orderly stop of the server: the next start takes the job up at once.
        run.update(lease=timezone.now())
        raise
    finally:
        current.reset(outer)
        ended.set()


def _reason(job: Job, error: Exception) -> str:
    if reason := str(error) if isinstance(error, Refusal) else outages.outage(error):
        log.info("Job %s was refused: %r", job.pk, reason[:200])
        # A message may quote bad input that no database can store.
        return reason.replace("\0", "\ufffd").encode(errors="replace").decode()
    log.exception("Job %s (%s) failed", job.pk, job.task)
    return f"An unexpected {type(error).__name__} stopped this job. The server's log has the details."


def _keep_lease(run: Run, ended: threading.Event) -> None:
    while not ended.wait(settings.JOB_LEASE_SECONDS / 3):
        try:
            run.update()
        except Error as error:
            log.warning("Could not renew the lease of job %s: %s", run.job.pk, error)
        finally:
            connection.close()
