"""Counts what passes through an import or an export, and what in it breaks the scheme."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from corpus.formats.findings import Findings
from corpus.problems import faults, problems
from corpus.scheme.attributes import values_of
from corpus.scheme.definition import Scheme
from corpus.values import Kind, Review, Stage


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

    def counting(self, scheme: Scheme, reviews: Iterable[Review], findings: Findings | None = None) -> Iterator[Review]:
        """Passes the reviews on. With `findings`, each set is also checked against the scheme."""
        for review in reviews:
            self.reviews += 1
            self.sentences += len(review.sentences)
            self.tokens += len(review.tokens)
            self.languages[review.language] = self.languages.get(review.language, 0) + 1
            for work in review.annotations:
                counts = self.sets.setdefault(work.by, SetSummary(work.by, work.kind))
                counts.reviews += 1
                counts.labels += sum(map(bool, work.sentences))
                counts.review_labels += sum([len(values_of(answer)) for answer in work.review.values()])
                counts.spans += len(work.spans)
                counts.implicit += sum([span.is_implicit for span in work.spans])
                counts.links += sum([len(targets) for span in work.spans for targets in span.links.values()])
                for stage in work.finished:
                    counts.finished[stage] = counts.finished.get(stage, 0) + 1
                if findings is not None and work.kind == "suggestion":
                    for fault in faults(scheme, review, work):
                        findings.add("problem", f"{fault.code} in predictions, which is never offered", review.id)
                elif findings is not None:
                    opened = None if work.kind == "gold" else review.opened
                    for problem in problems(scheme, review, work, opened and (*opened, *review.second_pass)):
                        findings.add("problem", problem.code, review.id)
            yield review

    def __str__(self) -> str:
        parts = [counted(self.reviews, "review"), counted(self.sentences, "sentence")]
        if self.tokens:
            parts.append(counted(self.tokens, "token"))
        sets = [f"; {name}: {each}" for name, each in sorted(self.sets.items())]
        return ", ".join(parts) + "".join(sets)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
