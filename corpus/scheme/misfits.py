"""Finds the annotations that fit a scheme and would not fit the next one.

Imported work may be at odds with the scheme already. That is no misfit, or it would block every change.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from corpus.scheme.attributes import Answer, Answers, Attribute, Condition, holds, remembered, values_of, visible
from corpus.scheme.definition import REVIEW, SENTENCE, Role, Scheme
from corpus.scheme.places import Place, attributes_of, links_of
from corpus.scheme.renames import Renaming
from corpus.values import Span, Work


class Reason(StrEnum):
    """The values end the sentence “This part is used by 3 annotations …”."""

    GONE = ""
    HIDDEN = "for which it would no longer be asked"
    UNLISTED = "whose text is none of its new values"
    CLASH = "that would get two different values"
    SEVERAL = "with more than one value"
    IMPLICIT = "with no words"
    WRONG_END = "that lead to a span type which it would no longer allow"
    SURPLUS = "on spans that have another such link"
    FOLLOWS = "that depend on something which is gone"  # and share its fate, so they are not counted


_LOSSES = (Reason.GONE, Reason.SEVERAL)  # what depends on such an answer follows it


class Misfit(NamedTuple):
    place: Place  # in the old scheme
    reason: Reason


class Misfits:
    """The misfits of one change: a renaming, and then the step to `new`."""

    def __init__(self, renaming: Renaming, new: Scheme) -> None:
        self.renaming, self.old, self.new = renaming, renaming.old, new
        self.in_answers, self._renamed = remembered(self._in_answers), remembered(self._reliable)
        self._role = cache(self._find_role)

    def in_sets(self, works: Iterable[Work]) -> list[Misfit]:
        found: list[Misfit] = []
        for work in works:
            spans = {span.id: span for span in work.spans}
            found += self.in_answers(REVIEW, work.review)
            for label in work.sentences:
                found += self.in_answers(SENTENCE, label)
            for span in work.spans:
                if self.needs_words(span):
                    found.append(Misfit(Place(span.type), Reason.IMPLICIT))
                    continue
                found += self.in_answers(span.type, span.attrs)
                found += self.in_links(span, spans).values()
        return [each for each in found if each.reason != Reason.FOLLOWS]

    def in_links(self, span: Span, spans: Mapping[str, Span]) -> dict[tuple[str, str], Misfit]:
        """By role and the id of the link's end. `spans` has the set's spans by id, as far as they are known."""
        if not span.links or span.type not in self.old.types or self.is_gone(span.type):
            return {}
        found, taken = {}, dict[str, str]()
        answers = self._renamed(span.type, span.attrs)
        follows = any(each.reason in _LOSSES for each in self.in_answers(span.type, span.attrs))
        for name, ends in span.links.items():
            place, was = Place(span.type, link=name), self.old.types[span.type].role(name)
            if was is None:
                continue
            role = self._role(place)
            for end in ends:
                kind = spans[end].type if end in spans else None
                if kind and self.is_gone(kind):
                    reason = Reason.FOLLOWS
                elif role is None:
                    reason = Reason.GONE
                elif kind in was.to and self.renaming.name(Place(kind)) not in role.to:
                    reason = Reason.WRONG_END
                elif holds(was.when, span.attrs) and not holds(role.when, answers):
                    reason = Reason.FOLLOWS if follows else Reason.HIDDEN
                elif role.single and taken.setdefault(role.name, end) != end and not (was.single and ends[1:]):
                    reason = Reason.SURPLUS
                else:
                    continue
                found[name, end] = Misfit(place, reason)
        return found

    def is_gone(self, kind: str) -> bool:
        """Whether the change deletes this span type."""
        return kind in self.old.types and self.renaming.name(Place(kind)) not in self.new.types

    def needs_words(self, span: Span) -> bool:
        """Whether this is an implicit span of a type that stops being implicit."""
        return span.is_implicit and self._stops_being_implicit(span.type)

    def _stops_being_implicit(self, kind: str) -> bool:
        now = self.new.types.get(self.renaming.name(Place(kind)))
        return kind in self.old.implicit_types and now is not None and not now.implicit

    def possible(self) -> list[Misfit]:
        """All that any annotation could be, told from the schemes alone. With none, there is nothing to count."""
        found: list[Misfit] = []
        for owner in self.old.owners:
            if self.is_gone(owner):
                found.append(Misfit(Place(owner), Reason.GONE))
            else:
                found += self._possible_in(owner)
            if self._stops_being_implicit(owner):
                found.append(Misfit(Place(owner), Reason.IMPLICIT))
        return found

    def _in_answers(self, owner: str, answers: Answers) -> tuple[Misfit, ...]:
        if self.is_gone(owner):
            return (Misfit(Place(owner), Reason.GONE),)
        before = {each.name: each for each in attributes_of(self.old, owner)}
        clashing = self._clashing(owner, answers)
        was_shown = visible(before.values(), answers)
        shown = visible(attributes_of(self.new, self.renaming.name(Place(owner))), self._renamed(owner, answers))
        found = []
        for name, answer in answers.items():
            if (was := before.get(name)) is None:
                continue
            place = Place(owner, name)
            if (now := self._attribute(place)) is None:
                found.append(Misfit(place, Reason.GONE))
                continue
            if name in clashing:
                found.append(Misfit(place, Reason.CLASH))
                continue
            values = values_of(answer)
            lost = [v for v in values if _allows(was, v) and not _allows(now, self.renaming.value(owner, name, v))]
            for value in lost:
                listed = Misfit(Place(owner, name, value), Reason.GONE)
                found.append(listed if was.values else Misfit(place, Reason.UNLISTED))
            if self._is_several(owner, was, answer):
                found.append(Misfit(place, Reason.SEVERAL))
            elif len(lost) < len(values) and name in was_shown and now.name not in shown:
                found.append(Misfit(place, Reason.HIDDEN))
        if any(each.reason in _LOSSES for each in found):
            found = [Misfit(place, Reason.FOLLOWS if why == Reason.HIDDEN else why) for place, why in found]
        return tuple(found)

    def _is_several(self, owner: str, was: Attribute, answer: Answer | None) -> bool:
        """Whether an answer would keep more values than its attribute will take."""
        now = self._attribute(Place(owner, was.name)) if was.many else None
        if now is None or now.many or answer is None:
            return False
        return sum(_allows(now, value) for value in values_of(self.renaming.answer(owner, was.name, answer))) > 1

    def _reliable(self, owner: str, answers: Answers) -> Answers:
        """The answers on which conditions can rely after the change."""
        attributes = attributes_of(self.old, owner)
        lost = {was.name for was in attributes if self._is_several(owner, was, answers.get(was.name))}
        lost |= self._clashing(owner, answers)
        return self.renaming.answers(owner, {name: each for name, each in answers.items() if name not in lost})

    def _clashing(self, owner: str, answers: Answers) -> set[str]:
        """The attributes that are mapped onto one with another answer."""
        renamed, names = self.renaming.answers(owner, answers), set()
        for name, answer in answers.items():
            standing = renamed.get(self.renaming.name(Place(owner, name)))
            if values_of(standing) != values_of(self.renaming.answer(owner, name, answer)):
                names.add(name)
        return names

    def _possible_in(self, owner: str) -> Iterator[Misfit]:
        shaky: set[str] = set()  # the attributes, by their new names, on whose answers no condition can rely
        attributes, links = attributes_of(self.old, owner), links_of(self.old, owner)
        joined = Counter(self.renaming.name(Place(owner, each.name)) for each in attributes)
        for was in attributes:
            place = Place(owner, was.name)
            if (now := self._attribute(place)) is None:
                yield Misfit(place, Reason.GONE)
                continue
            for value in was.values:
                if not _allows(now, self.renaming.value(owner, was.name, value)):
                    yield Misfit(Place(owner, was.name, value), Reason.GONE)
            if now.values and not was.values:
                yield Misfit(place, Reason.UNLISTED)
            if was.many and not now.many:
                yield Misfit(place, Reason.SEVERAL)
            if joined[now.name] > 1:
                shaky.add(now.name)
                if now.name != was.name:
                    yield Misfit(place, Reason.CLASH)
            if shaky & now.when.keys() or not self._implies(owner, was.when, now.when):
                shaky.add(now.name)
                yield Misfit(place, Reason.HIDDEN)
        joined = Counter(self.renaming.name(Place(owner, link=each.name)) for each in links)
        for link in links:
            place = Place(owner, link=link.name)
            ends = {self.renaming.name(Place(kind)) for kind in link.to if not self.is_gone(kind)}
            if (role := self._role(place)) is None:
                if ends:
                    yield Misfit(place, Reason.GONE)
                continue
            if not ends.issubset(role.to):
                yield Misfit(place, Reason.WRONG_END)
            if shaky & role.when.keys() or not self._implies(owner, link.when, role.when):
                yield Misfit(place, Reason.HIDDEN)
            if role.single and (not link.single or joined[role.name] > 1):
                yield Misfit(place, Reason.SURPLUS)

    def _implies(self, owner: str, old: Condition, new: Condition) -> bool:
        """Whether the new condition holds wherever the old one did, but for values that are gone."""
        given = {}
        for name, values in old.items():
            if now := self._attribute(Place(owner, name)):
                renamed = [self.renaming.value(owner, name, value) for value in values]
                given[now.name] = {value for value in renamed if _allows(now, value)}
        return all(name in given and given[name].issubset(values) for name, values in new.items())

    def _attribute(self, place: Place) -> Attribute | None:
        """What an attribute has become."""
        now = self.renaming.place(place)
        return next((each for each in attributes_of(self.new, now.type) if each.name == now.attribute), None)

    def _find_role(self, place: Place) -> Role | None:
        now = self.renaming.place(place)
        return next((each for each in links_of(self.new, now.type) if each.name == now.link), None)


def _allows(attribute: Attribute, value: str) -> bool:
    return not attribute.values or value in attribute.values
