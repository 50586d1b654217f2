"""Open rounds: who may take a review, which one they get, and when an abandoned one returns.

The pool is the reviews whose status is `open`. Taking happens under the project's lock, one review at a time, and only
for someone who has nothing else to work on.
"""

from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from msgspec.structs import replace

from annotator.accounts.models import Member
from annotator.workflow import blindness, changes, checks, training
from annotator.workflow.models import OpenRound, Take
from corpus import models, stages
from corpus.errors import Conflict
from corpus.store.locks import project_lock
from corpus.store.stored import CHUNK, Stored
from corpus.values import Review, Work

RETURNED_AT_ONCE = 20  # in one request


@dataclass(frozen=True)
class Prospect:
    """What the open rounds hold for one person. It is the same whichever of their reviews are checks."""

    can_take: bool = False
    places: int = 0  # left in their quotas, in the rounds that have reviews for them
    below_pass_mark: bool = False  # only that keeps them out


def prospect(member: Member) -> Prospect:
    rounds = [each for each in _with_room(member) if free_reviews(member, each).exists()]
    admitted = [each for each in rounds if not _is_kept_out(member, each)]
    return Prospect(bool(admitted), _places(member, admitted), bool(rounds) and not admitted)


def places(member: Member) -> int:
    """How many more reviews the member's quotas allow, in the rounds that they have begun."""
    return _places(member, [each for each in _with_room(member) if _taken(member, each)])


def take(member: Member) -> None:
    """Gives the member one review, if they have none to work on. Training that a round requires comes first."""
    if not (rounds := _with_room(member)):
        return
    return_abandoned(member.project, besides=member)
    rounds = [each for each in rounds if not _is_kept_out(member, each)]
    with project_lock(member.project):
        if blindness.workable_sets(member).exists():
            return  # another tab was first
        for each in _with_room(member):
            if each in rounds and _take_from(member, each):
                return


def free_reviews(member: Member, round_: OpenRound) -> QuerySet[models.Review, int]:
    """The ids of those that the member could get, in the order in which they would."""
    pool = member.project.reviews.filter(status="open", round=round_.name)
    return blindness.new_to(member, pool).order_by("pk").values_list("pk", flat=True)


def upcoming(member: Member, set_id: int, count: int) -> list[int]:
    """The reviews that may follow this set in its open round."""
    round_ = OpenRound.objects.filter(takes=set_id, closed=False).first()
    if round_ is None:
        return []
    return [*free_reviews(member, round_)[:count], *round_.check_reviews.values_list("pk", flat=True)]


def return_abandoned(project: models.Project, besides: Member | None = None, most: int = RETURNED_AT_ONCE) -> None:
    """Withdraws the sets that have lain idle for too long. Nobody's own return makes them lose theirs."""
    due = Take.objects.filter(due__lte=timezone.now(), round__project=project).exclude(member=besides)
    if not (found := list(due.select_related("round", "set").order_by("due")[:most])):
        return
    for each in found:
        with suppress(Conflict), project_lock(project):  # a conflict: it has just been deleted
            _look_again(project, each)


def watch(set_id: int, unfinished: bool) -> None:
    """Starts or stops the clock of a set, if it was taken from an open round."""
    Take.objects.filter(set=set_id).update(due=timezone.now() if unfinished else None)


def _with_room(member: Member) -> list[OpenRound]:
    """Leads and adjudicators take no part: they can see gold, and which reviews are checks."""
    if member.adjudicates:
        return []
    rounds = OpenRound.objects.filter(project=member.project_id, closed=False).order_by("pk")
    if rounds and member.project.names_aside([member.name]):
        return []
    return [each for each in rounds if each.quota is None or _taken(member, each) < each.quota]


def _taken(member: Member, round_: OpenRound) -> int:
    return member.takes.counted().filter(round=round_).count()


def _places(member: Member, rounds: list[OpenRound]) -> int:
    return sum(each.quota - _taken(member, each) for each in rounds if each.quota)


def _must_train(member: Member, round_: OpenRound) -> bool:
    return round_.trained and not member.takes.filter(round=round_).exists()


def _is_kept_out(member: Member, round_: OpenRound) -> bool:
    """Whether they have done all the training, and missed the pass mark."""
    if not _must_train(member, round_) or _training_to_give(member) or blindness.workable_sets(member).exists():
        return False
    return not all(trainee.ready for trainee in training.trainees(member))


def _training_to_give(member: Member) -> list[int]:
    ungated = training.scored_reviews(member.project).exclude(gate__in=stages.SHARED_GATES)
    return list(blindness.new_to(member, ungated).values_list("pk", flat=True)[:CHUNK])


def _take_from(member: Member, round_: OpenRound) -> bool:
    # No check follows the last ordinary review, or whoever knew the round's size could tell it.
    if not free_reviews(member, round_).exists():
        return False
    if _must_train(member, round_):
        if ids := _training_to_give(member):
            changes.change(member.project, ids, lambda stored: _for_training(stored.review, member), "", "assign")
            return True
        # Their last training review may have been finished in another tab since they were let in.
        if _is_kept_out(member, round_):
            return False
    set_id = checks.give(round_, member) if checks.is_due(round_, member, _taken(member, round_)) else None
    while set_id is None and (review_id := free_reviews(member, round_).first()):
        set_id = _give(member, review_id)
    if set_id:
        Take.objects.create(set_id=set_id, round=round_, member=member, due=timezone.now() + round_.patience)
    return bool(set_id)


def _give(member: Member, review_id: int) -> int | None:
    """None if the review has left the pool before its lock was had."""

    def joined(stored: Stored) -> Review:
        review = stored.review
        return review.with_work(review.blank(member.name)) if stored.status == "open" else review

    for stored in changes.change(member.project, [review_id], joined, "", "assign"):
        return next((pk for pk, work in stored.sets() if (work.kind, work.by) == ("annotator", member.name)), None)
    return None


def _for_training(review: Review, member: Member) -> Review:
    return replace(review.with_work(review.blank(member.name)), gate="own", round=review.round or training.ROUND)


class _InUse(Exception):
    """Leaves the review as it was."""


def _look_again(project: models.Project, taken: Take) -> None:
    due = None

    def withdrawn(stored: Stored) -> Work:
        nonlocal due
        work = stored.work(taken.pk)
        # Work that a lead has sent back was finished once, and is theirs to reassign.
        if stages.step(project.scheme, stored.review, work) not in stages.FINISHES or work.reopened:
            raise _InUse
        last = models.Edit.objects.filter(set=taken.pk).aggregate(last=Max("at"))["last"]
        if last and last + taken.round.patience > timezone.now():
            due = last + taken.round.patience
            raise _InUse
        return replace(work, withdrawn=True, reopened="idle")

    with suppress(_InUse), transaction.atomic():
        changes.change_set(project, taken.set.review_id, taken.pk, taken.set.kind, withdrawn, "", "return")
    Take.objects.filter(pk=taken.pk, due=taken.due).update(due=due)
