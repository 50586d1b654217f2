"""Keeps a review's gold, and the count of its disputes, in step with the annotators' work."""

from collections.abc import Sequence

from django.db.models import QuerySet
from msgspec.structs import replace

from agreement.merging import Adjudication
from annotator.workflow import reliabilities
from annotator.workflow.models import DisputeCount
from corpus import models
from corpus.errors import Refusal
from corpus.problems import sentence_gaps
from corpus.status import FOR_ADJUDICATOR
from corpus.store import writes
from corpus.store.removal import remove
from corpus.store.stored import Stored

Merged = tuple[Stored, Adjudication | None]  # None where there is nothing to merge


def adjudication_of(project: models.Project, stored: Stored) -> Adjudication:
    """Training work is practice, so a training review's gold is written directly and compared with nobody's."""
    review = stored.review
    if review.training:
        review = replace(review, annotations=(review.gold,) if review.gold else ())
    return Adjudication(project.scheme, review)


def by_policy(project: models.Project, stored: Stored) -> Adjudication:
    """With its gold freshly merged. Every step of an adjudicator or a rule starts from this."""
    return adjudication_of(project, stored).merged(project.majority, reliabilities.weights(project))


def merged(project: models.Project, stored: Stored) -> Adjudication | None:
    """Gold as it would be with no adjudicator's help."""
    review = stored.review
    if not _is_adjudicated(stored):
        return None
    try:
        result = by_policy(project, stored)
        if not result.collation.labelled:
            return None
        blocking = review.gate == "gold" and review.opened is None and not result.gold.finished
        # Nobody should wait for an adjudicator who has nothing to decide.
        if blocking and not result.open and not sentence_gaps(project.scheme, result.gold):
            result = result.with_gold(replace(result.gold, finished=("sentence",)))
    except Refusal:
        return None  # one review past a limit must not hold up the others; its own page gives the reason
    return result


def merge(project: models.Project, reviews: Sequence[Stored]) -> list[Stored]:
    """Merges locked reviews, and returns them as they then stand."""
    return store(project, [(stored, merged(project, stored)) for stored in reviews])


def store(
    project: models.Project, results: Sequence[Merged], by: str = "", action: str = "merge", batch: str = ""
) -> list[Stored]:
    """Writes each locked review's gold."""
    changes = [(each, each.review.with_work(result.gold) if result else each.review) for each, result in results]
    after = writes.put(project.scheme, changes, by, action, batch)
    count(project, [(stored, result) for stored, (_, result) in zip(after, results, strict=True)])
    return after


def count(project: models.Project, results: Sequence[Merged]) -> None:
    adjudicated = {stored.pk for stored, _ in results if _is_adjudicated(stored)}
    rows = [
        DisputeCount(
            review_id=stored.pk,
            project=project,
            revision=stored.revision,
            open=len(result.open) if result else 0,
            disputes=len(result.disputes) if result else 0,
            kinds=",".join(sorted({point.kind for point in result.open})) if result else "",
            confidence=result.confidence if result else None,
        )
        for stored, result in results
        if stored.pk in adjudicated
    ]
    DisputeCount.put(project, rows)
    remove(DisputeCount, [stored.pk for stored, _ in results if stored.pk not in adjudicated])


def behind(project: models.Project) -> QuerySet[models.Review]:
    """The reviews whose gold is yet to be merged or counted, such as those just imported."""
    due = project.reviews.filter(status__in=[*FOR_ADJUDICATOR, "gold"])
    return DisputeCount.stale(project, due)


def set_policy(project: models.Project, majority: bool, weighted: bool = False) -> None:
    """Applies to all gold that is not finished."""
    project.majority, project.weighted = majority, weighted
    project.save(update_fields=["majority", "weighted"])
    reliabilities.expire(project)


def _is_adjudicated(stored: Stored) -> bool:
    """Whether the review is an adjudicator's business, or is on its way there."""
    review = stored.review
    if review.training or review.excluded:
        return False
    if review.gold or stored.status in FOR_ADJUDICATOR:
        return True
    active = review.active
    return len(active) > 1 and any(work.finished for work in active)
