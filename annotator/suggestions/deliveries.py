"""Takes in the predictions that a program sends for reviews which the project has, and removes a model's."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from django.db import transaction
from msgspec import Meta, Struct
from msgspec.structs import replace

from annotator.suggestions import learning
from annotator.suggestions.models import Suggester
from corpus.errors import Conflict, Refusal
from corpus.formats import joins, owners, predicted
from corpus.formats.findings import Finding, Findings
from corpus.jobs.models import Job
from corpus.models import AnnotationSet, Prediction, Project
from corpus.parts import batches
from corpus.scheme.attributes import Answer
from corpus.store import reads, removal, staging, writes
from corpus.store.stored import CHUNK
from corpus.values import Corpus, Remark, Review, Span, Stage, Work

MAX_REVIEWS = 1000  # in one request


class Predictions(Struct, forbid_unknown_fields=True):
    """One review's, with the keys of a set in the corpus file."""

    id: Annotated[str | int, Meta(description="The review's id in files.")]
    review: dict[str, Answer] = {}
    review_remark: Remark | None = None
    sentences: tuple[dict[str, Answer], ...] = ()
    remarks: dict[int, Remark] = {}
    spans: Annotated[
        list[dict[str, Any]] | None,
        Meta(description="Each has `at`, or else a `quote` and perhaps its `occurrence`, and may have a `score`."),
    ] = None


class Delivery(Struct, forbid_unknown_fields=True):
    model: str
    reviews: Annotated[list[Predictions], Meta(max_length=MAX_REVIEWS)]


class Delivered(Struct):
    stored: int  # reviews whose predictions are new or have changed
    unchanged: int
    unplaced: int  # quotes, which the findings list
    findings: list[Finding]


def receive(project: Project, delivery: Delivery) -> Delivered:
    """All or nothing. They take the place of the same model's earlier predictions for these reviews."""
    name, findings = owners.model_name(delivery.model), Findings()
    reviews = joins.completed(_drafts(project, name, delivery.reviews, findings), findings)

    def published(outcome: staging.Outcome) -> None:
        if outcome.reviews:
            raise Conflict("One of these reviews has just been deleted, so nothing was stored.")

    outcome = staging.import_corpus(project, Corpus(project.scheme, reviews), None, findings, published)
    unplaced = sum(each.count for each in findings if each.message == predicted.UNPLACED)
    return Delivered(outcome.sets, outcome.repeated, unplaced, list(findings))


def remove(project: Project, name: str) -> None:
    """Deletes a model's predictions, whether imported or made here. What annotators have accepted is theirs."""
    imported, made = project.sets.filter(kind="suggestion", by=name), project.predictions.filter(model=name)
    if not (imported.exists() or made.exists()):
        raise Refusal(f"There are no predictions by “{name}”.")
    if learning.jobs(project, learning.LABELLING).filter(state__in=Job.ACTIVE).exists() and made.exists():
        raise Conflict("The rest is being labelled. Stop that first.")
    for sets in batches(imported.order_by("review").values_list("review", "pk"), CHUNK):
        with transaction.atomic():
            writes.touch(project.reviews.filter(pk__in=[review for review, _ in sets]))
            removal.remove(AnnotationSet, [pk for _, pk in sets])
    for ids in batches(made.values_list("pk", flat=True), 5 * CHUNK):
        removal.remove(Prediction, ids)
    Suggester.objects.filter(project=project, model=name).update(model="")


def _drafts(project: Project, name: str, sent: list[Predictions], findings: Findings) -> Iterator[tuple[str, Review]]:
    stages: dict[Stage, bool] = {
        "sentence": any(each.review or any(each.sentences) for each in sent),
        "expression": any(each.spans is not None for each in sent),
    }
    finished = tuple([stage for stage, has in stages.items() if has])
    for chunk in batches(sent, CHUNK):
        ids = list(project.reviews.filter(key__in=[str(each.id) for each in chunk]).values_list("pk", flat=True))
        known = {stored.review.id: stored.review for stored in reads.load_many(ids, reads.NO_SET)}
        for each in chunk:
            place = f"review {each.id}"
            with findings.at(place):
                if (review := known.get(str(each.id))) is None:
                    raise Refusal("the project has no review with this id")
                spans = _spans(review.text, each.spans or [], findings, place)
                work = Work(name, "suggestion", finished, each.sentences, spans, each.remarks)
                work = replace(work, review=each.review, review_remark=each.review_remark)
                predicted.check_scores(work)
                yield place, replace(review, annotations=(work,))


def _spans(text: str, spans: list[dict[str, Any]], findings: Findings, place: str) -> tuple[Span, ...]:
    for key in sorted({key for span in spans for key in span} - {*Span.__struct_fields__, *predicted.KEYS}):
        findings.add("skipped", f"the unknown key `{key}` in spans", place)
    try:
        return msgspec.convert(predicted.placed(text, spans, findings, place), tuple[Span, ...])
    except msgspec.ValidationError as error:
        raise Refusal(f"in `spans`: {error}") from None
