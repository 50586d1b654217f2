from django.db import models
from django.utils import timezone

from corpus.models import Project
from corpus.structure import MAX_NAME_LENGTH


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    by = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)  # the only member who may see it
    title = models.TextField()
    task = models.CharField(max_length=200)  # dotted path
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State.choices, default=State.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    lease = models.DateTimeField(null=True)  # until when the current attempt counts as alive
    key = models.CharField(max_length=64, blank=True, default="")  # seals the parts that the current attempt shares
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)  # 0 while unknown
    message = models.TextField(blank=True)  # what it is doing, or why it failed
    result = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)
    ended = models.DateTimeField(null=True)

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def unattended(self) -> bool:
        """Whether it waits because no worker is running."""
        from corpus.jobs.queue import is_attended

        return self.active and not is_attended()


class StoredFile(models.Model):
    """An upload or a job's output. It lives in the database, so that workers on other hosts need no shared disk."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="files")
    name = models.TextField()
    size = models.PositiveBigIntegerField(default=0)
    expires = models.DateTimeField(null=True)  # never, if empty


class Chunk(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="chunks")
    data = models.BinaryField()
