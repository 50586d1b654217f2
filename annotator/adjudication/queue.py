"""Which reviews wait for an adjudicator, and in what order."""

from typing import Any

from django.db.models import Case, Count, F, Q, QuerySet, Sum, When

from annotator.accounts.models import Member
from annotator.workflow import blindness, changes, claims, gold, reliabilities
from annotator.workflow.models import DisputeCount
from corpus.jobs import queue as jobs
from corpus.jobs.models import Job
from corpus.models import Review
from corpus.status import FOR_ADJUDICATOR

TABS = {"ready": FOR_ADJUDICATOR, "waiting": ("open", "labelling", "waiting", "marking"), "finished": ("gold",)}
STATES = {"labels": "sentences", "ready": "ready", "gold": "finished"}  # the API's words; any other is `waiting`
AT_ONCE = 20  # reviews merged within a request; a job takes the rest
TASK = "annotator.adjudication.tasks.catch_up"


def ready(member: Member) -> QuerySet[Review]:
    return blindness.open_reviews(member).filter(status__in=FOR_ADJUDICATOR)


def refresh(member: Member) -> Job | None:
    """Brings the queue up to date, or returns the job that is doing so."""
    project = member.project
    ids = list(gold.behind(project).values_list("pk", flat=True)[: AT_ONCE + 1])
    if len(ids) > AT_ONCE or reliabilities.are_due(project):
        return jobs.start_once(project, member.name, "Comparing the annotators' work", TASK)
    changes.merge(project, ids)
    return None


def _counts(member: Member) -> QuerySet[DisputeCount]:
    """Leaves out the reviews that this member still has to annotate."""
    return member.project.dispute_counts.exclude(review__in=blindness.unfinished_sets(member).values("review"))


def entries(member: Member, tab: str = "ready", fewest_first: bool = False) -> QuerySet[DisputeCount]:
    """Those that hold up annotators come first. The rest go by open disputes or, if weighted, by confidence."""
    labels_first = Case(When(review__status="labels", then=0), default=1)
    found = _counts(member).filter(review__status__in=TABS[tab])
    if member.project.weighted and not fewest_first:
        return found.order_by(labels_first, F("confidence").asc(nulls_last=True), "-open", "review")
    return found.order_by(labels_first, "open" if fewest_first else "-open", "review")


def rows(page: list[DisputeCount]) -> list[dict[str, Any]]:
    reviews = Review.objects.defer("meta").in_bulk([each.review_id for each in page])
    holders = dict(claims.live().filter(review__in=reviews).values_list("review", "member__name"))
    return [
        {
            "review": review.pk,
            "key": review.key,
            "topic": review.topic,
            "round": review.round,
            "state": STATES.get(review.status, "waiting"),
            "open": each.open,
            "disputes": each.disputes,
            "confidence": each.confidence,
            "held_by": holders.get(review.pk),
        }
        for each in page
        if (review := reviews.get(each.review_id))
    ]


def progress(member: Member) -> dict[str, int]:
    totals = dict.fromkeys([*TABS, "settled", "open", "disputes"], 0)
    by_status = _counts(member).values_list("review__status")
    groups = by_status.annotate(Count("pk"), Sum("open"), Sum("disputes"), settled=Count("pk", filter=Q(open=0)))
    for status, reviews, still_open, disputes, settled in groups:
        if status == "ready":
            totals["settled"] = settled
        for tab in [tab for tab, statuses in TABS.items() if status in statuses]:
            totals[tab] += reviews
            if tab != "waiting":
                totals["open"] += still_open
                totals["disputes"] += disputes
    return totals


def next_review(member: Member, after: int | None = None, fewest_first: bool = False) -> int | None:
    """The review that the member holds already, or else the first that nobody does."""
    waiting = entries(member, fewest_first=fewest_first).exclude(review=after or 0).values_list("review", flat=True)
    own = waiting.filter(review__in=list(claims.live().filter(member=member).values_list("review", flat=True))).first()
    return own or waiting.exclude(review__in=claims.live().values("review")).first()
