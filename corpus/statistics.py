"""Describes a corpus: its size as in Table 1 of Toprak et al. (2010), its labels, and what it says about its topics."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from corpus.categories import Category, categories
from corpus.errors import Refusal
from corpus.evaluation import has_modifiers
from corpus.occurrences import Level, Tag, by_level
from corpus.scheme.attributes import values_of
from corpus.scheme.definition import REVIEW, SENTENCE, Scheme
from corpus.scheme.titles import type_titles
from corpus.values import Corpus, Review

TOPIC = "topic"
LONG_LIST = 11  # values; a scale from 0 to 10 keeps its order
LABELLED: tuple[Level, ...] = ("review", "sentence", "span")


class Sums(Struct):
    """What the sizes of some reviews add up to."""

    reviews: int = 0
    sentences: int = 0
    tokens: int = 0
    words: int = 0
    sentences_squared: int = 0
    words_squared: int = 0

    def add(self, sentences: int, tokens: int, words: int) -> None:
        self.reviews += 1
        self.sentences += sentences
        self.tokens += tokens
        self.words += words
        self.sentences_squared += sentences * sentences
        self.words_squared += words * words


class Size(Struct, frozen=True):
    """One column of Table 1. Means and sample standard deviations are per review, and absent where undefined."""

    name: str
    reviews: int
    sentences: int
    tokens: int
    words: int
    sentences_mean: float | None
    sentences_deviation: float | None
    words_mean: float | None
    words_deviation: float | None


class Distribution(Struct, frozen=True):
    type: str  # a span type; empty for sentences; `@review` for whole reviews
    attribute: str  # empty for the evaluation, which is the polarity after modifiers
    title: str
    counts: dict[str, int]
    answered: int  # less than the sum of the counts, where an answer can have many values

    def shown(self) -> dict[str, int]:
        """Of a long list of values, only those in use, the most frequent first."""
        return self.counts if len(self.counts) <= LONG_LIST else dict((+Counter(self.counts)).most_common())


class Labels(Struct, frozen=True):
    spans: dict[str, int]  # by type
    links: dict[str, int]  # by role
    distributions: list[Distribution]


class Target(Struct, frozen=True):
    """How often something is evaluated, by opinions and polar facts together."""

    words: str
    positive: int
    negative: int
    other: int

    @property
    def total(self) -> int:
        return self.positive + self.negative + self.other


class Statistics(Struct, frozen=True):
    reviews: int
    sentences: int
    tokens: int
    words: int
    left_out: int  # training and excluded reviews
    by: str
    groups: list[Size]
    all: Size
    spans: dict[str, int]
    links: dict[str, int]
    distributions: list[Distribution]
    targets: dict[str, list[Target]]  # by topic
    categories: list[Category]


def describe(corpus: Corpus, by: str = TOPIC, who: str = "", most_targets: int | None = None) -> Statistics:
    """Groups the sizes by topic or by a metadata key. `who` is as for `Tag.belongs_to`."""
    scheme, whole, left_out = corpus.scheme, Sums(), 0
    groups: dict[str, Sums] = defaultdict(Sums)
    targets: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0, 0]))
    categorised = Counter[Tag]()
    tags, keys, names = Counter[Tag](), {TOPIC}, set[str]()
    for review in corpus.reviews:
        if review.training or review.excluded:
            left_out += 1
            continue
        keys.update(review.meta)
        names.update(work.by for work in review.annotations)
        counts = measure(review)
        whole.add(*counts)
        groups[group_of(review.topic, review.meta, by)].add(*counts)
        *labelled, evaluations = by_level(scheme, review, [*LABELLED, "evaluation"], who)
        tags.update([each.tag for level in labelled for each in level])
        for occurrence in evaluations:
            if not occurrence.tag.pronoun_target:
                targets[review.topic][occurrence.words][side(scheme, occurrence.tag)] += 1
            if occurrence.tag.category:
                categorised[occurrence.tag] += 1
    if by not in keys:
        raise Refusal(f"No review has the metadata “{by}”. You can group by: {', '.join(sorted(keys))}.")
    if who and who not in names:
        raise Refusal(f"There is no work by “{who}”. There is work by: {', '.join(sorted(names)) or 'nobody'}.")
    found = labels(scheme, tags)
    order = largest_first({name: sums.reviews for name, sums in groups.items()})
    return Statistics(
        reviews=whole.reviews,
        sentences=whole.sentences,
        tokens=whole.tokens,
        words=whole.words,
        left_out=left_out,
        by=by,
        groups=[size(name, groups[name]) for name in order],
        all=size("All", whole),
        spans=found.spans,
        links=found.links,
        distributions=found.distributions,
        targets={
            topic: ranked(Target(words, *sides) for words, sides in targets[topic].items())[:most_targets]
            for topic in sorted(targets)
        },
        categories=categories(categorised),
    )


def measure(review: Review) -> tuple[int, int, int]:
    """A review's sentences, tokens and words. A word is a token that starts or ends with a letter or a digit."""
    text = review.text
    words = len([1 for start, end in review.tokens if text[start].isalnum() or text[end - 1].isalnum()])
    return len(review.sentences), len(review.tokens), words


def group_of(topic: str, meta: Mapping[str, Any], by: str) -> str:
    value = topic if by == TOPIC else meta.get(by, "")
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def largest_first(reviews: Mapping[str, int]) -> list[str]:
    return sorted(sorted(reviews), key=reviews.__getitem__, reverse=True)


def size(name: str, sums: Sums) -> Size:
    def spread(total: int, squared: int) -> tuple[float | None, float | None]:
        n = sums.reviews
        mean = total / n if n else None
        deviation = math.sqrt((n * squared - total * total) / (n * (n - 1))) if n > 1 else None
        return mean, deviation

    sentences, words = spread(sums.sentences, sums.sentences_squared), spread(sums.words, sums.words_squared)
    return Size(name, sums.reviews, sums.sentences, sums.tokens, sums.words, *sentences, *words)


def labels(scheme: Scheme, tags: Mapping[Tag, int]) -> Labels:
    """Counts of the tags of reviews, sentences and spans, in the scheme's order. What the scheme lacks comes last."""
    spans, links = Counter[str](), Counter[str]()
    values: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    answered = Counter[tuple[str, str]]()
    for tag, count in tags.items():
        if tag.type not in (REVIEW, SENTENCE):
            spans[tag.type] += count
        for role in tag.links:
            links[role] += count
        for name, answer in (*tag.attrs, ("", tag.polarity)) if tag.polarity else tag.attrs:
            answered[tag.type, name] += count
            for value in values_of(answer):
                values[tag.type, name][value] += count
    distributions, rule = [], scheme.evaluation
    owners = {REVIEW: "Review", SENTENCE: "Sentence"} | type_titles(scheme)
    for kind, attributes in scheme.owners.items():
        shown = [(each.name, each.title or each.name, each.values) for each in attributes if each.values]
        if rule and kind == rule.expression and has_modifiers(scheme):
            shown.append(("", "After modifiers", (rule.positive, rule.negative)))
        for name, title, order in shown:
            counts = _in_order(order, values[kind, name])
            distributions.append(Distribution(kind, name, f"{owners[kind]} · {title}", counts, answered[kind, name]))
    roles = [role.name for kind in scheme.spans for role in kind.links]
    return Labels(_in_order(list(scheme.types), spans), _in_order(roles, links), distributions)


def side(scheme: Scheme, tag: Tag) -> int:
    """Where an evaluation counts in a `Target`: 0 if positive, 1 if negative, otherwise 2."""
    sides = (scheme.evaluation.positive, scheme.evaluation.negative) if scheme.evaluation else ()
    return sides.index(tag.polarity) if tag.polarity in sides else 2


def ranked(targets: Iterable[Target]) -> list[Target]:
    return sorted(targets, key=lambda target: (-target.total, target.words))


def _in_order(order: Sequence[str], counts: Counter[str]) -> dict[str, int]:
    return {name: counts[name] for name in (*order, *sorted(counts))}
