"""Learns the built-in model's classifiers from finished work."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from corpus.scheme.attributes import Answers, Attribute
from corpus.scheme.definition import REVIEW, SENTENCE, Scheme
from corpus.suggestions import passages
from corpus.suggestions.answers import options, taught
from corpus.suggestions.builtin import features, priors
from corpus.suggestions.builtin.classifiers import BACKGROUND, Classifiers
from corpus.suggestions.builtin.linear import Examples, Features, Weights
from corpus.suggestions.builtin.words import Word, words_of
from corpus.suggestions.coverage import Habits, anchors, choices, roles
from corpus.suggestions.interface import Lesson, Progress
from corpus.suggestions.passages import IMPLICIT, Example, Extent
from corpus.values import Review

MIN_EXAMPLES = 20  # of a type, link or label that has no starting weights, before it is suggested
BACKGROUND_WEIGHT, KIN_WEIGHT = 0.3, 0.5
SPAN_VALUE_PENALTY, LABEL_PENALTY = 1.0, 6.0


def train(scheme: Scheme, lessons: Sequence[Lesson], habits: Habits, progress: Progress) -> Classifiers:
    """With no lessons, they are their starting weights, and no learning library is loaded."""
    message, gathered = f"Learning from {len(lessons):,} reviews", _Gathered(scheme, habits)
    # Reading takes about as long as fitting.
    for done, (review, work) in enumerate(lessons):
        progress(done, 2 * len(lessons), message)
        for example in passages.examples(scheme, review, work, habits.spaced):
            gathered.add(review, example)
    return gathered.fitted(lambda: progress(len(lessons), 2 * len(lessons), message))


class _Gathered:
    """The examples for all classifiers, which share the work of finding features."""

    def __init__(self, scheme: Scheme, habits: Habits) -> None:
        self.scheme, self.habits = scheme, habits
        self.spans, self.implicit, self.growth = (defaultdict[str, Examples](Examples) for _ in range(3))
        self.links, self.values = (defaultdict[tuple[str, str], Examples](Examples) for _ in range(2))
        self.given = defaultdict[tuple[str, str], list[tuple[str, ...]]](list)  # parallel to `values`

    def add(self, review: Review, example: Example) -> None:
        if example.passage.sentence is None:
            sentences = (words_of(review, each) for each in passages.of_sentences(review, self.habits.spaced))
            self._add_values(REVIEW, example.label, features.of_review(sentences))
            return
        words = words_of(review, example.passage)
        if example.label and example.passage.opens:
            self._add_values(SENTENCE, example.label, features.of_sentence(words, not review.topic))
        alone = features.of_words(words) if example.open or example.shut else []
        for name in example.shut:
            for each in alone[1:]:
                self.spans[name].add([*each, BACKGROUND], False, BACKGROUND_WEIGHT)
        for name, extents in example.marked.items():
            kind, explicit = self.scheme.types[name], sorted(extents - {IMPLICIT})
            self._add_growth(name, explicit, words)
            if name in example.open and (example.links or not kind.dependent):
                _add_words(self.spans[name], enumerate(alone[1:], 1), extents)
                if kind.implicit and not kind.dependent:
                    self.implicit[name].add(features.of_implicit(words, bool(explicit)), IMPLICIT in extents)
        self._add_kin(example, alone)
        for (name, extent), ends in example.links.items():
            if linking := roles(self.scheme.types[name]):
                near = features.of_links(words, alone, extent)
                for role in linking:
                    _add_words(self.links[name, role.name], near.items(), ends[role.name])
        for span in example.valued:
            own = features.of_span(words, span.pieces, example.label)
            self._add_values(span.type, span.attrs, own, features.of_setting(words, span.pieces, span.ends))

    def _add_kin(self, example: Example, alone: list[Features]) -> None:
        """Polar facts are few, and are about the same things as opinions, so an opinion's targets teach theirs too."""
        rule = self.scheme.evaluation
        if not (rule and self.scheme.evaluative and rule.fact in self.habits.marked) or rule.fact in example.open:
            return
        links = [ends for (kind, _), ends in example.links.items() if kind == rule.expression]
        if targets := {extent for ends in links for extent in ends.get(rule.target, ())}:
            words = ((index, [*each, "kin"]) for index, each in enumerate(alone[1:], 1))
            _add_words(self.spans[rule.fact], words, targets, KIN_WEIGHT)

    def _add_growth(self, kind: str, extents: list[Extent], words: list[Word]) -> None:
        for first, after in extents:
            for index in range(first, after):
                for other in (index - 1, index + 1):
                    if 0 < other < len(words):
                        example = features.of_growth(words, index, other)
                        self.growth[kind].add(example, first <= other < after, 1 / (after - first))

    def _add_values(self, owner: str, answers: Answers, own: Features, setting: Sequence[str] = ()) -> None:
        for attribute in choices(self.scheme.owners[owner]):
            if given := taught(attribute, answers):
                example = own if priors.is_local(self.scheme, owner, attribute) else [*own, *setting]
                self.values[owner, attribute.name].add(example, False)
                self.given[owner, attribute.name].append(given)

    def fitted(self, tick: Callable[[], None]) -> Classifiers:
        scheme, found = self.scheme, Classifiers()
        for kind in anchors(scheme):
            tick()
            if weights := _fit_if_enough(self.spans[kind.name], priors.for_span(scheme, kind.name)):
                found.spans[kind.name] = weights
            if weights := _fit_if_enough(self.implicit[kind.name], None):
                found.implicit[kind.name] = weights
            found.links[kind.name] = {}
            for role in roles(kind):
                tick()
                start = priors.for_link(scheme, kind.name, role)
                if weights := _fit_if_enough(self.links[kind.name, role.name], start):
                    found.links[kind.name][role.name] = weights
                    if scheme.types[role.to[0]].dependent and (start := priors.for_link_end(scheme, role)):
                        found.spans[role.to[0]] = self.spans[role.to[0]].fit(start)
        for kind in scheme.spans:
            found.growth[kind.name] = self.growth[kind.name].fit(priors.GROWTH)
        for owner, attributes in scheme.owners.items():
            found.values[owner] = {each.name: self._values(owner, each, tick) for each in choices(attributes)}
        return found

    def _values(self, owner: str, attribute: Attribute, tick: Callable[[], None]) -> dict[str, Weights]:
        examples, given = self.values[owner, attribute.name], self.given[owner, attribute.name]
        is_label, found = owner in (REVIEW, SENTENCE), {}
        if is_label and len(given) < MIN_EXAMPLES:
            return {}
        for value in options(attribute):
            tick()
            start = priors.for_value(self.scheme, owner, attribute.name, value)
            answers = [value in each for each in given]
            if start or any(answers):
                found[value] = examples.fit(start, LABEL_PENALTY if is_label else SPAN_VALUE_PENALTY, answers)
        return found


def _add_words(
    examples: Examples, words: Iterable[tuple[int, Features]], marked: Iterable[Extent], weight: float = 1
) -> None:
    """A span counts once, however many words it has."""
    shares = {index: 1 / (after - first) for first, after in marked for index in range(first, after)}
    for index, example in words:
        examples.add(example, index in shares, weight * shares.get(index, 1))


def _fit_if_enough(examples: Examples, start: Weights | None) -> Weights | None:
    return examples.fit(start or priors.RARE) if start or sum(examples.answers) >= MIN_EXAMPLES else None
