"""Counts what passes through an import or an export, and what in it breaks the scheme."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec import Struct

from corpus.formats.findings import Findings
from corpus.problems import faults, problems
from corpus.scheme.attributes import values_of
from corpus.scheme.definition import Scheme
from corpus.values import Kind, Review, Stage, Work

Key = TypeVar("Key")


class SetSummary(Struct):
    """All the sets under one name."""

    by: str
    kind: Kind
    reviews: int = 0
    labels: int = 0
    spans: int = 0
    links: int = 0
    finished: dict[Stage, int] = {}  # the number of reviews on which each stage is finished
    review_labels: int = 0  # each value of a list counts
    implicit: int = 0  # of the spans

    def count(self, work: Work) -> None:
        self.reviews += 1
        self.labels += sum(map(bool, work.sentences))
        self.review_labels += sum([len(values_of(answer)) for answer in work.review.values()])
        self.spans += len(work.spans)
        for span in work.spans:
            self.implicit += span.is_implicit
            for targets in span.links.values():
                self.links += len(targets)
        _add_to(self.finished, dict.fromkeys(work.finished, 1))

    def extend(self, later: "SetSummary") -> None:
        for name in ("reviews", "labels", "spans", "links", "review_labels", "implicit"):
            setattr(self, name, getattr(self, name) + getattr(later, name))
        _add_to(self.finished, later.finished)

    def __str__(self) -> str:
        overall = [counted(self.review_labels, "review label")] if self.review_labels else []
        spans = counted(self.spans, "span") + (f" ({self.implicit:,} implicit)" if self.implicit else "")
        return ", ".join([*overall, counted(self.labels, "label"), spans, counted(self.links, "link")])


class Summary(Struct):
    reviews: int = 0
    sentences: int = 0
    tokens: int = 0  # an import counts only those that its files give
    sets: dict[str, SetSummary] = {}  # by name
    languages: dict[str, int] = {}  # the number of reviews in each

    def counting(self, reviews: Iterable[Review]) -> Iterator[Review]:
        for review in reviews:
            self.count(review)
            yield review

    def count(self, review: Review) -> None:
        self.reviews += 1
        self.sentences += len(review.sentences)
        self.tokens += len(review.tokens)
        self.languages[review.language] = self.languages.get(review.language, 0) + 1
        for work in review.annotations:
            self._of(work.by, work.kind).count(work)

    def extend(self, later: "Summary") -> None:
        self.reviews += later.reviews
        self.sentences += later.sentences
        self.tokens += later.tokens
        _add_to(self.languages, later.languages)
        for each in later.sets.values():
            self._of(each.by, each.kind).extend(each)

    def _of(self, by: str, kind: Kind) -> SetSummary:
        return self.sets.get(by) or self.sets.setdefault(by, SetSummary(by, kind))

    def __str__(self) -> str:
        parts = [counted(self.reviews, "review"), counted(self.sentences, "sentence")]
        if self.tokens:
            parts.append(counted(self.tokens, "token"))
        sets = [f"; {name}: {each}" for name, each in sorted(self.sets.items())]
        return ", ".join(parts) + "".join(sets)


def _add_to(counts: dict[Key, int], more: dict[Key, int]) -> None:
    for key, count in more.items():
        counts[key] = counts.get(key, 0) + count


def checked(scheme: Scheme, reviews: Iterable[Review], findings: Findings) -> Iterator[Review]:
    for review in reviews:
        check(scheme, review, findings)
        yield review


def check(scheme: Scheme, review: Review, findings: Findings) -> None:
    """Notes whatever in its sets breaks the scheme."""
    for work in review.annotations:
        if work.kind == "suggestion":
            for fault in faults(scheme, review, work):
                findings.add("problem", f"{fault.code} in predictions, which is never offered", review.id)
        else:
            opened = None if work.kind == "gold" else review.opened
            for problem in problems(scheme, review, work, opened and (*opened, *review.second_pass)):
                findings.add("problem", problem.code, review.id)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
