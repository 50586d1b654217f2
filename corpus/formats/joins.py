"""Joins the parts of a review that come from several files, such as one for each annotator."""

import re
from bisect import bisect_left
from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.formats.findings import Findings
from corpus.formats.languages import with_languages
from corpus.structure import complete
from corpus.values import Range, Review, Span, Work


def completed(
    drafts: Iterable[tuple[str, Review]], findings: Findings, language: str = "", tokens: bool = True
) -> Iterator[Review]:
    """Checks each review, gives it a language and cuts it. All errors are raised together, at the end."""
    for place, draft in with_languages(drafts, language):
        try:
            review = complete(draft, tokens=tokens)
        except Refusal as refusal:
            findings.add("error", str(refusal), place)
        else:
            yield review
    findings.refuse_if_errors()


def by_id(drafts: Iterable[tuple[str, Review]], ids: Iterable[str], findings: Findings) -> Iterator[tuple[str, Review]]:
    """One draft for each id, in order. `ids` are those of all the drafts, so that none is held longer than it must."""
    awaited = Counter(ids)
    held: OrderedDict[str, tuple[str, Review]] = OrderedDict()
    for place, review in drafts:
        awaited[review.id] -= 1
        if review.id in held:
            first, earlier = held[review.id]
            with findings.at(place):
                if not same_words(earlier.text, review.text):
                    raise Refusal(f"the id “{review.id}” is also that of another text ({first})")
                joined = join(complete(earlier, cut=False), complete(review, cut=False))
                if not review.annotations:
                    findings.add("skipped", "repeats of a review with the same id and text", place)
                held[review.id] = first, joined
        else:
            held[review.id] = place, review
        while held and awaited[next(iter(held))] <= 0:
            yield held.popitem(last=False)[1]
    yield from held.values()


def same_words(one: str, other: str) -> bool:
    """Whether two texts differ at most in their spacing, which formats of tokens do not keep."""
    return one == other or "".join(one.split()) == "".join(other.split())


def join(first: Review, second: Review) -> Review:
    """The first review with the second's sets too. Where both have labelled sentences, the cuts of both are kept."""
    second = respace(second, first.text)
    if first.sentences != second.sentences and _labelled(second):
        cuts = tuple(sorted({*first.sentences, *second.sentences})) if _labelled(first) else second.sentences
        first = recut(first, cuts)
    works = {(work.kind, work.by): work for work in first.annotations}
    for work in recut(second, first.sentences).annotations:
        if works.setdefault((work.kind, work.by), work) != work:
            raise Refusal(f"it has work by {work.by} on “{first.id}” that differs from their work in another file")
    topic, meta = first.topic or second.topic, second.meta | first.meta
    language = first.language or second.language
    return replace(first, topic=topic, meta=meta, language=language, annotations=tuple(works.values()))


def respace(review: Review, text: str) -> Review:
    """The review over another text that has the same words."""
    if review.text == text:
        return review
    old, new = ([match.start() for match in re.finditer(r"\S", each)] for each in (review.text, text))

    def moved(extent: Range) -> Range:
        first = min(bisect_left(old, extent[0]), len(old) - 1)
        return new[first], new[max(first, bisect_left(old, extent[1]) - 1)] + 1

    def placed(span: Span) -> Span:
        at = tuple(map(moved, span.at))
        return replace(span, at=((at[0][0], at[0][0]),) if span.is_implicit else at)

    works = [replace(work, spans=tuple(map(placed, work.spans))) for work in review.annotations]
    tokens = tuple([moved(token) for token in review.tokens if review.text[token[0] : token[1]].strip()])
    sentences = tuple(map(moved, review.sentences))
    return replace(review, text=text, tokens=tokens, sentences=sentences, annotations=tuple(works))


def recut(review: Review, sentences: tuple[Range, ...]) -> Review:
    """The review with other sentences, which must include each one that has a label, a remark or an implicit span."""
    if review.sentences == sentences:
        return review
    places = {extent: position for position, extent in enumerate(sentences)}

    def place(position: int) -> int:
        start, end = review.sentences[position]
        if (start, end) not in places:
            words = review.text[start:end][:60]
            raise Refusal(f"“{review.id}” is already cut into sentences, and the labelled “{words}” is not one of them")
        return places[start, end]

    def moved(work: Work) -> Work:
        implicit = {span.start for span in work.spans if span.is_implicit}
        for position, (start, _) in enumerate(review.sentences):
            if start in implicit:
                place(position)
        labels = {place(position): label for position, label in enumerate(work.sentences) if label}
        remarks = {place(position): remark for position, remark in work.remarks.items()}
        return replace(work, sentences=tuple([labels.get(each, {}) for each in range(len(sentences))]), remarks=remarks)

    return replace(
        review,
        sentences=sentences,
        annotations=tuple(map(moved, review.annotations)),
        opened=review.opened and tuple(map(place, review.opened)),
        second_pass=tuple(map(place, review.second_pass)),
        comments=tuple([c if c.sentence is None else replace(c, sentence=place(c.sentence)) for c in review.comments]),
    )


def _labelled(review: Review) -> bool:
    implicit = (span.is_implicit for work in review.annotations for span in work.spans)
    return any(any(work.sentences) or work.remarks for work in review.annotations) or any(implicit)
