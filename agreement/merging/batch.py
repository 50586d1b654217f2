"""Merges every review of a corpus that is not in a project."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import partial

from msgspec import Struct, msgpack
from msgspec.structs import replace

from agreement.merging import descriptions
from agreement.merging.gold import Adjudication
from agreement.merging.weights import SURE, Weights
from corpus.errors import Refusal
from corpus.parts import batches, share
from corpus.scheme.definition import Scheme
from corpus.values import Corpus, Review, Work

PART = 80  # reviews merged at a time on one core


class _Merged(Struct, gc=False):
    gold: Work | None = None
    left_alone: str = ""  # why, if it has none
    is_unsure: bool = False
    disputes: list[tuple[str, str]] = []  # the open ones: kind and line


class Batch:
    """Gives each review with its gold, and a line for each of its open disputes. Counts them as they pass."""

    def __init__(self, corpus: Corpus, majority: bool = False, weighted: bool = False) -> None:
        self._scheme, self._majority, self._weighted = corpus.scheme, majority or weighted, weighted
        self._reviews: Iterable[Review] = list(corpus.reviews) if weighted else corpus.reviews
        self._weights = self._estimated() if weighted else None
        self._merged = self._unsure = 0
        self._left, self._disputes = Counter[str](), Counter[str]()  # by reason, and by kind

    def __iter__(self) -> Iterator[tuple[Review, list[str]]]:
        for review, merged in self._results():
            if merged.gold is None:
                self._left[merged.left_alone] += 1
                yield review, []
                continue
            self._merged += 1
            self._unsure += merged.is_unsure
            self._disputes.update([kind for kind, _ in merged.disputes])
            others = [work for work in review.annotations if work.kind != "gold"]
            yield replace(review, annotations=(*others, merged.gold)), [line for _, line in merged.disputes]

    def outcome(self) -> Iterator[str]:
        if self._weighted and not self._weights:
            cause = "Reliability cannot be estimated without labels or values from three or more annotators"
            yield f"{cause}. All count the same, and a majority decides."
        yield f"Reviews merged: {self._merged:,}"
        for reason, count in self._left.items():
            yield f"Left as they were, {reason}: {count:,}"
        if self._weights:
            yield f"With a choice of confidence below {SURE}: {self._unsure:,}"
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in self._disputes.most_common())
        yield f"Open disputes: {self._disputes.total():,}" + (f" ({kinds})" if kinds else "")

    def _results(self) -> Iterator[tuple[Review, _Merged]]:
        """Parts travel as MessagePack, which is several times quicker than pickling values."""
        kept = deque[list[Review]]()  # `itertools.tee` would free them only 57 at a time

        def parts() -> Iterator[tuple[bytes]]:
            for part in batches(self._reviews, PART):
                kept.append(part)
                yield (msgpack.encode([replace(review, tokens=(), meta={}) for review in part]),)

        for data in share(partial(_merge_part, self._scheme, self._majority, self._weights), parts()):
            yield from zip(kept.popleft(), msgpack.decode(data, type=list[_Merged]), strict=True)

    def _estimated(self) -> Weights | None:
        from agreement.reports.reliability import weights_of  # it loads NumPy

        weights = weights_of(self._scheme, self._reviews)
        return weights.for_files() if weights.reliability else None


def _merge_part(scheme: Scheme, majority: bool, weights: Weights | None, data: bytes) -> bytes:
    reviews = msgpack.decode(data, type=list[Review])
    return msgpack.encode([_merge(Adjudication(scheme, review), majority, weights) for review in reviews])


def _merge(before: Adjudication, majority: bool, weights: Weights | None) -> _Merged:
    if reason := _left_alone(before, fewest=1 if weights else 2):
        return _Merged(left_alone=reason)
    try:
        after = before.merged(majority, weights)
    except Refusal as refusal:
        raise Refusal(f"Review “{before.review.id}”: {refusal}") from None
    disputes: list[tuple[str, str]] = [(each.kind, descriptions.line(after.collation, each)) for each in after.open]
    return _Merged(after.gold, is_unsure=after.confidence is not None and after.confidence < SURE, disputes=disputes)


def _left_alone(adjudication: Adjudication, fewest: int) -> str:
    if adjudication.is_foreign:
        return "with finished gold from elsewhere"
    if adjudication.review.training:
        return "being for training"
    if len(adjudication.collation.works) < fewest:
        return "with fewer than two annotators" if fewest > 1 else "with no annotator"
    return "" if adjudication.collation.labelled else "with unfinished work"
