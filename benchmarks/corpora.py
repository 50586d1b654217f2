"""Seeded corpora with the proportions of real review corpora."""

import os
import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from msgspec.structs import replace

from corpus.scheme.attributes import Answers
from corpus.structure import complete
from corpus.values import GOLD, Range, Review, Span, Work

_TOPICS = [f"{name} {kind}" for name in ("Harbour", "Summit", "Meadow", "Canal") for kind in ("Hotel", "Bank", "Gym")]
_TARGETS = ["the staff", "the room", "breakfast", "the front desk", "it", "they", "the booking page", "the price"]
_OPINIONS = {
    "positive": ["friendly", "spotless", "superb", "good value", "reliable"],
    "negative": ["rude", "noisy", "dreadful", "a waste of time", "slow"],
}
_MODIFIERS = {"very": "increase", "really": "increase", "not": "negation", "somewhat": "decrease"}
_STRENGTHS = ["weak", "average", "average", "strong"]
_SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvw" for vowel in "aeiou"]
# Word frequencies follow Zipf's law, as they matter to search.
_WORDS = [
    *["the", "and", "we", "to", "a", "of", "in", "for", "with", "then", "after", "our", "week", "called", "asked"],
    *(first + second + end for end in ("", "n", "ter") for first in _SYLLABLES for second in _SYLLABLES),
]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))

_OPINION = {"topic_relevant": "yes", "opinionated": "yes"}
_NEITHER = {"topic_relevant": "yes", "opinionated": "no", "polar_fact": "no"}
_OFF_TOPIC = {"topic_relevant": "no"}
_FACTS = [_NEITHER | {"polar_fact": "yes", "polar_fact_polarity": polarity} for polarity in _OPINIONS]


def real_data() -> Path:
    """The folder of real corpora, which may be absent."""
    return Path(os.environ.get("OPINIONATE_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")


def plain(count: int, seed: int = 1) -> Iterator[Review]:
    """Reviews of 19 sentences and about 320 words. The first sentence holds a marker such as RV00012X."""
    return (replace(review, annotations=()) for review in annotated(count, seed))


def annotated(count: int, seed: int = 1) -> Iterator[Review]:
    """The same reviews with 30 linked spans each, by `a`."""
    rng = random.Random(seed)
    for number in range(count):
        labels = [_OPINION] * 10 + [_OFF_TOPIC] * 8
        rng.shuffle(labels)
        yield _review(rng, number, [_OFF_TOPIC, *labels], modified=1, referring=0)


def paired(count: int, seed: int = 1) -> Iterator[Review]:
    """Reviews finished by `a` and `b`, who often differ. 4,900 of them have about 105,000 sentences and 175,000 spans.

    Two thirds of the targets are references.
    """
    rng = random.Random(seed)
    for number in range(count):
        labels = rng.choices([_OPINION, *_FACTS, _NEITHER, _OFF_TOPIC], [30, 9, 9, 20, 32], k=rng.randint(3, 38))
        review = _review(rng, number, [_OFF_TOPIC, *labels], modified=0.4, referring=0.76)
        yield replace(review, annotations=(*review.annotations, _second_opinion(rng, review)))


def partly_adjudicated(review: Review) -> Review:
    """A tenth of those get finished gold."""
    gold = [replace(review.annotations[0], by=GOLD, kind="gold")] if review.id.endswith("0") else []
    return replace(review, annotations=(*review.annotations, *gold))


def _review(rng: random.Random, number: int, labels: list[dict[str, str]], modified: float, referring: float) -> Review:
    text = f"Review RV{number:05d}X "
    sentences: list[Range] = []
    spans: list[Span] = []
    mentions: list[str] = []

    def filler(least: int, most: int) -> str:
        return " ".join(rng.choices(_WORDS, cum_weights=_WEIGHTS, k=rng.randint(least, most)))

    def mark(words: str, kind: str, attrs: Answers, links: dict[str, tuple[str, ...]]) -> str:
        nonlocal text
        spans.append(Span(f"s{len(spans)}", kind, ((len(text), len(text) + len(words)),), dict(attrs), links))
        text += f"{words} "
        return spans[-1].id

    def mention(kind: str, attrs: dict[str, str]) -> str:
        links: dict[str, tuple[str, ...]] = {}
        if mentions and rng.random() < referring:
            links["referent"] = (rng.choice(mentions),)
        mentions.append(mark(rng.choice(_TARGETS), kind, attrs | {"isReference": str(bool(links)).lower()}, links))
        return mentions[-1]

    for label in labels:
        start = len(text) if sentences else 0
        text += f"Then {filler(2, 6)} "
        if label is _OPINION:
            links: dict[str, tuple[str, ...]] = {"target": (mention("target", {}),)}
            text += "was "
            if rng.random() < modified:
                word = rng.choice(list(_MODIFIERS))
                links["modifier"] = (mark(word, "modifier", {"modifier": _MODIFIERS[word]}, {}),)
            polarity = rng.choice(list(_OPINIONS))
            attrs = {"polarity": polarity, "strength": rng.choice(_STRENGTHS)}
            mark(rng.choice(_OPINIONS[polarity]), "opinionexpression", attrs, links)
        elif label in _FACTS:
            mention("polar_target", {"polar_target_polarity": label["polar_fact_polarity"]})
        text += f"{filler(4, 10) if label is _OPINION else filler(8, 15)}. "
        sentences.append((start, len(text) - 1))
    work = Work(
        "a", finished=("sentence", "expression"), sentences=tuple([{**label} for label in labels]), spans=tuple(spans)
    )
    topic, meta = rng.choice(_TOPICS), {"stars": str(rng.randint(1, 5))}
    return complete(
        Review(
            id=f"r{number:05d}", topic=topic, text=text[:-1], meta=meta, sentences=tuple(sentences), annotations=(work,)
        )
    )


def _second_opinion(rng: random.Random, review: Review) -> Work:
    first = review.annotations[0]
    others = [_OPINION, *_FACTS, _NEITHER, _OFF_TOPIC]
    labels = [label if rng.random() < 0.85 else rng.choice(others) for label in first.sentences]
    kept = {span.id: span for span in first.spans if rng.random() < 0.93}
    spans = []
    for span in kept.values():
        # One in five runs on over the next word.
        end = review.text.find(" ", span.end + 1) if rng.random() < 0.2 else span.end
        attrs = span.attrs | {"strength": rng.choice(_STRENGTHS)} if "strength" in span.attrs else span.attrs
        links = {role: ids for role, ids in span.links.items() if ids[0] in kept}
        if "referent" in span.links and "referent" not in links:
            attrs = attrs | {"isReference": "false"}
        elif "strength" in attrs and rng.random() < 0.6:
            attrs = span.attrs
        spans.append(replace(span, at=((span.start, end),), attrs=attrs, links=links))
    return replace(first, by="b", sentences=tuple([{**label} for label in labels]), spans=tuple(spans))
