"""The one way by which annotations and hidden metadata reach a member: on a page, in the API, or in a file.

Each function refuses or leaves out what `blindness` closes to the member, and records the others' work that it lets by.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from msgspec.structs import replace

from annotator.accounts.models import Member
from annotator.workflow import blindness, sightings, veils
from corpus import models, stages
from corpus.formats.findings import Findings
from corpus.store import reads, writes
from corpus.store.snapshots import Snapshot
from corpus.store.sql import query
from corpus.store.stored import CHUNK, Stored
from corpus.values import GOLD, Review, Work

T = TypeVar("T")
NOBODY = ""  # whose work an extract tells of, if it is only text
CLOSED = "Others' work on this review is hidden from you, so that annotation stays blind."
HIDDEN_WORK = "others' work on reviews that you have yet to annotate"
HIDDEN_METADATA = "the metadata of reviews that you have yet to annotate"


class Place(NamedTuple):
    """Where a set belongs. This tells nothing of its work."""

    review_id: int
    kind: str
    is_own: bool
    open_round: str | None  # from which it was taken
    wanted: int  # annotators for each of that round's reviews
    veiled: bool  # for this member: see `veils`


def admit(member: Member, review_id: int) -> None:
    """For an action on everyone's work on one review, which its reply will tell of."""
    if not blindness.open_reviews(member).filter(pk=review_id).exists():
        if not member.project.reviews.filter(pk=review_id).exists():
            raise Http404("There is no such review.")
        raise PermissionDenied(CLOSED)
    sightings.record(member, [review_id])


def admit_to_all(member: Member, review_ids: Collection[int], refusal: str, recorded: bool = False) -> None:
    """For something made earlier from these reviews, such as a report, which cannot be shown in part."""
    if not blindness.closed_ids(member).isdisjoint(review_ids):
        raise PermissionDenied(refusal)
    if not recorded:
        sightings.record(member, review_ids)


def open_review(member: Member, review_id: int, tokens: bool = True) -> Stored:
    """One review with everyone's work."""
    admit(member, review_id)
    return _with_metadata(member, _load(member, review_id, None, tokens), is_open=True)


def bare_review(lead: Member, review_id: int) -> Stored:
    """One review's text and sentences, with nothing that could be hidden."""
    stored = reads.load(get_object_or_404(lead.project.reviews.only("pk"), pk=review_id).pk, only_set=0)
    return replace(stored, review=replace(stored.review, meta={}, opened=None, second_pass=()))


def locate(member: Member, set_id: int) -> Place:
    sql = """SELECT review_id, kind, "by", r.name, r.per_review, r.checks FROM corpus_annotationset a
        LEFT JOIN workflow_take t ON t.set_id = a.id LEFT JOIN workflow_openround r ON r.id = t.round_id
        WHERE a.id = %s AND a.project_id = %s"""
    found = query(sql, [set_id, member.project_id]) if set_id < 2**63 else []
    if not found:
        raise Http404("There is no such annotation set. A lead may have deleted it, or its review.")
    review_id, kind, by, open_round, wanted, checks = found[0]
    is_own = kind in stages.PEOPLES_KINDS and by == member.name
    return Place(review_id, kind, is_own, open_round, wanted or 0, is_own and bool(checks))


def open_set(member: Member, set_id: int, tokens: bool = True) -> Stored:
    """A review with this set alone, and of gold only the labels to which the set is held.

    The review's gate is there to tell the set's step, and is not for showing.
    """
    place = locate(member, set_id)
    if not place.is_own:
        admit(member, place.review_id)
    stored = _load(member, place.review_id, set_id, tokens)
    if place.kind == "annotator" and (stored.review.gate == "gold" or stored.review.second_pass):
        stored = _with_ruled_labels(member, _load(member, place.review_id, None, tokens), set_id)
    if place.open_round is not None:
        stored = _as_taken(stored, set_id, place)
    return veils.over(stored, set_id) if place.veiled else _with_metadata(member, stored, is_open=not place.is_own)


def history(member: Member, set_id: int) -> QuerySet[models.Edit]:
    """A set's edits, newest first."""
    place = locate(member, set_id)
    if not place.is_own:
        admit(member, place.review_id)
    writes.follow_scheme([place.review_id])
    return models.Edit.objects.filter(set=set_id).order_by("-pk")


def open_sets(member: Member, sets: QuerySet[models.AnnotationSet]) -> QuerySet[models.AnnotationSet]:
    """Those of these sets that are on open reviews, for the database to count their annotations."""
    sets = sets.filter(review__in=blindness.open_reviews(member))
    unseen = sets.exclude(review__in=member.seen.values("review"))
    sightings.record(member, unseen.values_list("review", flat=True))
    return sets


def extracts(
    member: Member,
    review_ids: Sequence[int],
    take: Callable[[Stored], Iterable[tuple[str, T]]],
    tokens: bool = True,
    snapshot: Snapshot | None = None,
    checks: bool = False,
) -> Iterator[T]:
    """For showing a little of many reviews, of which only those that yield something count as seen.

    `take` gives each extract of a review after the name on the work that it tells of.
    """
    for chunk, opened in _chunks(member, review_ids, tokens, snapshot, checks):
        shown, seen = [], set()
        for stored in chunk:
            for by, extract in take(stored):
                if by in (NOBODY, member.name):
                    shown.append(extract)
                elif stored.pk in opened:
                    shown.append(extract)
                    seen.add(stored.pk)
        sightings.record(member, seen)
        yield from shown


def reviews(
    member: Member,
    chunk: Sequence[Stored],
    select: Callable[[list[Review]], list[Review]],
    findings: Findings,
) -> list[Review]:
    """A few whole reviews, for a file. `select` may leave out more, which then does not count as seen.

    Predictions that were joined to them are hidden wherever others' work is.
    """
    opened, redacted = _open_among(member, [stored.pk for stored in chunk]), []
    for stored in chunk:
        review = _with_metadata(member, stored, stored.pk in opened).review
        if review is not stored.review:
            findings.add("skipped", HIDDEN_METADATA, review.id)
        redacted.append(review if stored.pk in opened else _own_part(member, review, findings))
    selected = select(redacted)
    shared = {review.id for review in selected if not all(_is_own(member, work) for work in review.annotations)}
    sightings.record(member, [stored.pk for stored in chunk if stored.review.id in shared])
    return selected


def metadata(member: Member, rows: Sequence[models.Review]) -> dict[int, dict[str, Any]]:
    """The metadata of each of these reviews, or none where it is hidden."""
    opened = _open_among(member, [row.pk for row in rows])
    return {row.pk: row.meta if blindness.sees_metadata(member, row.pk in opened) else {} for row in rows}


def _chunks(
    member: Member, review_ids: Sequence[int], tokens: bool, snapshot: Snapshot | None, checks: bool = False
) -> Iterator[tuple[list[Stored], set[int]]]:
    """A few reviews at a time, and which of them are open. That is asked last, and never of a snapshot."""
    loaded = reads.stream(review_ids, tokens, checks)
    if snapshot:
        loaded = snapshot.stream(loaded)
    while chunk := list(islice(loaded, CHUNK)):
        yield chunk, _open_among(member, [stored.pk for stored in chunk])


def _open_among(member: Member, review_ids: list[int]) -> set[int]:
    if member.adjudicates:  # a review that was deleted since a snapshot began is not closed
        return set(review_ids) - blindness.closed_ids(member, review_ids)
    return set(blindness.open_reviews(member).filter(pk__in=review_ids).values_list("pk", flat=True))


def _is_own(member: Member, work: Work) -> bool:
    return (work.kind, work.by) == ("annotator", member.name)


def _load(member: Member, review_id: int, only_set: int | None, tokens: bool) -> Stored:
    """If the scheme has changed since the member's project was read, that is read again, so that the two agree."""
    while (stored := reads.load(review_id, only_set, tokens)).scheme_version > member.project.scheme_version:
        member.project.refresh_from_db()
    return stored


def _as_taken(stored: Stored, set_id: int, place: Place) -> Stored:
    """On the terms of its open round, whatever has become of that. A check looks like any of the round's reviews."""
    review = replace(stored.review, wanted=place.wanted)
    if place.kind == "check":
        work = replace(stored.work(set_id), kind="annotator")
        review = replace(review, annotations=(work,), round=place.open_round or "", training=False)
        review = replace(review, gate="own", opened=None, second_pass=())
    return replace(stored, review=review)


def _with_ruled_labels(member: Member, whole: Stored, set_id: int) -> Stored:
    ruled = stages.ruled_labels(member.project.scheme, whole.review, whole.work(set_id))
    if not ruled:
        return whole.only([set_id])
    stored = whole.only([set_id, *(pk for pk, work in whole.sets() if work.kind == "gold")])
    labels = tuple(ruled.get(position, {}) for position in range(len(whole.review.sentences)))
    return replace(stored, review=stored.review.with_work(Work(GOLD, "gold", sentences=labels)))


def _with_metadata(member: Member, stored: Stored, is_open: bool) -> Stored:
    if not stored.review.meta or blindness.sees_metadata(member, is_open):
        return stored
    return replace(stored, review=replace(stored.review, meta={}))


def _own_part(member: Member, review: Review, findings: Findings) -> Review:
    own = tuple(work for work in review.annotations if _is_own(member, work))
    findings.add("skipped", HIDDEN_WORK, review.id, len(own) < len(review.annotations))
    review = replace(review, annotations=own, comments=())
    if not any("sentence" in work.finished and not work.waiting for work in own):
        # The gate shows where the others agreed.
        review = replace(review, opened=None, second_pass=())
    return review
