"""Undoes a round that nobody has started.

It is one transaction that holds all the round's reviews, so a first save either comes before it and stops it, or
comes after it and is refused. That is why it works on rows: as values, a large round would hold them for a minute.
"""

from collections.abc import Sequence

from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet, Subquery

from annotator.assignment.models import BeforeRound
from annotator.web.wording import listed
from annotator.workflow import changes
from corpus import values
from corpus.errors import Conflict, Refusal
from corpus.jobs import queue
from corpus.models import AnnotationSet, Project, Review
from corpus.parts import batches
from corpus.status import status
from corpus.store import writes
from corpus.store.locks import lock_reviews, project_lock
from corpus.store.removal import remove
from corpus.store.stored import CHUNK, Stored

TASK = "annotator.assignment.tasks.restate"
IDS_AT_ONCE = 5000  # in one statement
ACTIVITY = ("edited", "sentence_finished", "expression_finished")


def remember(joined: Sequence[Stored], for_training: bool) -> None:
    """Notes how these reviews stood before they joined a round."""
    remove(BeforeRound, [stored.pk for stored in joined])
    notes = []
    for stored in joined:
        review = stored.review
        if review.annotators or review.round or review.gate or for_training:
            place = {"round": review.round, "gate": review.gate or "", "training": review.training}
            notes.append(BeforeRound(review_id=stored.pk, annotators=[work.by for work in review.active], **place))
    BeforeRound.objects.bulk_create(notes)


def started_sets() -> QuerySet[AnnotationSet]:
    """The annotators' sets on which there has been work since their review joined its round."""
    ever, since = Q(imported=True), Q()
    for field in ACTIVITY:
        ever |= Q(**{f"{field}__isnull": False})
        since |= Q(**{f"{field}__gt": F("review__before_round__at")})
    return AnnotationSet.objects.filter(since | (ever & Q(review__before_round__isnull=True)), kind="annotator")


def started_checks(project: Project) -> QuerySet[AnnotationSet]:
    return project.sets.filter(kind="check").exclude(**dict.fromkeys(ACTIVITY))


def started_rounds(project: Project) -> set[str]:
    """Each round is looked through only as far as its first work."""
    by_checks = set(started_checks(project).values_list("take__round__name", flat=True).distinct())
    begun = project.reviews.filter(Exists(started_sets().filter(review=OuterRef("pk"))))
    firsts = project.reviews.values("round").annotate(first=Min("pk")).values("first")
    rounds = Review.objects.filter(Exists(begun.filter(round=OuterRef("round"))), pk__in=firsts)
    return by_checks.union(rounds.values_list("round", flat=True))


def undo(project: Project, name: str) -> int:
    """Needs the project's lock. Returns how many reviews the round had."""
    reviews = project.reviews.filter(round=name)
    ids = lock_reviews(reviews) if name else []
    terms = project.open_rounds.filter(name=name)
    if not ids and not terms.exists():
        raise Refusal(f"There is no round called “{name}”.")
    checks = project.sets.filter(kind="check", take__round__in=terms)
    writes.touch(project.reviews.filter(pk__in=checks.values("review")))  # which locks them
    started = {*started_sets().filter(review__in=reviews).values_list("by", flat=True)}
    if started := started.union(started_checks(project).filter(take__round__in=terms).values_list("by", flat=True)):
        raise Conflict(
            f"{name} cannot be undone, since it holds work by {listed(sorted(started))}. "
            "You can reassign or exclude its reviews."
        )
    checks.delete()
    terms.delete()
    reviews.filter(wanted__gt=0).update(wanted=0)
    _take_back(project.sets.filter(kind="annotator", review__round=name))
    set_untouched(reviews.filter(before_round=None), project, values.Review(text=""))
    # Those that are still in the round have more to them, so their status has to be worked out one by one.
    writes.touch(reviews)
    unsettled = list(reviews.order_by("pk").values_list("pk", flat=True))
    _put_back(reviews)
    restate_soon(project, unsettled, f"Finish undoing {name}")
    return len(ids)


def set_untouched(reviews: QuerySet[Review], project: Project, like: values.Review) -> None:
    """Gives those on which nobody has worked the round and the status of an empty review."""
    worked_on = Exists(AnnotationSet.objects.filter(review=OuterRef("pk")).exclude(kind="suggestion"))
    untouched = reviews.filter(~worked_on, training=False, excluded=False)
    place = {"round": like.round, "gate": like.gate or "", "wanted": like.wanted}
    untouched.update(**place, status=status(project.scheme, like), revision=F("revision") + 1)


def restate_soon(project: Project, ids: Sequence[int], title: str) -> None:
    """The first few at once, and the rest by a job with this title."""
    restate(project, ids[:CHUNK])
    if ids[CHUNK:]:
        queue.start(project, "", title, TASK, ids=ids[CHUNK:])


def restate(project: Project, ids: Sequence[int]) -> None:
    """Lets the status, the steps and gold of a few reviews follow."""
    with project_lock(project):
        writes.restate(project.scheme, ids)  # their rows were changed directly, which `change` would not notice
        changes.change(project, ids, lambda stored: stored.review, "", "withdraw")


def _take_back(sets: QuerySet[AnnotationSet]) -> None:
    """Bare assignments go. Earlier work that the round had given back to its annotator is withdrawn again."""
    remove(AnnotationSet, sets.filter(imported=False, **dict.fromkeys(ACTIVITY)).values_list("pk", flat=True))
    left = sets.filter(withdrawn=False).values_list("pk", "by", "review__before_round__annotators")
    for chunk in batches([pk for pk, by, earlier in left if by not in earlier], IDS_AT_ONCE):
        AnnotationSet.objects.filter(pk__in=chunk).update(withdrawn=True)


def _put_back(reviews: QuerySet[Review]) -> None:
    reviews.filter(before_round=None).update(round="", gate="")
    before = BeforeRound.objects.filter(review=OuterRef("pk"))
    for chunk in batches(reviews.values_list("pk", flat=True), IDS_AT_ONCE):
        noted = Review.objects.filter(pk__in=chunk)
        noted.filter(gate_open=False).update(gate=Subquery(before.values("gate")))  # open sentences stay open
        noted.update(round=Subquery(before.values("round")), training=Subquery(before.values("training")))
        remove(BeforeRound, chunk)
