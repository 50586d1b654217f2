"""Stores what the project's own engines predict, one row for each review and model.

These sets stand apart from the review's own, so storing one takes no lock, raises no revision, and adds nothing to
what a page or a save reads. Whoever asks for them gets them as `suggestion` sets like any other.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Protocol

import msgspec
from django.db import connection, transaction
from msgspec.structs import replace

from corpus.models import Prediction, Project
from corpus.store import scheme_history
from corpus.store.sql import marks, query
from corpus.store.stored import CHUNK, Stored
from corpus.suggestions.interface import uncertainty
from corpus.values import Range, Review, Work, with_spans

UNSTORED = 0  # stands for a prediction among a review's `set_ids`


class Predicted(msgspec.Struct, frozen=True):
    """A model's sets for one review, with the sentences as they were cut then."""

    sentences: tuple[Range, ...]
    work: Work  # made from the text alone
    variants: tuple[Work, ...] = ()  # for the editor: each with one label given to all sentences


class Kept(Protocol):
    """A packed `Predicted`, in the names of one version of the scheme."""

    @property
    def data(self) -> bytes | memoryview: ...

    @property
    def scheme_version(self) -> int: ...


_decode = msgspec.msgpack.Decoder(Predicted).decode


def row(review_id: int, predicted: Predicted, **fields: object) -> Prediction:
    work, data = predicted.work, msgspec.msgpack.encode(predicted)
    return Prediction(review_id=review_id, model=work.by, uncertainty=uncertainty(work), data=data, **fields)


def put(project: Project, rows: Sequence[Prediction]) -> None:
    """Stores a few in place of the same models' earlier ones. They use the names of the scheme that `project` has."""
    if not rows:
        return
    ids = [each.review_id for each in rows]
    hold = "FOR KEY SHARE" if connection.vendor == "postgresql" else ""  # against a deletion
    for each in rows:
        each.project, each.scheme_version = project, project.scheme_version
    with transaction.atomic():
        present = {pk for (pk,) in query(f"SELECT id FROM corpus_review WHERE id IN {marks(ids)} {hold}", ids)}
        Prediction.objects.bulk_create(
            sorted([each for each in rows if each.review_id in present], key=lambda each: each.review_id),
            update_conflicts=True,
            unique_fields=["review", "model"],
            update_fields=["engine", "edition", "learnt", "for_editor", "scheme_version", "uncertainty", "data"],
        )


def names(project: Project) -> list[str]:
    return sorted(project.predictions.values_list("model", flat=True).distinct())


def read(project: Project, review: Review, prediction: Kept) -> Predicted:
    """In the present scheme's names, and over the review's present sentences."""
    found = _decode(prediction.data)
    works = (found.work, *found.variants)
    for change in scheme_history.between(project.pk, prediction.scheme_version, project.structure_version):
        works = change.review(replace(review, sentences=found.sentences, annotations=works)).annotations
    work, *variants = (_recut(each, found.sentences, review.sentences) for each in works)
    return Predicted(review.sentences, work, tuple(variants))


def joined(
    project: Project, reviews: Iterable[Stored], models: Collection[str] | None = None, unseen: bool = False
) -> Iterator[Stored]:
    """The reviews with the sets of these models, or of all. An imported set of the same name goes first.

    With `unseen`, a model has no set on a review that it learnt from. What this gives is for reading, never for `put`.
    """
    stream = iter(reviews)
    while chunk := list(islice(stream, CHUNK)):
        rows = Prediction.objects.filter(review__in=[stored.pk for stored in chunk]).order_by("model")
        if models is not None:
            rows = rows.filter(model__in=models)
        by_review = defaultdict(list)
        for each in rows.filter(learnt=False) if unseen else rows:
            by_review[each.review_id].append(each)
        for stored in chunk:
            review = stored.review
            new = [each for each in by_review[stored.pk] if not review.work_by(each.model, "suggestion")]
            works = [read(project, review, each).work for each in new]
            yield replace(
                stored,
                review=replace(review, annotations=(*review.annotations, *works)),
                set_ids=stored.set_ids + (UNSTORED,) * len(works),
                steps=stored.steps + ("done",) * len(works),
            )


def _recut(work: Work, old: Sequence[Range], new: Sequence[Range]) -> Work:
    """Leaves out the labels and the implicit spans of sentences that have since been split or merged."""
    if old == new:
        return work
    was = {extent: position for position, extent in enumerate(old)}
    moved = {position: was[extent] for position, extent in enumerate(new) if extent in was}
    starts = {new[position][0] for position in moved}
    return replace(
        with_spans(work, [span for span in work.spans if not span.is_implicit or span.start in starts]),
        sentences=tuple([work.sentences[moved[at]] if at in moved else {} for at in range(len(new))]),
        remarks={at: work.remarks[before] for at, before in moved.items() if before in work.remarks},
    )
