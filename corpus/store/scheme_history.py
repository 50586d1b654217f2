"""The record of a project's scheme changes. A review stored under an earlier scheme is carried over those since."""

from collections.abc import Sequence
from functools import cache, lru_cache

import msgspec
from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

from corpus import models
from corpus.edits import Change
from corpus.errors import Conflict
from corpus.scheme.changes import History, SchemeChange, without_loose_links
from corpus.scheme.definition import Scheme
from corpus.scheme.places import Place
from corpus.scheme.renames import Rename, Renaming
from corpus.store.sql import marks, query
from corpus.values import Review, Work


class _Record(msgspec.Struct):
    old: Scheme
    renames: tuple[Rename, ...]
    new: Scheme
    drops: tuple[Place, ...]


class Lag(msgspec.Struct, frozen=True):
    """How a review's rows stand to its project's scheme."""

    revision: int
    scheme_version: int  # of the rows
    missed: list[SchemeChange]
    version_after: int  # once they have been carried over those


def record(project: models.Project, change: SchemeChange) -> None:
    """Makes the change, and touches no review. The project must be locked."""
    project.scheme = change.new
    project.scheme_version += 1
    if change.touches_reviews:
        project.structure_version = project.scheme_version
        text = msgspec.json.encode(_Record(change.old, change.renaming.renames, change.new, change.drops)).decode()
        project.scheme_edits.create(version=project.scheme_version, change=text)
    project.save(update_fields=["scheme_json", "scheme_version", "structure_version"])


def between(project_id: int, old: int, new: int) -> list[SchemeChange]:
    """The changes that lead from one version of the scheme to a later one, as far as they touch reviews."""
    if old >= new:
        return []
    rows = models.SchemeEdit.objects.filter(project=project_id, version__gt=old, version__lte=new).order_by("version")
    return [_change(text) for text in rows.values_list("change", flat=True)]


@lru_cache(maxsize=16)
def _change(text: str) -> SchemeChange:
    """It remembers what it has worked out, so one serves all the reviews."""
    record = msgspec.json.decode(text, type=_Record)
    return SchemeChange(Renaming(record.old, record.renames), record.new, record.drops)


def lags(ids: Sequence[int], hold: bool = False) -> dict[int, Lag]:
    """By review. With `hold`, the scheme cannot change until the transaction ends; on SQLite, any write does that."""
    lock = "FOR KEY SHARE OF p" if hold and connection.vendor == "postgresql" else ""
    rows = query(
        f"""SELECT r.id, revision, project_id, r.scheme_version, structure_version FROM corpus_review r
        JOIN corpus_project p ON p.id = project_id WHERE r.id IN {marks(ids)} {lock}""",
        ids,
    )
    missed = cache(between)
    return {pk: Lag(revision, old, missed(project, old, new), new) for pk, revision, project, old, new in rows}


def carried(
    changes: Sequence[SchemeChange], review: Review, histories: Sequence[History] = ()
) -> tuple[Review, Sequence[History]]:
    """A review after these changes, with its sets' undo histories if they are given."""
    carry = import_string(settings.SCHEME_CARRIER)  # gold's digests follow too, and this package does not know them
    for change in changes:
        review, histories = carry(change, review, histories)
    return review, histories


def carried_batch(project: models.Project, version: int, batch: Sequence[Change], work: Work) -> Sequence[Change]:
    """A batch that was made under an earlier version of the scheme, for `work` as it is now."""
    if version > project.scheme_version:
        raise Conflict("These edits were made under a scheme that this project has not had. Reload the page.")
    for change in between(project.pk, version, project.structure_version):
        batch = change.edit(batch, {})
        if any(place == Place(place.type) for place in change.drops):
            batch = without_loose_links(batch, [span.id for span in work.spans])
    return batch
