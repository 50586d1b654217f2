"""Writes new reviews and annotation sets to the database in bulk.

Values are first encoded as tables, which needs no database. So that can be done before a lock is taken.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import chain, repeat
from typing import Any, NamedTuple, get_args

from msgspec import Struct

from corpus import models, stages
from corpus.edits import review_label
from corpus.errors import Refusal
from corpus.scheme.attributes import Answer
from corpus.scheme.definition import Scheme
from corpus.status import status
from corpus.store import tokens
from corpus.store.sql import NUL, Table, insert, insert_table, json, json_each, moment, table_of
from corpus.values import Remark, Review, Span, Stage, Work

REVIEW_COLUMNS = "topic meta language round training excluded gate gate_open opened_early wanted status"
SPAN_COLUMNS = "type at words attrs note unsure pinned origin score"
_STAGES = get_args(Stage)
_FINISHED = [f"{stage}_finished" for stage in _STAGES]
_Label = tuple[int, int, dict[str, Answer], Remark | None]  # after its set and its sentence


class NewSet(NamedTuple):
    review_id: int
    review: Review
    sentence_ids: Sequence[int]
    work: Work


class SetTables(Struct):
    """In a column that names other rows, their positions stand for the ids that they have yet to get."""

    sets: Table
    labels: Table
    spans: Table
    links: Table


class ReviewTables(Struct):
    """Likewise."""

    reviews: Table
    texts: Table
    sentences: Table
    comments: Table
    work: SetTables


def review_tables(scheme: Scheme, reviews: Sequence[Review]) -> ReviewTables:
    """For complete reviews with all their annotations."""
    extents = list(chain.from_iterable([review.sentences for review in reviews]))
    owners: list[int] = []
    opened, second_pass = [False] * len(extents), [False] * len(extents)
    sets, comments = [], []
    for number, review in enumerate(reviews):
        own = range(len(owners), len(owners) + len(review.sentences))
        owners += repeat(number, len(own))
        for flags, positions in ((opened, review.opened or ()), (second_pass, review.second_pass)):
            for position in positions:
                flags[own[position]] = True
        sets += [NewSet(number, review, own, work) for work in review.annotations]
        comments += [
            (number, None if c.sentence is None else own[c.sentence], _text(c.by), _text(c.text), c.at)
            for c in review.comments
        ]
    rows = [(_text(review.id), 0, *review_row(scheme, review)) for review in reviews]
    return ReviewTables(
        table_of(f"key revision {REVIEW_COLUMNS}", rows),
        {"text": [review.text for review in reviews], "tokens": list(map(tokens.packed, reviews))},
        {"review_id": owners, **table_of("start end", extents), "opened": opened, "second_pass": second_pass},
        table_of("review_id sentence_id by text at", comments),
        _set_tables(scheme, sets),
    )


def insert_reviews(project_id: int, tables: ReviewTables) -> list[int]:
    """Call it inside a transaction."""
    ids = insert_table(models.Review, {**tables.reviews, "project_id": [project_id] * len(tables.reviews["key"])})
    insert_table(models.ReviewText, {**tables.texts, "review_id": ids})
    sentence_ids = insert_table(models.Sentence, _resolved(tables.sentences, review_id=ids))
    sets = _resolved(tables.work.sets, review_id=ids)
    labels = _resolved(tables.work.labels, sentence_id=sentence_ids)
    _insert_sets(project_id, SetTables(sets, labels, tables.work.spans, tables.work.links), imported=True)
    about = [None if each is None else sentence_ids[each] for each in tables.comments["sentence_id"]]
    times = list(map(_time, tables.comments["at"]))
    insert_table(models.Comment, {**_resolved(tables.comments, review_id=ids), "sentence_id": about, "at": times})
    return ids


def insert_sets(project_id: int, scheme: Scheme, sets: Sequence[NewSet], imported: bool = False) -> list[int]:
    """Stores annotation sets with their labels, spans and links. Call it inside a transaction."""
    return _insert_sets(project_id, _set_tables(scheme, sets), imported) if sets else []


def _set_tables(scheme: Scheme, sets: Sequence[NewSet]) -> SetTables:
    """Reviews and sentences are named as the new sets name them."""
    rows = [
        (
            *(review_id, work.kind, _text(work.by), stages.step(scheme, review, work)),
            *(work.withdrawn, work.waived, work.waiting, work.reopened or "", json(work.decisions)),
            json(review_label(work)) if work.review or work.review_remark else None,
            work.aside,
            *[stage in work.finished for stage in _STAGES],
        )
        for review_id, review, _, work in sets
    ]
    labels: list[_Label] = []
    spans: list[tuple[int, Span, str]] = []
    links: list[tuple[int, str, int]] = []
    for number, (_, review, sentence_ids, work) in enumerate(sets):
        if not (work.spans or work.remarks or any(work.sentences)):
            continue
        remarks = map(work.remarks.get, range(len(work.sentences)))
        labels += zip(repeat(number), sentence_ids, work.sentences, remarks, strict=False)
        places = {span.id: place for place, span in enumerate(work.spans, len(spans))}
        spans += zip(repeat(number), work.spans, repeat(review.text))
        links += [
            (places[span.id], role, places[target])
            for span in work.spans
            if span.links
            for role, targets in span.links.items()
            for target in targets
        ]
    link_table = table_of("source_id role target_id", links)
    _texts(link_table["role"])
    columns = "review_id kind by step withdrawn waived waiting reopened decisions review_label aside"
    return SetTables(
        table_of(" ".join([columns, *_FINISHED]), rows), _label_table(labels), _span_table(spans), link_table
    )


def _insert_sets(project_id: int, tables: SetTables, imported: bool) -> list[int]:
    now, count = moment(), len(tables.sets["by"])
    times = {column: [now if done else None for done in tables.sets[column]] for column in _FINISHED}
    common: Table = {"project_id": [project_id] * count, "imported": [imported] * count}
    ids = insert_table(models.AnnotationSet, {**tables.sets, **times, **common})
    insert_table(models.SentenceLabel, _resolved(tables.labels, set_id=ids))
    span_ids = insert_table(models.Span, _resolved(tables.spans, set_id=ids))
    insert_table(models.Link, _resolved(tables.links, source_id=span_ids, target_id=span_ids))
    return ids


def _resolved(table: Table, **ids: list[int]) -> Table:
    """With these ids in place of the positions in some columns."""
    return {**table, **{column: [known[position] for position in table[column]] for column, known in ids.items()}}


def insert_labels(labels: Iterable[_Label]) -> None:
    insert_table(models.SentenceLabel, _label_table(labels))


def _label_table(labels: Iterable[_Label]) -> Table:
    table = table_of("set_id sentence_id attrs remark", [label for label in labels if label[2] or label[3]])
    return {**table, "attrs": json_each(table["attrs"]), "remark": json_each(table["remark"])}


def insert_spans(spans: Iterable[tuple[int, Span, str]]) -> list[int]:
    """Each comes with its set's id and its review's text."""
    return insert_table(models.Span, _span_table(list(spans)))


def _span_table(placed: Sequence[tuple[int, Span, str]]) -> Table:
    spans = [span for _, span, _ in placed]
    return {
        "set_id": [set_id for set_id, _, _ in placed],
        "key": _texts([span.id for span in spans]),
        "type": _texts([span.type for span in spans]),
        "at": json_each([span.at for span in spans]),
        "words": [span.words(text) for _, span, text in placed],
        "attrs": json_each([span.attrs for span in spans]),
        "note": _texts([span.note for span in spans]),
        "unsure": [span.unsure for span in spans],
        "pinned": [span.pinned for span in spans],
        "origin": json_each([span.origin for span in spans]),
        "score": [span.score for span in spans],
    }


def insert_links(spans: Iterable[tuple[int, Span]], span_ids: dict[tuple[int, str], int]) -> None:
    insert(
        models.Link,
        "source_id role target_id",
        [
            (span_ids[pk, span.id], _text(role), span_ids[pk, target])
            for pk, span in spans
            for role, targets in span.links.items()
            for target in targets
        ],
    )


def span_row(span: Span, text: str) -> tuple[Any, ...]:
    """The values for SPAN_COLUMNS."""
    table = _span_table([(0, span, text)])
    return tuple([table[column][0] for column in SPAN_COLUMNS.split()])


def review_row(scheme: Scheme, review: Review) -> tuple[Any, ...]:
    """The values for REVIEW_COLUMNS."""
    return (
        *(_text(review.topic), json(review.meta), review.language),
        *(_text(review.round), review.training, review.excluded),
        *(review.gate or "", review.opened is not None, review.opened_early, review.wanted, status(scheme, review)),
    )


def _text(value: str) -> str:
    if "\0" in value:
        raise Refusal(NUL)
    return value


def _texts(values: Sequence[str]) -> Sequence[str]:
    _text("".join(values))
    return values


def _time(written: str) -> Any:
    try:
        when = datetime.fromisoformat(written) if written else None
    except ValueError:
        raise Refusal(f"The time of a comment, “{written}”, is not in ISO 8601 form.") from None
    return moment(when and when.replace(tzinfo=when.tzinfo or UTC))
