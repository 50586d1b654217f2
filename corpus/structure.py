"""What must be true of any review, whatever its scheme: offsets inside the text, and links that lead somewhere."""

from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.languages.detection import detect
from corpus.languages.names import code_of
from corpus.scheme.attributes import tidied
from corpus.sentence_ends import split_sentences
from corpus.text import tokenize
from corpus.values import GOLD, Range, Review, Span, Work

MAX_REVIEW_LENGTH = 500_000  # characters
MAX_PER_REVIEW = 100  # annotators that a round can ask for
MAX_NAME_LENGTH = 200  # of an id, an annotator, a round, a span type or a link


def complete(review: Review, cut: bool = True, tokens: bool = True) -> Review:
    """Checks a review from outside and fills in its tokens, sentences and empty labels. Every reader ends with this.

    Without `cut`, sentences wait until the language is settled, unless the review refers to them. Without
    `tokens`, they are left to the project that the review is for.
    """
    size = len(review.text)
    if not review.text.strip():
        raise Refusal("the text is empty")
    if size > MAX_REVIEW_LENGTH:
        raise Refusal(f"the text has {size:,} characters, and the limit for one review is {MAX_REVIEW_LENGTH:,}")
    if "\0" in review.text:
        raise Refusal("the text holds a NUL character, so the file is probably binary or in another encoding")
    _check_name("the id", review.id)
    _check_name("the round", review.round)
    _check_apart("token", review.tokens, size)
    previous = 0
    for start, end in review.sentences:
        if not previous <= start < end <= size:
            raise Refusal(f"the sentence at {start}–{end} is empty, out of order or outside the {size} characters")
        previous = start
    sentences = sentences_of(review) if cut or _refers_to_sentences(review) else review.sentences
    _check_positions("the gate", [*(review.opened or ()), *review.second_pass], len(sentences))
    _check_positions("a comment", [c.sentence for c in review.comments if c.sentence is not None], len(sentences))
    if not 0 <= review.wanted <= MAX_PER_REVIEW:
        raise Refusal(f"“wanted” must be from 0 to {MAX_PER_REVIEW}")
    annotations = tuple([_complete_work(work, sentences, size) for work in review.annotations])
    if len({(work.kind, work.by) for work in annotations}) < len(annotations):
        raise Refusal("it has two annotation sets by the same annotator, or two gold sets")
    own = review.tokens or (tokenize(review.text) if tokens else ())
    return replace(review, tokens=own, sentences=sentences, annotations=annotations)


def sentences_of(review: Review) -> tuple[Range, ...]:
    return review.sentences or split_sentences(review.text, code_of(review.language) or detect(review.text))


def _refers_to_sentences(review: Review) -> bool:
    if review.opened or review.second_pass or review.comments:
        return True
    implicit = (span.at and span.is_implicit for work in review.annotations for span in work.spans)
    return any(work.sentences or work.remarks for work in review.annotations) or any(implicit)


def check_extent(span: Span, size: int, sentences: Sequence[Range]) -> None:
    if not span.at:
        raise Refusal(f"span “{span.id}” covers no text")
    if len(span.at) == 1 and span.is_implicit and any(span.start == start for start, _ in sentences):
        return
    _check_apart(f"span “{span.id}”", span.at, size)


def _complete_work(work: Work, extents: Sequence[Range], size: int) -> Work:
    sentences = len(extents)
    if not work.by.strip():
        raise Refusal("an annotation set has no annotator")
    _check_name("the annotator", work.by)
    if work.sentences and len(work.sentences) != sentences:
        raise Refusal(f"{work.by} has {len(work.sentences)} sentence labels for {sentences} sentences")
    _check_positions(f"a remark by {work.by}", list(work.remarks), sentences)
    ids = {span.id for span in work.spans}
    if len(ids) < len(work.spans):
        raise Refusal(f"two spans by {work.by} have the same id")
    for name in (ids, {span.type for span in work.spans}):
        _check_name("a span's id or type", max(name, key=len, default=""))
    for span in work.spans:
        if len(span.at) != 1 or not 0 <= span.at[0][0] < span.at[0][1] <= size:
            check_extent(span, size, extents)
        for role, targets in span.links.items():
            _check_name("a link", role)
            if not ids.issuperset(targets):
                missing = next(target for target in targets if target not in ids)
                raise Refusal(f"the {role} link of span “{span.id}” by {work.by} leads to “{missing}”, which is absent")
    if work.kind == "check":
        raise Refusal(f"the set by {work.by} is of the kind “check”, which only an open round can make")
    by = GOLD if work.kind == "gold" else work.by
    return _with_tidy_lists(replace(work, by=by, sentences=work.sentences or ({},) * sentences))


def _with_tidy_lists(work: Work) -> Work:
    labels = (work.review, *work.sentences, *[span.attrs for span in work.spans])
    if tuple not in set(map(type, chain.from_iterable(map(dict.values, labels)))):
        return work
    spans = tuple([replace(span, attrs=tidied(span.attrs)) for span in work.spans])
    return replace(work, review=tidied(work.review), sentences=tuple(map(tidied, work.sentences)), spans=spans)


def _check_apart(what: str, ranges: Sequence[Range], size: int) -> None:
    previous = 0
    for start, end in ranges:
        if not previous <= start < end <= size:
            raise Refusal(f"{what} at {start}–{end} is empty, out of order or outside the {size} characters")
        previous = end


def _check_positions(owner: str, positions: list[int], sentences: int) -> None:
    for position in positions:
        if not 0 <= position < sentences:
            raise Refusal(f"{owner} names sentence {position}, but they are numbered from 0 to {sentences - 1}")


def _check_name(what: str, name: str) -> None:
    if "\0" in name:
        raise Refusal(f"{what} {name[:30]!r} cannot hold the NUL character")
    if len(name) > MAX_NAME_LENGTH:
        raise Refusal(f"{what} “{name[:30]}…” is longer than {MAX_NAME_LENGTH} characters")
