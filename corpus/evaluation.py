"""Derives what each opinion says about its targets, after modifiers and references. Evaluations are never stored."""

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from corpus.languages.words import words_in
from corpus.scheme.attributes import Answer, Answers, one_value, values_of
from corpus.scheme.definition import EvaluationRule, Scheme
from corpus.values import Range, Review, Span, Work, sentence_finder


class Evaluation(Struct, frozen=True):
    """One opinion, or one polar fact, whose span is then its own target."""

    span: Span
    polarity: str | None
    strength: str | None
    targets: tuple[Span, ...]
    holders: tuple[Span, ...] = ()  # none means the author
    modifiers: tuple[Span, ...] = ()
    fact: bool = False
    category: Answer | None = None  # its own, or else that of the first target that has one


class Quad(NamedTuple):
    """What aspect-based studies count. An aspect or opinion that is implicit, or not marked at all, has no ranges."""

    sentence: int | None  # the position of the opinion's sentence
    aspect: tuple[Range, ...]
    opinion: tuple[Range, ...]
    polarity: str | None = None
    category: str | None = None

    @property
    def pair(self) -> "Quad":
        return Quad(self.sentence, self.aspect, self.opinion)

    @property
    def triplet(self) -> "Quad":
        return Quad(self.sentence, self.aspect, self.opinion, self.polarity)


def evaluations(scheme: Scheme, work: Work) -> list[Evaluation]:
    """The set's evaluations in text order; none under a scheme with no evaluation rule."""
    rule = scheme.evaluation
    if rule is None:
        return []
    by_id = {span.id: span for span in work.spans}.__getitem__
    attributes = scheme.types[rule.expression].attributes if rule.expression in scheme.types else ()
    scale = next((attribute.values for attribute in attributes if attribute.name == rule.strength), ())
    found = []
    for span in sorted(work.spans, key=attrgetter("at")):
        if span.type == rule.expression:
            links = span.links
            targets = tuple(map(by_id, links.get(rule.target, ())))
            holders = tuple(map(by_id, links[rule.holder])) if rule.holder in links else ()
            modifiers = tuple(map(by_id, links[rule.modifier])) if rule.modifier in links else ()
            effects = [one_value(modifier.attrs, rule.effect) for modifier in modifiers] if modifiers else []
            polarity, strength = modified(rule, scale, span.attrs, effects)
            category = category_of(rule, span, *targets)
            found.append(Evaluation(span, polarity, strength, targets, holders, modifiers, False, category))
        elif span.type == rule.fact and rule.fact_polarity in span.attrs:
            polarity = one_value(span.attrs, rule.fact_polarity)
            found.append(Evaluation(span, polarity, None, (span,), fact=True, category=category_of(rule, span)))
    return found


def quads(scheme: Scheme, review: Review, work: Work) -> Iterator[tuple[Quad, Evaluation]]:
    """A quad for each target and category of each evaluation, in text order. `dict` of them counts a repeat once."""
    rule = scheme.evaluation
    if rule is None:
        return
    sentence_at = sentence_finder(review.sentences)
    for each in evaluations(scheme, work):
        sentence = sentence_at(each.span.start)
        opinion = () if each.fact else _ranges(each.span)
        aspects = [(_ranges(target), category_of(rule, each.span, target)) for target in each.targets]
        for aspect, categories in aspects or [((), each.category)]:
            for category in values_of(categories) or [None]:
                yield Quad(sentence, aspect, opinion, each.polarity, category), each


def has_modifiers(scheme: Scheme) -> bool:
    """Whether an evaluation's polarity can differ from its expression's."""
    rule = scheme.evaluation
    return bool(rule and rule.expression in scheme.types and scheme.types[rule.expression].role(rule.modifier))


def _ranges(span: Span) -> tuple[Range, ...]:
    return () if span.is_implicit else span.at


def category_of(rule: EvaluationRule, *spans: Span) -> Answer | None:
    for span in spans:
        if rule.category in span.attrs:
            return span.attrs[rule.category]
    return None


def modified(
    rule: EvaluationRule, scale: Sequence[str], attrs: Answers, effects: list[str | None]
) -> tuple[str | None, str | None]:
    """An expression's polarity and strength under its modifiers."""
    polarity, strength = one_value(attrs, rule.polarity), one_value(attrs, rule.strength)
    if not effects:
        return polarity, strength
    negated = effects.count(rule.negation) % 2 == 1
    if negated and polarity in (rule.positive, rule.negative):
        polarity = rule.negative if polarity == rule.positive else rule.positive
    if strength in scale:
        # "Not very good" is only weakly negative: under a negation, an increase lowers the strength.
        steps = effects.count(rule.increase) * (-1 if negated else 1) - effects.count(rule.decrease)
        strength = scale[max(0, min(len(scale) - 1, scale.index(strength) + steps))]
    return polarity, strength


class Referents:
    """Follows the references of one annotation set, each only once."""

    def __init__(self, scheme: Scheme, text: str, work: Work, language: str = "") -> None:
        self._pronouns = words_in(language).pronouns
        self._roles, self._text = scheme.reference_roles, text
        self._spans = {span.id: span for span in work.spans}
        self._names: dict[str, Span | None] = {}  # for each pronoun passed so far, the span that names it

    def antecedents(self, span: Span) -> Iterator[Span]:
        """The chain of referents behind a span, nearest first."""
        seen = {span.id}
        while keys := [key for role, ids in span.links.items() if role in self._roles for key in ids]:
            if keys[0] in seen:
                return
            seen.add(keys[0])
            span = self._spans[keys[0]]
            yield span

    def resolved(self, span: Span) -> Span:
        """The span that names a target: itself, or for a pronoun the nearest antecedent that is not one.

        A referent often means "aspect of" (instructors → the university), so other words stand for themselves.
        """
        if not span.links:
            return span
        pronouns, name = [], None
        for each in chain([span], self.antecedents(span)):
            if each.id in self._names:
                name = self._names[each.id]
                break
            if not self._is_pronoun(each.words(self._text)):
                name = each
                break
            pronouns.append(each.id)
        self._names |= dict.fromkeys(pronouns, name)
        return name or span

    def name(self, span: Span) -> str:
        """The words of that span."""
        words = span.words(self._text)
        return self.resolved(span).words(self._text) if span.links and self._is_pronoun(words) else words

    def _is_pronoun(self, words: str) -> bool:
        return words.lower().replace("’", "'") in self._pronouns
