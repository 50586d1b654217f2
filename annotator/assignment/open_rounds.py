"""Opens a round from which annotators take reviews themselves, and closes it. Taking is in `workflow.pool`.

Reviews that nobody has touched change as rows: as values, a large round would hold the database for a minute.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
from django.db.models import F, QuerySet

from annotator.accounts.models import Member
from annotator.assignment import deals, rounds, undoing
from annotator.web.wording import counted
from annotator.workflow import changes, pool, training
from annotator.workflow.models import OpenRound
from corpus import values
from corpus.errors import Refusal
from corpus.models import Project, Review
from corpus.parts import batches
from corpus.store import writes
from corpus.store.stored import CHUNK

IDLE_MINUTES = 60
MAX_IDLE_MINUTES = 30 * 24 * 60
MAX_QUOTA = 100_000
MAX_CHECKS = 100  # for each person
STOCK = 3  # gold reviews for each check that a person gets, so that people who compare notes learn little


@dataclass(frozen=True)
class Terms:
    quota: int | None = None  # by default as many as there are
    idle_minutes: int = IDLE_MINUTES
    checks: int = 0
    check_reviews: Sequence[int] = ()  # by default some of those with finished gold, at random
    trained: bool = False


def open_round(lead: Member, asked: rounds.Round, terms: Terms) -> tuple[OpenRound, list[str]]:
    """`asked` says which reviews, and how many annotators each gets. Returns what to tell the lead as well."""
    project = lead.project
    with deals.deciding(project):
        name = asked.name.strip() or rounds.next_name(project)
        if name in rounds.names(project):
            raise Refusal(f"There is a round called “{name}” already. Choose another name.")
        if terms.trained and not training.scored_reviews(project).exists():
            raise Refusal("To require the pass mark, first give some training reviews finished gold.")
        per_review = asked.per_review or project.annotators_per_review
        stock = _stock(project, terms)
        ids, notes = rounds.pick(lead, replace(asked, name=name, per_review=per_review), _untaken(project, asked))
        if not ids:
            raise Refusal("There are no such reviews left to hand out.")
        if left_out := len(set(asked.reviews)) - len(ids) if asked.reviews else 0:
            notes.append(f"{counted(left_out, 'review')} left out: an open round takes only those that nobody has.")
        opened = OpenRound.objects.create(
            project=project,
            name=name,
            per_review=per_review,
            quota=terms.quota,
            idle_minutes=terms.idle_minutes,
            checks=terms.checks,
            trained=terms.trained,
        )
        opened.check_reviews.set(stock)
        _fill(project, ids, name, per_review)
    return opened, [_announce(opened, len(ids)), *notes]


def close(project: Project, name: str) -> int:
    """Nobody takes more. Reviews go on with the annotators that they have. Returns how many had none."""
    with deals.deciding(project):
        was_open = project.open_rounds.filter(name=name, closed=False).update(closed=True)
        reviews = project.reviews.filter(round=name, wanted__gt=0)
        if not was_open and not reviews.exists():
            raise Refusal(f"There is no open round called “{name}”.")
        pool.return_abandoned(project, most=CHUNK)
        unheld = reviews.filter(~rounds.HELD)
        freed = unheld.count()
        undoing.set_untouched(reviews, project, values.Review(text=""))
        short = list(reviews.filter(status="open").order_by("pk").values_list("pk", flat=True))
        unheld.update(round="", gate="")
        project.reviews.filter(wanted__gt=0, round__in=[name, ""]).update(wanted=0, revision=F("revision") + 1)
        undoing.restate_soon(project, short, f"Finish closing {name}")
    return freed


def _untaken(project: Project, asked: rounds.Round) -> QuerySet[Review]:
    # Sentences that an earlier round has opened stay so, which only that round's way of working allows.
    reviews = project.reviews.filter(status="new", gate_open=False)
    if asked.reviews:
        reviews = reviews.filter(pk__in=asked.reviews)
    return reviews.filter(topic=asked.topic) if asked.topic else reviews


def _stock(project: Project, terms: Terms) -> list[int]:
    """The reviews from which each person's checks are drawn."""
    if not terms.checks:
        if terms.check_reviews:
            raise Refusal("Say how many checks each person gets.")
        return []
    if not terms.quota or terms.checks >= terms.quota:
        raise Refusal("Checks are part of each person's quota, so set a quota that is larger than their number.")
    golden = project.reviews.filter(status="gold")
    if terms.check_reviews:
        golden = golden.filter(pk__in=terms.check_reviews)
    ids = list(golden.values_list("pk", flat=True))
    if len(ids) < len(set(terms.check_reviews)):
        raise Refusal("A check must be a review of this project with finished gold, and not one for training.")
    if len(ids) < terms.checks:
        needed = counted(terms.checks, "check needs", "checks need")
        raise Refusal(f"{needed} as many reviews with finished gold, outside training. There are {len(ids)}.")
    return ids if terms.check_reviews else random.sample(ids, min(len(ids), STOCK * terms.checks))


def _fill(project: Project, ids: Sequence[int], name: str, per_review: int) -> None:
    def joined(review: values.Review) -> values.Review:
        return msgspec.structs.replace(review, round=name, gate="own", wanted=per_review)

    with_a_past: list[int] = []
    for chunk in batches(ids, undoing.IDS_AT_ONCE):
        reviews = Review.objects.filter(pk__in=chunk)
        undoing.set_untouched(reviews.filter(round="", gate=""), project, joined(values.Review(text="")))
        with_a_past += reviews.filter(wanted=0).values_list("pk", flat=True)
    for chunk in batches(with_a_past, CHUNK):
        with writes.locked_many(chunk) as before:
            undoing.remember(before, for_training=False)
            changes.change(project, chunk, lambda stored: joined(stored.review), "", "")


def _announce(opened: OpenRound, size: int) -> str:
    told = f"{opened.name} is open: {counted(size, 'review')}, each for {counted(opened.per_review, 'annotator')}."
    if not opened.quota:
        return told
    people = max(opened.per_review, -(-size * opened.per_review // (opened.quota - opened.checks)))
    return f"{told} That takes at least {counted(people, 'person', 'people')}."
