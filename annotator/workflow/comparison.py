"""Compares finished training work, with the other trainees' and with gold. It needs no database."""

from collections import defaultdict
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from agreement.merging import descriptions
from agreement.merging.origins import remark_of
from agreement.merging.points import Collation, Point
from corpus import stages
from corpus.occurrences import IMPLICIT
from corpus.scheme.attributes import as_text
from corpus.scheme.definition import Scheme
from corpus.values import Remark, Review, Span, Work, sentence_finder

# Stands for gold among the annotators. No name can hold a NUL, so no person can be mistaken for it.
_GOLD = "\0gold"


class Score(Struct, frozen=True):
    """Counts that add up over reviews. A span counts as right only with gold's boundary, values and links."""

    labels_right: int = 0
    labels: int = 0
    spans_right: int = 0
    spans: int = 0  # those of gold and the trainee together, counting each pair once

    def __add__(self, other: "Score") -> "Score":
        return Score(*(getattr(self, name) + getattr(other, name) for name in self.__struct_fields__))

    @property
    def percent(self) -> int | None:
        total = self.labels + self.spans
        return 100 * (self.labels_right + self.spans_right) // total if total else None


def finished_works(scheme: Scheme, review: Review) -> list[Work]:
    return [work for work in review.annotators if stages.step(scheme, review, work) == "done"]


def finished_gold(review: Review) -> Work | None:
    return review.gold if review.gold and "expression" in review.gold.finished else None


def score(scheme: Scheme, review: Review, work: Work) -> Score | None:
    """None without finished gold."""
    if (gold := finished_gold(review)) is None:
        return None
    collation = _compare(scheme, review, [work], gold)
    labels = _answered(collation) + (collation.labels if scheme.sentence else [])
    wrong = {point.mention.id for point in collation.differences.values() if point.mention}
    right = sum(not point.versions[1:] for point in labels)
    return Score(right, len(labels), len(collation.mentions) - len(wrong), len(collation.mentions))


def review_labels(scheme: Scheme, review: Review) -> dict[str, list[Any]]:
    """For the review as a whole: the labels on which all agree, the differences, and gold's reasons."""
    gold = finished_gold(review)
    collation = _compare(scheme, review, finished_works(scheme, review), gold)
    agreed = [point for point in _answered(collation) if point.is_unanimous]
    remark = gold.review_remark if gold else None
    return {
        "agreed": [descriptions.version(collation, point, point.voters[0]) for point in agreed],
        "differences": [_difference(collation, point) for point in collation.review_labels if not point.is_unanimous],
        "reasons": _reasons_in(remark) if remark else [],
    }


def sentences(scheme: Scheme, review: Review) -> list[dict[str, Any]]:
    """For each sentence: everyone's finished work, the differences, and gold's reasons."""
    gold = finished_gold(review)
    collation = _compare(scheme, review, finished_works(scheme, review), gold)
    differences = defaultdict(list)
    for point in collation.differences.values():
        # A target that only one marked shows as a difference in the link to it.
        is_carried = point.key in collation.carried
        if not is_carried and not point.is_review_label:
            differences[point.sentence or 0].append(_difference(collation, point))
    works = collation.works if scheme.sentence or scheme.spans else {}
    versions = {name: _versions(scheme, review, work) for name, work in works.items()}
    reasons = _reasons(review, gold) if gold else {}
    return [
        {
            "position": position,
            "text": review.text[start:end],
            "versions": [
                {"by": _shown(name), "gold": name == _GOLD, **own[position]} for name, own in versions.items()
            ],
            "differences": differences[position],
            "reasons": reasons.get(position, []),
        }
        for position, (start, end) in enumerate(review.sentences)
    ]


def _compare(scheme: Scheme, review: Review, works: list[Work], gold: Work | None) -> Collation:
    if gold:
        works = [*works, replace(gold, by=_GOLD, kind="annotator", finished=("sentence", "expression"))]
    return Collation(scheme, replace(review, annotations=tuple(works), second_pass=(), wanted=0))


def _answered(collation: Collation) -> list[Point]:
    """An optional label that nobody gave is nothing to agree on or to get right."""
    return [each for each in collation.review_labels if any(collation.answers(each, name) for name in each.voters)]


def _shown(name: str) -> str:
    return "Gold" if name == _GOLD else name


def _difference(collation: Collation, point: Point) -> dict[str, Any]:
    return {
        "kind": point.kind,
        "title": descriptions.title(point),
        "words": descriptions.subject(collation, point) if point.mention else "",
        "versions": [
            {
                "by": [_shown(name) for name in names],
                "gold": _GOLD in names,
                "text": descriptions.version(collation, point, names[0]),
            }
            for names in point.versions
        ],
    }


def _versions(scheme: Scheme, review: Review, work: Work) -> list[dict[str, Any]]:
    by_id = {span.id: span for span in work.spans}
    found: list[dict[str, Any]] = [
        {
            "label": descriptions.label_title(scheme, label) if scheme.sentence else "",
            "note": remark_of(work, position).note if work.by != _GOLD else "",
            "spans": [],
        }
        for position, label in enumerate(work.sentences)
    ]
    sentence_of = sentence_finder(review.sentences)
    for span in sorted(work.spans, key=lambda span: span.at):
        kind = scheme.types.get(span.type)
        # An answer that only opens a link, such as "is a reference", says no more than the link does.
        gating = {name for role in kind.links for name in role.when} if kind else set()
        found[sentence_of(span.start) or 0]["spans"].append(
            {
                "words": span.words(review.text) or IMPLICIT,
                "type": descriptions.type_title(scheme, span.type),
                "values": [as_text(answer) for name, answer in span.attrs.items() if name not in gating],
                "links": [by_id[key].words(review.text) or IMPLICIT for ids in span.links.values() for key in ids],
                "note": span.note if work.by != _GOLD else "",
            }
        )
    return found


def _reasons(review: Review, gold: Work) -> dict[int, list[str]]:
    """The reasons given for decisions, and the notes of whoever wrote gold directly."""
    found: dict[int, list[str]] = defaultdict(list)
    for position, remark in gold.remarks.items():
        found[position] += _reasons_in(remark)
    sentence_of = sentence_finder(review.sentences)
    for span in gold.spans:
        found[sentence_of(span.start) or 0] += [f"{span.quoted(review.text)}: {each}" for each in _reasons_in(span)]
    return found


def _reasons_in(item: Remark | Span) -> list[str]:
    return list(filter(None, [item.note, item.origin.reason if item.origin else ""]))
