"""Takes back what an import did besides adding reviews: work and metadata on others, the scheme and guidelines."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import msgspec
from django.db import transaction
from msgspec.structs import replace

from annotator.schemes.changes import Proposal, change_scheme
from annotator.transfer.models import Receipt, ReplacedPredictions
from annotator.workflow import blindness, changes
from corpus.errors import Refusal
from corpus.models import Edit, Project
from corpus.parts import batches
from corpus.scheme.definition import Scheme
from corpus.store import metadata, predictions
from corpus.store.staging import UNTOUCHED
from corpus.store.stored import CHUNK, Stored
from corpus.values import Review


def remove_sets(project: Project, sets: Mapping[int, Collection[int]], assignments: Collection[int]) -> None:
    """Takes sets off a few locked reviews. Those among `assignments` become bare assignments again."""
    if not sets:
        return
    merged = set(project.sets.filter(UNTOUCHED, review__in=sets, kind="gold").values_list("pk", flat=True))

    def without(stored: Stored) -> Review:
        review, works = stored.review, []
        for pk, work in stored.sets():
            if pk in sets[stored.pk]:
                if pk in assignments and work.by in blindness.still_blind(stored.pk):
                    works.append(review.blank(work.by))
            # Gold that nobody has touched is merged afresh from the work that stays, unless a gate rests on it.
            elif pk not in merged or review.gate == "gold":
                works.append(work)
        return replace(review, annotations=tuple(works))

    changes.change(project, list(sets), without, "", "undo import")
    emptied = [pk for each in sets.values() for pk in each]
    project.sets.filter(pk__in=emptied).update(imported=False, edited=None)
    Edit.objects.filter(set__in=emptied).delete()


def restore_predictions(project: Project, receipt: Receipt, review_ids: Sequence[int]) -> None:
    """Brings back what the import replaced on a few locked reviews, unless the model has a newer set there."""
    earlier = defaultdict(list)
    for row in receipt.replaced.filter(review__in=review_ids, new_id=None):
        earlier[row.review_id].append(row)
    if not earlier:
        return
    back: dict[tuple[int, str], ReplacedPredictions] = {}

    def restored(stored: Stored) -> Review:
        review = stored.review
        for row in earlier[stored.pk]:
            work = predictions.read(project, review, row).work
            if not review.work_by(work.by, "suggestion"):
                review, back[stored.pk, work.by] = review.with_work(work), row
        return review

    for stored in changes.change(project, list(earlier), restored, "", "undo import"):
        for pk, work in stored.sets():
            if work.kind == "suggestion" and (stored.pk, work.by) in back:
                back[stored.pk, work.by].new_id = pk
    ReplacedPredictions.objects.bulk_update(back.values(), ["new_id"])
    project.sets.filter(pk__in=[row.new_id for row in back.values() if row.new_id]).update(imported=True)


def pass_on_predictions(receipt: Receipt) -> None:
    """Where a later import has replaced this one's predictions, its undoing must bring back those from before both."""
    away = ReplacedPredictions.objects.filter(receipt__project=receipt.project_id, new_id=None)
    own = receipt.own_sets()
    for ids in batches([pk for pk, old_id in away.values_list("pk", "old_id") if old_id in own], CHUNK):
        with transaction.atomic():
            heirs = {_place(row): row.receipt_id for row in away.filter(pk__in=ids)}
            for row in away.filter(receipt=receipt, review__in=[review_id for review_id, _ in heirs]):
                if heir := heirs.get(_place(row)):
                    ReplacedPredictions.objects.filter(pk=row.pk).update(receipt=heir)
            ReplacedPredictions.objects.filter(pk__in=ids).delete()


def _place(row: ReplacedPredictions) -> tuple[int, str]:
    """Its review and its model."""
    return row.review_id, msgspec.msgpack.decode(row.data, type=predictions.Predicted).work.by


def restore_settings(project: Project, receipt: Receipt) -> list[str]:
    """Puts back the scheme, metadata and guidelines where nothing has been built on them, and says what it did."""
    notes = [_restore_scheme(project, receipt)] if receipt.schemes else []
    if receipt.details:
        metadata.take_back(project, {int(pk): details for pk, details in receipt.details.items()})
        notes.append("The topics and metadata that it gave to earlier reviews are removed.")
    if receipt.guidelines:
        removed = Project.objects.filter(pk=project.pk, guidelines=receipt.guidelines).update(guidelines="")
        notes.append(
            "The default guidelines are back." if removed else "The guidelines stay, as they were changed since."
        )
    return notes


def _restore_scheme(project: Project, receipt: Receipt) -> str:
    before, after = (msgspec.json.decode(each, type=Scheme) for each in receipt.schemes)
    project.refresh_from_db()
    if project.scheme not in (before, after):
        return "The scheme stays, as it was changed since."
    try:
        change_scheme(project, Proposal([], before))
    except Refusal:
        return "The scheme stays, as other work needs it. You can change it under Scheme."
    return "The scheme is back to what it was."
