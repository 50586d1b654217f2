"""The built-in engine's say in the values of the encoder's spans.

A few reviews teach the encoder where opinions are, but not their polarity, which the lexicon knows from the start.
"""

from collections.abc import Sequence

from msgspec import Struct

from corpus.scheme.attributes import Answers
from corpus.suggestions.answers import Odds
from corpus.suggestions.builtin import BuiltIn, features
from corpus.suggestions.builtin.classifiers import Classifiers
from corpus.suggestions.builtin.decoding import value_odds
from corpus.suggestions.builtin.words import Word
from corpus.suggestions.interface import Course, Progress
from corpus.suggestions.passages import Extent

EVEN = 600  # spans in the lessons, at which the two have an equal say


class Advice(Struct, frozen=True):
    classifiers: Classifiers
    weight: float  # from 1 with no lessons down to 0

    def mixed(
        self, odds: Odds, kind: str, words: list[Word], pieces: Sequence[Extent], ends: Sequence[Extent], label: Answers
    ) -> Odds:
        """The weighted geometric mean of the encoder's odds for a span's values and the built-in engine's."""
        advised = value_odds(self.classifiers, kind, features.of_values(words, pieces, ends, label))
        return {
            name: {
                value: own ** (1 - self.weight) * advised[name].get(value, own) ** self.weight
                for value, own in values.items()
            }
            for name, values in odds.items()
        }


def train(course: Course, progress: Progress) -> Advice:
    values = BuiltIn().train(course, progress).classifiers.values
    spans = sum(len(work.spans) for _, work in course.lessons)
    return Advice(Classifiers(values=values), EVEN / (EVEN + spans))
