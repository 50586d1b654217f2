"""The parts of gold that people made, as facts that can be checked against any later gold."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from agreement.merging.gold import Adjudication
from agreement.merging.mentions import Mention, overlap
from agreement.merging.origins import is_merged, is_written, written_answers
from agreement.merging.points import Point
from agreement.merging.reconciliation import gold_ids
from corpus.scheme.attributes import Answer
from corpus.values import Range, Span


class ChosenAnswer(Struct, frozen=True):
    """One of the review's labels."""

    attribute: str
    answer: Answer | None


class ChosenLabel(Struct, frozen=True):
    at: tuple[Range, ...]  # the sentence
    label: dict[str, Answer]


class ChosenShape(Struct, frozen=True):
    """A span that was taken, or that was rejected and is not in gold."""

    at: tuple[Range, ...]
    type: str
    taken: bool


class ChosenDetail(Struct, frozen=True):
    """Values and links that were taken. The boundaries of the span and of those that it links to may yet be decided."""

    at: tuple[Range, ...]
    type: str
    attrs: dict[str, Answer | None]
    links: dict[str, int]  # how many of each role


class WrittenSpan(Struct, frozen=True):
    at: tuple[Range, ...]
    span: Span


Chosen = ChosenAnswer | ChosenLabel | ChosenShape | ChosenDetail | WrittenSpan


def chosen(adjudication: Adjudication) -> list[Chosen]:
    """What people have written, taken and rejected. Decisions are left out while their level is with the annotators."""
    gold, sentences = adjudication.gold, adjudication.review.sentences
    found: list[Chosen] = [WrittenSpan(span.at, span) for span in gold.spans if not is_merged(span)]
    found += [ChosenLabel((at,), gold.sentences[n]) for n, at in enumerate(sentences) if is_written(gold, n)]
    found += [ChosenAnswer(key, gold.review[key]) for key in sorted(written_answers(gold) & gold.review.keys())]
    personal = {key for key, decision in adjudication.draft.decisions.items() if decision.is_personal}
    if not personal and not adjudication.ledger.removals:
        return found
    collation, spans = adjudication.collation, {span.id: span for span in gold.spans}
    own = {key: spans[there] for key, there in gold_ids(gold, adjudication.draft).items() if there in spans}
    # A rejection cannot be read off gold where another mention has a span of the same type on the same words.
    offers = Counter(shape for mention in collation.mentions for shape in _shapes(mention))
    not_rejected = {(span.type, span.at) for span in gold.spans} | {shape for shape, n in offers.items() if n > 1}
    decided = [point for point in adjudication.disputes if point.key in personal]
    deleted = [
        collation.shapes[key]
        for key, removal in adjudication.ledger.removals.items()
        if key in collation.shapes and overlap(removal.at, collation.subject(collation.shapes[key]))
    ]
    for point in decided + deleted:
        if point.is_review_label:
            found += [ChosenAnswer(key, gold.review.get(key)) for key in point.attrs]
            continue
        if (mention := point.mention) is None:
            found.append(ChosenLabel(collation.subject(point), gold.sentences[point.sentence or 0]))
            continue
        span = own.get(mention.id)
        if span and not is_merged(span):
            continue  # what was written since is the person's last word
        if point.is_shape:
            found += [ChosenShape(at, kind, False) for kind, at in sorted(_shapes(mention) - not_rejected)]
            found += [ChosenShape(span.at, span.type, True)] if span else []
        if span:
            found += _details(adjudication, point, span)
    return found


def overturned(choices: list[Chosen], after: Adjudication) -> list[Chosen]:
    """The choices that this gold does not hold."""
    labels = dict(zip(after.review.sentences, after.gold.sentences, strict=True))
    by_id = {span.id: span for span in after.gold.spans}
    by_shape = defaultdict(list)
    for span in after.gold.spans:
        by_shape[span.type, span.at].append(span)

    def stands(choice: Chosen) -> bool:
        if isinstance(choice, ChosenAnswer):
            return after.gold.review.get(choice.attribute) == choice.answer
        if isinstance(choice, ChosenLabel):
            return labels.get(choice.at[0], choice.label) == choice.label  # a new cut asks for labels again
        if isinstance(choice, WrittenSpan):
            return by_id.get(choice.span.id) == choice.span
        if isinstance(choice, ChosenShape):
            return bool(by_shape.get((choice.type, choice.at))) == choice.taken
        near = (span for span in after.gold.spans if span.type == choice.type and overlap(span.at, choice.at))
        return any(_has(span, choice) for span in by_shape.get((choice.type, choice.at)) or near)

    return [choice for choice in choices if not stands(choice)]


def _shapes(mention: Mention) -> set[tuple[str, tuple[Range, ...]]]:
    return {(span.type, span.at) for span in mention.spans.values()}


def _details(adjudication: Adjudication, decided: Point, span: Span) -> Iterator[ChosenDetail]:
    """A detail is chosen by a decision on it, or by taking a whole span on which nobody disputes it."""
    points = [decided]
    if decided.mention and decided.is_shape:
        details = adjudication.collation.details(decided.mention) if decided.kind != "boundary" else []
        points = [each for each in details if each.is_unanimous]
    for point in points:
        if point.type == span.type:
            attrs = {key: span.attrs.get(key) for key in point.attrs}
            yield ChosenDetail(span.at, span.type, attrs, {key: len(span.links.get(key, ())) for key in point.roles})


def _has(span: Span, detail: ChosenDetail) -> bool:
    has_values = all(span.attrs.get(key) == value for key, value in detail.attrs.items())
    return has_values and all(len(span.links.get(role, ())) == count for role, count in detail.links.items())
