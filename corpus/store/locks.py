"""The project's lock. A review's own lock is in `writes`."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Project, Review


@contextmanager
def project_lock(project: Project) -> Iterator[None]:
    """A transaction in which to decide on many reviews at once. It brings `project` up to date, scheme included.

    Take it before any review's lock. Saves do not take it, but SQLite has one writer at a time, so keep it short.
    """
    with transaction.atomic():
        project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
        yield


def lock_reviews(reviews: QuerySet[Review]) -> list[int]:
    """Holds these reviews until the transaction ends, with no new revision. Returns their ids, in order."""
    return list(reviews.order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True))


@contextmanager
def scheme_lock(project: Project) -> Iterator[None]:
    """The project's lock, with no review locked. A writer of reviews thus sees one scheme from its lock to its commit.

    Saves go on while this waits for its turn, and wait while it is held, so hold it for a moment only.
    """
    with transaction.atomic():
        project.refresh_from_db(from_queryset=Project.objects.select_for_update())
        yield
