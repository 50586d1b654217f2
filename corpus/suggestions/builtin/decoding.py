"""Applies the built-in model's classifiers to a passage."""

from collections.abc import Container, Iterator
from functools import cached_property
from math import prod

from corpus.scheme.attributes import Answer
from corpus.scheme.definition import SENTENCE, Role, Scheme, SpanType
from corpus.suggestions.answers import Odds, likeliest
from corpus.suggestions.builtin import features
from corpus.suggestions.builtin.classifiers import BACKGROUND, Classifiers
from corpus.suggestions.builtin.linear import Features, probability, score
from corpus.suggestions.builtin.words import FOREIGN, words_of
from corpus.suggestions.coverage import Habits, anchors, expected, roles
from corpus.suggestions.interface import SURE, Query
from corpus.suggestions.passages import IMPLICIT, Extent, Passage
from corpus.suggestions.sets import End, Found, Labelled, Mention, spans_of

# The least probability at which something is suggested.
SPAN_THRESHOLD, UNLABELLED_THRESHOLD, LINK_THRESHOLD = 0.35, 0.4, 0.15
# In choosing the end of a link, the weight of how much the word looks like such an end whatever the span. It steadies
# the choice when the span is wrong. It cannot tell the spans of one sentence apart, so they share it.
ALONE = 0.6
MAX_GROWTH = 4  # words added to each side of a span


def value_odds(model: Classifiers, owner: str, example: Features) -> Odds:
    return {
        name: {value: probability(score(weights, example)) for value, weights in values.items()}
        for name, values in model.values[owner].items()
    }


def labelled(model: Classifiers, scheme: Scheme, owner: str, example: Features, topic: str) -> Labelled:
    return Labelled(*likeliest(scheme.owners[owner], value_odds(model, owner, example), topic))


class Decoder:
    def __init__(self, model: Classifiers, scheme: Scheme, habits: Habits, query: Query, passage: Passage) -> None:
        self.model, self.scheme, self.habits, self.passage = model, scheme, habits, passage
        self.given, self.topic = query.label(passage.sentence or 0), query.review.topic
        self.words = words_of(query.review, passage)

    @cached_property
    def features(self) -> list[Features]:
        return features.of_words(self.words)

    def found(self) -> Found:
        label = Labelled(self.given)
        if not self.given and any(self.model.values[SENTENCE].values()):
            example = features.of_sentence(self.words, not self.topic)
            label = labelled(self.model, self.scheme, SENTENCE, example, self.topic)
        # The spans do not follow a doubtful label, and that gives way to them.
        known = label.answers if label.score is None or label.score >= SURE else {}
        found = [mention for kind in anchors(self.scheme) for mention in self._anchors(kind, known)]
        if any(expected(self.scheme, each.kind.name, label.answers) is False for each in found):
            label = Labelled()
        for mention in found:
            self._link(mention, found)

        def values(mention: Mention, ends: list[Extent]) -> Labelled:
            example = features.of_values(self.words, mention.pieces, ends, known)
            return labelled(self.model, self.scheme, mention.kind.name, example, self.topic)

        return Found(self.passage, label, spans_of(self.scheme, self.habits, self.passage, found, values))

    def _anchors(self, kind: SpanType, label: dict[str, Answer]) -> Iterator[Mention]:
        due, rule = expected(self.scheme, kind.name, label), self.scheme.evaluation
        # A polar fact's target looks like any other noun: only the label tells that there is one.
        if due is False or (self.scheme.evaluative and rule and kind.name == rule.fact and not label):
            return
        explicit = self._explicit(kind, due) if kind.name in self.model.spans else []
        if (weights := self.model.implicit.get(kind.name)) and self.passage.opens:
            odds = probability(score(weights, features.of_implicit(self.words, bool(explicit))))
            if odds >= 0.5:
                yield Mention(kind, [IMPLICIT], odds)
        yield from explicit

    def _explicit(self, kind: SpanType, due: bool | None) -> list[Mention]:
        """The likely words, each grown into a span. Neighbours join."""
        weights = self.model.spans[kind.name]
        odds = [w.is_word and probability(score(weights, f)) for w, f in zip(self.words, self.features, strict=True)]
        threshold = SPAN_THRESHOLD
        # In another language, a guess needs a word that has been learnt.
        foreign = [word.text for word in self.words if word.tag == FOREIGN]
        if due and (not foreign or any(f"word={text}" in weights for text in foreign)):
            # Knowing that the sentence holds such a span makes each word likelier, and the likeliest is always taken.
            threshold = min(threshold * (1 - prod(1 - each for each in odds)), max(odds))
        elif BACKGROUND in weights:
            # The weights were learnt where such a span was certain, and here it is not.
            threshold = UNLABELLED_THRESHOLD
        found: list[Extent] = []
        for index, each in enumerate(odds):
            if each and each >= threshold:
                first, after = self._grown(kind.name, index, ())
                while found and first <= found[-1][1]:
                    earlier = found.pop()
                    first, after = min(first, earlier[0]), max(after, earlier[1])
                found.append((first, after))
        return [Mention(kind, [(first, after)], max(odds[first:after])) for first, after in found]

    def _link(self, mention: Mention, found: list[Mention]) -> None:
        if not (linking := roles(mention.kind)):
            return
        near = features.of_links(self.words, self.features, mention.pieces[0])
        alike = [each for each in found if each.kind is mention.kind]
        share = ALONE / max(1, sum(each.odds for each in alike))
        taken = {index for each in alike for index in range(*each.pieces[0])}
        for role in linking:
            kind, ends = self.scheme.types[role.to[0]], list[End]()
            if weights := self.model.links[mention.kind.name].get(role.name):
                scores = {i: score(weights, example) for i, example in near.items() if self.words[i].is_word}
                if kind.dependent:
                    ends = self._new_ends(kind, scores, set(taken), share)
                else:
                    ends = _ends_among(found, role, scores)
            if not ends and role.required and kind.implicit and self.passage.opens:
                ends = [(0.5, Mention(kind, [IMPLICIT], 0.5))]
            mention.links[role.name] = ends

    def _new_ends(self, kind: SpanType, scores: dict[int, float], used: set[int], share: float) -> list[End]:
        """The likeliest end for a link, and any other that is more likely than not."""
        if alone := self.model.spans.get(kind.name):
            scores = {i: (1 - share) * each + share * score(alone, self.features[i]) for i, each in scores.items()}
        ends: list[End] = []
        for index in sorted(scores, key=lambda index: -scores[index]):
            if (odds := probability(scores[index])) < (0.5 if ends else LINK_THRESHOLD):
                break
            if index not in used:
                first, after = self._grown(kind.name, index, used)
                # Two modifiers often stand side by side, but two such words of a target are one name.
                if not (alone and any(first <= end.pieces[0][1] and end.pieces[0][0] <= after for _, end in ends)):
                    ends.append((odds, Mention(kind, [(first, after)], odds)))
                used.update(range(first, after))
        return ends

    def _grown(self, kind: str, index: int, taken: Container[int]) -> Extent:
        edges = []
        for step in (-1, 1):
            edge = index
            while (
                abs(edge - index) < MAX_GROWTH
                and 0 < edge + step < len(self.words)
                and edge + step not in taken
                and score(self.model.growth[kind], features.of_growth(self.words, edge, edge + step)) > 0
            ):
                edge += step
            # A span may hold punctuation, but does not end in it.
            while not self.words[edge].is_word:
                edge -= step
            edges.append(edge)
        return edges[0], edges[1] + 1


def _ends_among(mentions: list[Mention], role: Role, scores: dict[int, float]) -> list[End]:
    """The likeliest end for a link to spans that stand on their own."""
    ends = [
        (probability(scores[index]), each)
        for each in mentions
        for index in range(*each.pieces[0])
        if each.kind.name in role.to and index in scores
    ]
    best = max(ends, key=lambda end: end[0], default=None)
    return [best] if best and best[0] >= LINK_THRESHOLD else []
