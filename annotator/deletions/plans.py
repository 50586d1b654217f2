"""What a deletion would remove, how much work that is, and whether work has arrived since it was counted."""

from collections.abc import Sequence

from django.db.models import Max, Q, QuerySet
from msgspec import Struct

from annotator.accounts.models import Member
from annotator.transfer.models import Receipt
from annotator.web.wording import counted
from annotator.workflow import blindness, gateway
from corpus.models import AnnotationSet, Comment, SentenceLabel, Span
from corpus.parts import batches
from corpus.store.staging import UNTOUCHED

_MANY = 5000  # ids in one query


class Plan(Struct):
    reviews: list[int]
    sets: dict[int, list[int]] = {}  # to be taken from reviews that stay, by review
    last_edits: dict[int, int] = {}  # of each set that held work when the lead was asked; 0 if it was only imported
    last_comment: int = 0

    def doomed_work(self, review_ids: Sequence[int]) -> QuerySet[AnnotationSet]:
        whole = [pk for pk in review_ids if pk not in self.sets]
        single = [set_id for pk in review_ids for set_id in self.sets.get(pk, ())]
        sets = AnnotationSet.objects.filter(Q(review__in=whole) | Q(pk__in=single))
        return sets.exclude(UNTOUCHED).exclude(kind="suggestion")

    def comments(self, review_ids: Sequence[int]) -> QuerySet[Comment]:
        return Comment.objects.filter(review__in=[pk for pk in review_ids if pk not in self.sets])

    def overtaken(self, review_ids: Sequence[int]) -> set[int]:
        """Those of these reviews on which work has arrived that the lead was not asked about."""
        now = _last_edits(self.doomed_work(review_ids))
        edited = {review for review, pk, last_edit in now if self.last_edits.get(pk) != last_edit}
        return edited.union(self.comments(review_ids).filter(pk__gt=self.last_comment).values_list("review", flat=True))


class Losses(Struct):
    """What the lead is told. Work that is hidden from them is in no count."""

    reviews: int
    thinned: int  # reviews that stay, and lose imported work
    labels: int = 0
    spans: int = 0
    comments: int = 0
    hidden: int = 0  # reviews that the lead has yet to finish
    worked_since: int = 0  # reviews with work that the import did not bring

    def in_words(self) -> list[str]:
        parts = [counted(self.reviews, "review")] if self.reviews else []
        if self.thinned:
            parts.append(f"the imported work on {counted(self.thinned, 'review')} that the project had before")
        told = [f"This deletes {' and '.join(parts)}."] if parts else []
        kinds = {"sentence label": self.labels, "span": self.spans, "comment": self.comments}
        if lost := [counted(number, kind) for kind, number in kinds.items() if number]:
            told.append(f"Annotations are lost for good: {', '.join(lost)}.")
        elif parts and not self.hidden:
            told.append("No annotations are lost.")
        if self.worked_since:
            told.append(f"That includes work done since the import, on {counted(self.worked_since, 'review')}.")
        if self.hidden:
            told.append(
                f"Whatever others have marked on {counted(self.hidden, 'review')} that you have yet to finish "
                "is lost too. It is hidden from you, so it is not counted here."
            )
        return told


def survey(lead: Member, plan: Plan, receipt: Receipt | None) -> Losses:
    """Notes in the plan how far the work has got, and only then counts it, so that nothing goes uncounted."""
    losses, imported = Losses(len(plan.reviews), len(plan.sets)), set(receipt.set_ids if receipt else ())
    plan.last_comment = Comment.objects.aggregate(last=Max("pk", default=0))["last"]
    hidden = blindness.closed_ids(lead)
    for ids in batches([*plan.reviews, *plan.sets], _MANY):
        worked = plan.doomed_work(ids)
        last_edits = _last_edits(worked)
        plan.last_edits |= {pk: last_edit for _, pk, last_edit in last_edits}
        for sets in (gateway.open_sets(lead, worked), worked & blindness.unfinished_sets(lead)):
            losses.labels += SentenceLabel.objects.filter(set__in=sets).count()
            losses.spans += Span.objects.filter(set__in=sets).count()
        losses.comments += plan.comments([pk for pk in ids if pk not in hidden]).count()
        losses.hidden += len(hidden.intersection(ids))
        if receipt:
            later = {review for review, pk, last_edit in last_edits if last_edit or pk not in imported}
            losses.worked_since += len(later - hidden)
    return losses


def _last_edits(sets: QuerySet[AnnotationSet]) -> list[tuple[int, int, int]]:
    """Each set's review, its id, and the id of the last edit that a person made to it."""
    return list(sets.values_list("review", "pk").annotate(last=Max("edits", filter=~Q(edits__by=""), default=0)))
