"""Previews and imports a corpus that has been read from files."""

from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

import msgspec
from msgspec import Struct

from annotator.schemes.guidelines import guidelines_of, save_guidelines
from annotator.transfer.models import Receipt, ReplacedPredictions
from corpus.errors import Refusal
from corpus.formats import owners
from corpus.formats.findings import Finding, Findings, Unreadable
from corpus.formats.options import Columns
from corpus.formats.reader import Reading
from corpus.formats.registry import FORMATS
from corpus.formats.summary import Summary, counted
from corpus.models import Project
from corpus.scheme.definition import Scheme
from corpus.store import sql, staging
from corpus.store.matches import Matches
from corpus.values import Corpus, Review

SAMPLES = 5
Progress = Callable[[int], None]


class Sample(Struct):
    id: str
    topic: str
    text: str  # its start
    meta: dict[str, Any]
    language: str = ""

    def meta_pairs(self) -> list[tuple[str, Any]]:
        """For templates, in which a column named `items` would hide the dictionary's method."""
        return list(self.meta.items())


class Preview(Struct):
    """What some files hold. If `errors` is empty, they can be imported."""

    format: str = ""
    columns: Columns | None = None
    scheme: Scheme | None = None  # that of the files
    guidelines: str = ""
    summary: Summary = msgspec.field(default_factory=Summary)
    samples: list[Sample] = []
    present: int = 0  # reviews that the project has already
    new_topics: int = 0  # for those of them that have none
    new_columns: list[str] = []  # of metadata that they lack
    repeats: int = 0  # rows with the text of an earlier one
    topicless: int = 0
    errors: list[Finding] = []
    findings: list[Finding] = []


class Imported(Struct):
    outcome: str
    reviews: int  # new ones
    sets: int  # added to reviews that were already there
    repeated: int  # reviews that added nothing
    summary: Summary
    findings: list[Finding]
    receipt: int | None = None  # with which it can be undone, if it changed anything


def preview(project: Project, reading: Reading, kept: IO[bytes], progress: Progress) -> Preview:
    """Stores nothing in the project. The reviews go to `kept`, so that importing them needs no second parse."""
    found = Preview(reading.format, reading.columns, reading.scheme, reading.guidelines)
    outcome = staging.Outcome(findings=reading.findings)

    def keeping(reviews: Iterable[Review]) -> Iterator[Review]:
        for review in reviews:
            progress(found.summary.reviews)
            kept.write(msgspec.json.encode(review) + b"\n")
            found.topicless += not review.topic
            if len(found.samples) < SAMPLES:
                text = review.text if len(review.text) <= 400 else f"{review.text[:400]}…"
                found.samples.append(Sample(review.id, review.topic, text, review.meta, review.language))
            yield review

    reviews = keeping(found.summary.counting(reading.for_import.reviews))
    try:
        identified = _identified(project, reviews, reading.format, reading.findings)
        staging.rehearse(project, Corpus(reading.scheme, identified), outcome)
    except Refusal as refusal:
        found.errors = errors_of(refusal)
    found.present = found.summary.reviews - outcome.reviews if not found.errors else 0
    found.new_topics, found.new_columns = _gains(outcome)
    found.repeats = reading.repeats
    found.findings = [finding for finding in reading.findings if finding.level != "error"]
    return found


def _identified(
    project: Project, reviews: Iterable[Review], format: str, findings: Findings, anyway: bool = False
) -> Iterable[Review]:
    return Matches(project, findings, anyway).identified(reviews) if FORMATS[format].rows or anyway else reviews


def _gains(outcome: staging.Outcome) -> tuple[int, list[str]]:
    """Of the reviews that were there: how many get a topic, and the columns that any get."""
    details = outcome.details.values()
    return sum(bool(each["topic"]) for each in details), sorted({name for each in details for name in each["meta"]})


def errors_of(refusal: Refusal) -> list[Finding]:
    return refusal.errors if isinstance(refusal, Unreadable) else [Finding("error", str(refusal))]


def kept_reviews(kept: IO[bytes]) -> Iterator[Review]:
    return map(msgspec.json.Decoder(Review).decode, kept)


def import_reviews(
    receipt: Receipt,
    corpus: Corpus,
    format: str,
    ownership: owners.Ownership,
    findings: Findings,
    progress: Progress,
    check: Callable[[], None] = lambda: None,
) -> Imported:
    """All or nothing. `findings` are those of the reading, and gain what the import has to add.

    `receipt` names the project and the import. It is filled in and stored along with the reviews, if anything changes.
    """
    project, summary = receipt.project, Summary()
    has_work = project.sets.exists()
    is_alike = bool(corpus.scheme.spans) and corpus.scheme.types.keys() <= project.scheme.types.keys()
    if ownership.is_a_models and (has_work or is_alike):
        corpus = Corpus(project.scheme, corpus.reviews)  # a category that a model made up is no part of the scheme
    scheme = staging.scheme_after(project, corpus.scheme)
    if scheme != project.scheme:
        receipt.schemes = [project.scheme_json, msgspec.json.encode(scheme).decode()]
        findings.add("note", "the project's scheme was changed to hold these annotations")

    def record(outcome: staging.Outcome) -> None:
        check()
        if corpus.guidelines.strip() and corpus.guidelines != guidelines_of(project):
            if project.guidelines or has_work:
                findings.add("kept", "the project's own guidelines, which differ from the files'")
            else:
                save_guidelines(project, corpus.guidelines)
                receipt.guidelines = project.guidelines
                findings.add("note", "the project took on the guidelines in these files")
        receipt.review_ids, receipt.set_ids = outcome.review_ids, outcome.set_ids
        receipt.assignments, receipt.outcome = outcome.assignments, _in_words(outcome)
        receipt.details = outcome.details
        if receipt.review_ids or receipt.set_ids or receipt.details or receipt.schemes or receipt.guidelines:
            receipt.save()
            rows = [(receipt.pk, *each) for each in outcome.replaced]
            sql.insert(ReplacedPredictions, " ".join(["receipt_id", *staging.Replaced._fields]), rows)

    reviews = summary.counting(owners.assigned(corpus.reviews, ownership))
    identified = _identified(project, reviews, format, findings, ownership.add_matches)
    outcome = staging.import_corpus(project, Corpus(corpus.scheme, identified), progress, findings, record)
    counts = outcome.reviews, outcome.sets, outcome.repeated
    return Imported(receipt.outcome, *counts, summary, list(findings), receipt.pk)


def _in_words(outcome: staging.Outcome) -> str:
    added = [counted(outcome.reviews, "review")] if outcome.reviews else []
    if outcome.sets:
        added.append(f"{counted(outcome.sets, 'annotation set')} to reviews that were already there")
    topics, columns = _gains(outcome)
    if topics:
        added.append(f"a topic to {counted(topics, 'review')}")
    if columns:
        gaining = sum(bool(each["meta"]) for each in outcome.details.values())
        added.append(f"{', '.join(f'“{name}”' for name in columns)} to the metadata of {counted(gaining, 'review')}")
    told = f"Added {' and '.join(added) or 'nothing'}."
    if outcome.repeated:
        told += f" The project already had {counted(outcome.repeated, 'review')} of these."
    return told
