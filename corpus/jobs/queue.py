"""Starts and cancels jobs."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from corpus.jobs import broker
from corpus.jobs.models import Job
from corpus.models import Project

PATIENCE = timedelta(seconds=10)
REST_AFTER_FAILURE = timedelta(seconds=10)


def start(project: Project, by: str, title: str, task: str, **arguments: object) -> Job:
    """Queues the `job_task` at the dotted path `task`. Naming it so keeps its libraries out of the web process."""
    job = Job.objects.create(project=project, by=by, title=title, task=task, arguments=arguments)
    if settings.REDIS_URL:
        transaction.on_commit(lambda: _send(job), robust=True)
    return job


def start_once(project: Project, by: str, title: str, task: str, **arguments: object) -> Job:
    """For a job that a page starts by itself: this person's that is under way, if there is one.

    The page reloads when its job ends, and then asks again if that one had other arguments. One that has just failed or
    been cancelled is given too, to be shown.
    """
    if job := project.jobs.filter(task=task, by=by).order_by("pk").last():
        stopped = job.state != Job.State.DONE and job.ended and timezone.now() - job.ended < REST_AFTER_FAILURE
        if job.active or (stopped and job.arguments == arguments):
            return job
    return start(project, by, title, task, **arguments)


def cancel(job: Job) -> None:
    """A running job stops when it next reports progress."""
    active = Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE)
    active.update(state=Job.State.CANCELLED, ended=timezone.now())


def due() -> QuerySet[Job]:
    """Jobs that nobody is working on."""
    return Job.objects.filter(Q(state=Job.State.QUEUED) | Q(state=Job.State.RUNNING, lease__lt=timezone.now()))


def resend() -> None:
    """Sends again the jobs whose message or worker was lost. Waiting for an empty queue keeps copies from piling up."""
    with broker.sending():
        if not broker.client().llen(broker.QUEUE):
            for job in due().order_by("pk"):
                _send(job)


def is_attended() -> bool:
    """Whether some worker is there to run jobs."""
    now = timezone.now()
    if Job.objects.filter(state=Job.State.RUNNING, lease__gte=now).exists():
        return True
    if settings.REDIS_URL:
        return bool(broker.has_worker())
    return not Job.objects.filter(state=Job.State.QUEUED, created__lt=now - PATIENCE).exists()


def _send(job: Job) -> None:
    with broker.sending() as app:
        app.send_task(job.task, [job.pk])
