"""Brings reviews' summaries up to their revisions. Saving and importing never wait for this.

A summary holds little-endian 32-bit numbers. `text` has the term of each token, and a closing 0 so that no phrase runs
into the next review. Each level has four numbers for each of its occurrences, in their order: tag, words, first token,
and the token after the last. The further pieces of discontinuous spans follow, with tag 0 and, for words, how far back
their span is.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import chain
from struct import pack
from typing import get_args

import msgspec
from django.db.models import QuerySet

from annotator.search.models import Summary, Term
from annotator.search.terms import Numbering
from corpus.models import Project, Review
from corpus.occurrences import Level, Occurrence, Tag, by_level
from corpus.parts import batches, share
from corpus.statistics import measure
from corpus.store import reads
from corpus.store.stored import Stored
from corpus.text import tokenize
from corpus.values import Range

PART = 100  # reviews summarised at a time
LEVELS: tuple[Level, ...] = get_args(Level)
COLUMNS = tuple("label" if level == "review" else level for level in LEVELS)  # `review` is the row's key
FIELDS = ("revision", "sentence_count", "token_count", "word_count", "text", *COLUMNS)


def stale(project: Project, reviews: QuerySet[Review] | None = None) -> list[int]:
    """Among these reviews, or in the whole project."""
    found = Summary.stale(project, project.reviews.all() if reviews is None else reviews)
    return sorted(found.values_list("pk", flat=True))


def catch_up(project: Project, ids: Sequence[int], progress: Callable[[int, int], None] | None = None) -> None:
    parts = [(batch,) for batch in batches(ids, PART)]
    for done, _ in enumerate(share(Summariser(project).store, parts), 1):
        if progress:
            progress(min(done * PART, len(ids)), len(ids))


def searched_words(text: str, tokens: Sequence[Range]) -> list[str]:
    lines = "\n".join([text[start:end] for start, end in tokens])
    return lines.lower().replace("’", "'").split("\n") if tokens else []


class Summariser:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.tokens, self.words, self.tag_texts = (Numbering(project.pk, kind) for kind in Term.Kind)
        self.tags: dict[Tag, int] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """Another process finds the numbers for itself."""
        return Summariser, (self.project,)

    def store(self, ids: Sequence[int]) -> None:
        Summary.put(self.project, self.summaries(reads.load_many(ids)))

    def summaries(self, reviews: Sequence[Stored]) -> list[Summary]:
        scheme = self.project.scheme
        # Imported tokens follow their own rules. Cutting the text as a query is cut lets “don't” find “don't”.
        # A review that had none has just been cut so.
        tokens = [tokenize(each.review.text) if each.had_tokens else each.review.tokens for each in reviews]
        words = [searched_words(stored.review.text, cut) for stored, cut in zip(reviews, tokens, strict=True)]
        levels = [by_level(scheme, stored.review, LEVELS) for stored in reviews]
        self.tokens.add(chain.from_iterable(words))
        self._number(list(chain.from_iterable(chain.from_iterable(levels))))
        return [self._summary(*parts) for parts in zip(reviews, tokens, words, levels, strict=True)]

    def _number(self, found: list[Occurrence]) -> None:
        self.words.add([each.words for each in found])
        tags = {each.tag for each in found}.difference(self.tags)
        texts = {tag: msgspec.json.encode(tag).decode() for tag in tags}
        self.tag_texts.add(texts.values())
        self.tags |= {tag: self.tag_texts[text] for tag, text in texts.items()}

    def _summary(
        self, stored: Stored, tokens: Sequence[Range], words: list[str], levels: list[list[Occurrence]]
    ) -> Summary:
        edges = list(chain.from_iterable(tokens))
        starts, ends = edges[::2], edges[1::2]
        arrays = [[*map(self.tokens.__getitem__, words), 0]]
        arrays += [self._numbers(level, starts, ends) for level in levels]
        packed = [pack(f"<{len(numbers)}i", *numbers) for numbers in arrays]
        values = stored.revision, *measure(stored.review), *packed
        return Summary(review_id=stored.pk, **dict(zip(FIELDS, values, strict=True)))

    def _numbers(self, found: list[Occurrence], starts: list[int], ends: list[int]) -> list[int]:
        tags, words = self.tags, self.words
        numbers: list[int] = []
        at, first, last = None, 0, 0
        for each in found:
            if each.at != at:  # annotators mostly mark the same places
                at = each.at
                first, last = bisect_right(ends, at[0][0]), bisect_left(starts, at[0][1])
            numbers += tags[each.tag], words[each.words], first, last
        for position in [position for position, each in enumerate(found) if len(each.at) > 1]:
            for start, end in found[position].at[1:]:
                numbers += 0, len(numbers) // 4 - position, bisect_right(ends, start), bisect_left(starts, end)
        return numbers
