"""Renames parts of a scheme, and carries the new names through the scheme itself and through annotations.

Renaming a part to one that exists already maps it onto that one.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import permutations
from typing import TypeVar

from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.scheme.attributes import Answer, Answers, Attribute, Condition, group_of, values_of
from corpus.scheme.definition import REVIEW, SENTENCE, EvaluationRule, Role, Scheme, Shortcut, SpanType
from corpus.scheme.places import Place, links_of

Named = TypeVar("Named", Attribute, Role, SpanType)


class Rename(Place, frozen=True, kw_only=True):
    """The place is given by its names in the old scheme."""

    to: str


class Renaming:
    """Several renames at once, so that two names can be swapped."""

    def __init__(self, scheme: Scheme, renames: Iterable[Rename]) -> None:
        self.renames = tuple(renames)
        given = {each.place: each.to for each in self.renames}
        self.old, self._to = scheme, {place: to for place, to in given.items() if to != place.name}
        for place, to in self._to.items():
            if not place.exists(scheme):
                raise Refusal(f"The scheme does not have {place.in_words(scheme)}.")
            if not to.strip():
                raise Refusal(f"The new name for {place.in_words(scheme)} is empty.")
        # The evaluation rule has one name for “positive”, in opinions and in polar facts alike.
        for twins in _rule_places(scheme).values():
            for place, twin in permutations(twins, 2):
                if place in self._to and not self.merges(place) and twin not in given:
                    self._to[twin] = self._to[place]

    def __bool__(self) -> bool:
        return bool(self._to)

    def name(self, place: Place) -> str:
        return self._to.get(place, place.name)

    def place(self, old: Place) -> Place:
        attribute = old.attribute and self.name(Place(old.type, old.attribute))
        return Place(self.name(Place(old.type)), attribute, old.value and self.name(old), old.link and self.name(old))

    def value(self, owner: str, attribute: str, value: str) -> str:
        return self._to.get(Place(owner, attribute, value), value) if value else value

    def answer(self, owner: str, attribute: str, answer: Answer) -> Answer:
        if isinstance(answer, str):
            return self.value(owner, attribute, answer)
        return tuple(sorted({self.value(owner, attribute, value) for value in answer}))

    def answers(self, owner: str, answers: Answers) -> dict[str, Answer]:
        """An answer whose new name has another answer already stays under its old name, so that none is lost."""
        names = {name: self.name(Place(owner, name)) for name in answers}
        renamed: dict[str, Answer] = {}
        for name in sorted(answers, key=lambda name: names[name] != name):
            answer = self.answer(owner, name, answers[name])
            if values_of(renamed.setdefault(names[name], answer)) != values_of(answer):
                renamed.setdefault(name, answer)
        return renamed

    def links(self, kind: str, links: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        renamed: dict[str, tuple[str, ...]] = {}
        for role, ids in links.items():
            to = self.name(Place(kind, link=role))
            renamed[to] = _distinct([*renamed.get(to, ()), *ids])
        return renamed

    def scheme(self) -> Scheme:
        """The old scheme under the new names, with its titles, conditions, keys and evaluation rule following."""
        old = self.old
        return replace(
            old,
            review=self._attributes(REVIEW, old.review),
            sentence=self._attributes(SENTENCE, old.sentence),
            evaluative=tuple(
                replace(each, when=self._condition(SENTENCE, each.when), needs=self.name(Place(each.needs)))
                for each in old.evaluative
            ),
            spans=self._parts(old.spans, Place, self._type),
            shortcuts=tuple([self._shortcut(each) for each in old.shortcuts if self._survives(each)]),
            evaluation=old.evaluation and self._rule(old.evaluation),
        )

    def merges(self, place: Place) -> bool:
        """Whether this part is mapped onto one that stays."""
        if (to := self._to.get(place)) is None:
            return False
        field = next(name for name in ("link", "value", "attribute", "type") if getattr(place, name))
        return to in place.siblings(self.old) and replace(place, **{field: to}) not in self._to

    def _parts(
        self, parts: Sequence[Named], place: Callable[[str], Place], carry: Callable[[Named], Named]
    ) -> tuple[Named, ...]:
        kept = [part for part in parts if not self.merges(place(part.name))]
        return tuple([_named(carry(part), self.name(place(part.name))) for part in kept])

    def _type(self, kind: SpanType) -> SpanType:
        def carry(role: Role) -> Role:
            to = _distinct([self.name(Place(name)) for name in role.to])
            return replace(role, to=to, when=self._condition(kind.name, role.when))

        links = self._parts(kind.links, lambda name: Place(kind.name, link=name), carry)
        return replace(kind, attributes=self._attributes(kind.name, kind.attributes), links=links)

    def _attributes(self, kind: str, attributes: Sequence[Attribute]) -> tuple[Attribute, ...]:
        def carry(each: Attribute) -> Attribute:
            values = _distinct(filter(None, [self._kept(Place(kind, each.name, value)) for value in each.values]))
            topicless = each.topicless and self._kept(Place(kind, each.name, each.topicless))
            when, definitions = self._condition(kind, each.when), self._definitions(kind, each)
            return replace(each, values=values, topicless=topicless, when=when, definitions=definitions)

        return self._parts(attributes, lambda name: Place(kind, name), carry)

    def _definitions(self, kind: str, attribute: Attribute) -> dict[str, str]:
        """A group's definition follows if all its values move to one new group."""
        names = {value: self._kept(Place(kind, attribute.name, value)) for value in attribute.values}
        for group in attribute.groups:
            now = {group_of(new) for old, new in names.items() if new and group_of(old) == group}
            if group in now:
                names.setdefault(group, group)
            elif len(now) == 1 and now.isdisjoint(attribute.groups):
                names.setdefault(group, now.pop())
        return {names[name]: text for name, text in attribute.definitions.items() if names.get(name)}

    def _kept(self, place: Place) -> str:
        return "" if self.merges(place) else self.name(place)

    def _condition(self, kind: str, condition: Condition) -> Condition:
        """A value that is mapped away leaves the condition, so nothing more is asked of the value it joins."""
        carried = {}
        for name, values in condition.items():
            places = [Place(kind, name, value) for value in values]
            kept = _distinct(filter(None, map(self._kept, places)))
            carried[self.name(Place(kind, name))] = kept or _distinct(map(self.name, places))
        return carried

    def _survives(self, key: Shortcut) -> bool:
        """A key for something that is mapped away would do other than its title says."""
        return not any(map(self.merges, [Place(key.type), *_values_set_by(key)]))

    def _shortcut(self, key: Shortcut) -> Shortcut:
        kind = self.name(Place(key.type))
        words = {place.value: self.name(place) for place in _values_set_by(key)}
        if _is_titled_by_name(self.old.types.get(key.type)):
            words[key.type] = kind
        return replace(key, title=_retitled(key.title, words), type=kind, attrs=self.answers(key.type, key.attrs))

    def _rule(self, rule: EvaluationRule) -> EvaluationRule:
        firsts = {part: places[0] for part, places in _rule_places(self.old).items() if places}
        return replace(rule, **{part: self._kept(place) or place.name for part, place in firsts.items()})


def _rule_places(scheme: Scheme) -> dict[str, list[Place]]:
    """The parts of the scheme for which each name in its evaluation rule stands."""
    rule = scheme.evaluation
    if rule is None:
        return {}
    opinion = rule.expression
    ends = {role.name: role.to for role in links_of(scheme, opinion)}
    modifiers = ends.get(rule.modifier, ())[:1]
    polarities = [(opinion, rule.polarity), (rule.fact, rule.fact_polarity)]
    places = {
        "expression": [Place(opinion)],
        "fact": [Place(rule.fact)],
        "fact_polarity": [Place(rule.fact, rule.fact_polarity)],
        "effect": [Place(kind, rule.effect) for kind in modifiers],
        "category": [Place(kind, rule.category) for kind in (opinion, rule.fact, *ends.get(rule.target, ()))],
    }
    for part in ("polarity", "strength"):
        places[part] = [Place(opinion, getattr(rule, part))]
    for part in ("target", "holder", "modifier"):
        places[part] = [Place(opinion, link=getattr(rule, part))]
    for part in ("positive", "negative"):
        places[part] = [Place(kind, attribute, getattr(rule, part)) for kind, attribute in polarities]
    for part in ("negation", "increase", "decrease"):
        places[part] = [Place(kind, rule.effect, getattr(rule, part)) for kind in modifiers]
    return {part: [place for place in named if place.exists(scheme)] for part, named in places.items()}


def _values_set_by(key: Shortcut) -> list[Place]:
    return [Place(key.type, name, value) for name, answer in key.attrs.items() for value in values_of(answer)]


def _is_titled_by_name(part: Attribute | Role | SpanType | None) -> bool:
    return part is not None and part.title.lower() in ("", part.name.replace("_", " ").lower())


def _named(part: Named, name: str) -> Named:
    """A title that only spells out the name follows it."""
    title = _retitled(part.title, {part.name: name}) if _is_titled_by_name(part) else part.title
    return replace(part, name=name, title=title)


def _retitled(title: str, words: Mapping[str, str]) -> str:
    """The title with new names where it has old ones as whole words, each keeping a capital initial."""
    spoken = {old.replace("_", " ").lower(): new.replace("_", " ") for old, new in words.items() if old != new}
    if not spoken:
        return title

    def renamed(match: re.Match[str]) -> str:
        new = spoken.get(match[0].lower(), match[0])
        return new[0].upper() + new[1:] if match[0][0].isupper() else new

    choices = "|".join(map(re.escape, sorted(spoken, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{choices})(?!\w)", renamed, title, flags=re.IGNORECASE)


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
