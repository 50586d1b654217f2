"""The annotation scheme as data. Validation, keys, colours, agreement tables and export columns all derive from it."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import msgspec
from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.scheme.attributes import (
    Answer,
    Answers,
    Attribute,
    Condition,
    Part,
    answer_faults,
    holds,
    remembered,
    unanswered,
    values_of,
    visible,
)

# An attribute's owner is one of these two, or a span type by its name.
REVIEW, SENTENCE = "@review", ""
Bundle = tuple[tuple[str, ...], tuple[str, ...]]  # the names of attributes and of links that depend on each other


class Role(Part, frozen=True):
    """A kind of link, leaving the span type that declares it."""

    name: str
    to: tuple[str, ...]
    title: str = ""
    guidance: str = ""
    when: Condition = {}
    single: bool = False
    required: bool = False
    reference: bool = False  # leads to an antecedent: forms chains, never cycles


class SpanType(Part, frozen=True):
    name: str
    title: str = ""
    short: str = ""
    colour: str = ""
    guidance: str = ""
    pool: str = ""  # types with the same pool count as one kind of mention in the reference α
    dependent: bool = False  # means nothing unless another span links to it
    attributes: tuple[Attribute, ...] = ()
    links: tuple[Role, ...] = ()
    implicit: bool = False  # such a span may cover no words

    def role(self, name: str) -> Role | None:
        return next((role for role in self.links if role.name == name), None)


class Evaluative(Part, frozen=True):
    """A class of sentences that opens for the expression stage."""

    name: str
    when: Condition
    needs: str = ""  # the span type that such a sentence is expected to hold


class Shortcut(Part, frozen=True):
    """One key that sets a whole sentence label, sets labels of the review, or marks a span with its values."""

    key: str
    title: str
    type: str = SENTENCE  # the owner of `attrs`
    attrs: dict[str, Answer] = {}
    implicit: bool = False  # the span covers no words


class EvaluationRule(Part, frozen=True):
    """Names the parts of the scheme from which an opinion's evaluation is derived."""

    expression: str = "opinionexpression"
    polarity: str = "polarity"
    strength: str = "strength"
    target: str = "target"
    holder: str = "holder"
    modifier: str = "modifier"
    effect: str = "modifier"
    fact: str = "polar_target"
    fact_polarity: str = "polar_target_polarity"
    positive: str = "positive"
    negative: str = "negative"
    negation: str = "negation"
    increase: str = "increase"
    decrease: str = "decrease"
    category: str = "category"  # an attribute of the expression or the fact, or else of its target


class Consequences(msgspec.Struct, frozen=True):
    """What follows from the answers of one review, sentence or span."""

    faults: tuple[tuple[str, str], ...]  # each a code and a message
    unanswered: tuple[Attribute, ...]
    shown_links: dict[str, Role]
    required_links: tuple[Role, ...]
    evaluative_class: str | None  # if they are a sentence's


class Scheme(Part, frozen=True, dict=True):
    name: str = ""
    sentence: tuple[Attribute, ...] = ()
    evaluative: tuple[Evaluative, ...] = ()
    spans: tuple[SpanType, ...] = ()
    shortcuts: tuple[Shortcut, ...] = ()
    evaluation: EvaluationRule | None = None
    review: tuple[Attribute, ...] = ()

    @cached_property
    def types(self) -> dict[str, SpanType]:
        return {kind.name: kind for kind in self.spans}

    @cached_property
    def reference_roles(self) -> frozenset[str]:
        return frozenset(role.name for kind in self.spans for role in kind.links if role.reference)

    @cached_property
    def antecedent_types(self) -> frozenset[str]:
        return frozenset(name for kind in self.spans for role in kind.links if role.reference for name in role.to)

    @cached_property
    def implicit_types(self) -> frozenset[str]:
        return frozenset(kind.name for kind in self.spans if kind.implicit)

    @cached_property
    def owners(self) -> dict[str, tuple[Attribute, ...]]:
        """The attributes of each owner."""
        return {REVIEW: self.review, SENTENCE: self.sentence} | {kind.name: kind.attributes for kind in self.spans}

    @cached_property
    def bundles(self) -> dict[str, list[Bundle]]:
        """Of the review and of each span type. A mix of two people's answers within one could break the scheme."""
        of_spans = {kind.name: _bundled(kind.attributes, kind.links) for kind in self.spans}
        return {REVIEW: _bundled(self.review)} | of_spans

    @property
    def has_labels(self) -> bool:
        """The review's labels are given in the same stage as its sentences'."""
        return bool(self.review or self.sentence)

    @property
    def can_gate(self) -> bool:
        """Whether sentence labels decide where spans are marked, so that a round can have two stages."""
        return bool(self.evaluative and self.spans)

    def with_attributes(self, change: Callable[[str, tuple[Attribute, ...]], Iterable[Attribute]]) -> "Scheme":
        """The scheme with what `change` makes of each owner's attributes."""
        new = {owner: tuple(change(owner, attributes)) for owner, attributes in self.owners.items()}
        spans = tuple(replace(kind, attributes=new[kind.name]) for kind in self.spans)
        return replace(self, review=new[REVIEW], sentence=new[SENTENCE], spans=spans)

    def evaluative_class(self, label: Answers) -> str | None:
        """The class that a sentence label falls in, such as `opinionated`; None if it is not evaluative."""
        return self.consequences(SENTENCE, label).evaluative_class

    @cached_property
    def consequences(self) -> Callable[[str, Answers], Consequences]:
        """Of an owner and its answers."""
        return remembered(self._work_out)

    def _work_out(self, owner: str, answers: Answers) -> Consequences:
        attributes = self.owners[owner]
        roles = [role for role in self.types[owner].links if holds(role.when, answers)] if owner in self.types else []
        shown = visible(attributes, answers)
        return Consequences(
            tuple(answer_faults(attributes, answers)),
            tuple(unanswered(attributes, answers)),
            {role.name: role for role in roles},
            tuple([role for role in roles if role.required]),
            next((each.name for each in self.evaluative if holds(each.when, shown)), None),
        )


def _bundled(attributes: Iterable[Attribute], links: Iterable[Role] = ()) -> list[Bundle]:
    members: list[tuple[Condition, Bundle]] = [(each.when, ((each.name,), ())) for each in attributes]
    members += [(each.when, ((), (each.name,))) for each in links]
    bundles: list[Bundle] = []
    for when, (attrs, roles) in members:
        for above_attrs, above_roles in list(bundles):
            if not when.keys().isdisjoint(above_attrs):
                bundles.remove((above_attrs, above_roles))
                attrs, roles = above_attrs + attrs, above_roles + roles
        bundles.append((attrs, roles))
    return bundles


def from_data(data: Any) -> Scheme:
    """Builds and checks a scheme from parsed TOML or JSON."""
    try:
        scheme = msgspec.convert(data, Scheme)
    except msgspec.ValidationError as error:
        raise Refusal(f"The scheme is not valid: {error}.") from None
    check(scheme)
    return scheme


def from_toml(source: str | bytes) -> Scheme:
    try:
        return from_data(msgspec.toml.decode(source))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"The scheme is not valid TOML: {error}.") from None


def to_toml(scheme: Scheme) -> str:
    return msgspec.toml.encode(scheme).decode()


@cache
def default_scheme() -> Scheme:
    """The scheme of Toprak, Jakob and Gurevych (2010)."""
    return from_toml(files("corpus.scheme").joinpath("templates/toprak.toml").read_bytes())


def check(scheme: Scheme) -> None:
    """Refuses a scheme whose parts do not fit together."""
    _check_names("span type", (kind.name for kind in scheme.spans))
    if REVIEW in scheme.types:
        raise Refusal(f"A span type cannot be called “{REVIEW}”, which stands for the whole review.")
    _check_attributes("reviews", scheme.review)
    _check_names("key", (shortcut.key.lower() for shortcut in scheme.shortcuts))
    _check_attributes("sentences", scheme.sentence)
    for each in scheme.evaluative:
        _check_condition(f"the class “{each.name}”", each.when, scheme.sentence)
        _check_types(scheme, f"the class “{each.name}”", filter(None, [each.needs]))
    for kind in scheme.spans:
        _check_attributes(kind.name, kind.attributes)
        _check_names(f"link of {kind.name}", (role.name for role in kind.links))
        for role in kind.links:
            _check_types(scheme, f"the link “{role.name}”", role.to)
            _check_condition(f"the link “{role.name}”", role.when, kind.attributes)
    for shortcut in scheme.shortcuts:
        what = f"the key “{shortcut.key}”"
        _check_types(scheme, what, {shortcut.type} - {REVIEW, SENTENCE})
        if shortcut.implicit and shortcut.type not in scheme.implicit_types:
            raise Refusal(f"In the scheme, {what} marks an implicit span, but its type cannot be implicit.")
        given = {name: values_of(answer) for name, answer in shortcut.attrs.items()}
        _check_condition(what, given, scheme.owners[shortcut.type])


def _check_names(what: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if not name.strip():
            raise Refusal(f"The scheme has an empty {what}.")
        if name in seen:
            raise Refusal(f"The scheme has the {what} “{name}” twice.")
        seen.add(name)


def _check_types(scheme: Scheme, owner: str, names: Iterable[str]) -> None:
    for name in names:
        if name not in scheme.types:
            raise Refusal(f"In the scheme, {owner} names the span type “{name}”, which does not exist.")


def _check_attributes(owner: str, attributes: tuple[Attribute, ...]) -> None:
    _check_names(f"attribute of {owner}", (attribute.name for attribute in attributes))
    for position, attribute in enumerate(attributes):
        _check_names(f"value of {attribute.name}", attribute.values)
        if attribute.many and (attribute.ordered or not attribute.values):
            raise Refusal(f"“{attribute.name}” takes many values, so it needs a list of them, and cannot be ordered.")
        _check_condition(f"the attribute “{attribute.name}”", attribute.when, attributes[:position])


def _check_condition(owner: str, condition: Condition, attributes: tuple[Attribute, ...]) -> None:
    allowed = {attribute.name: attribute.values for attribute in attributes}
    for name, values in condition.items():
        if name not in allowed:
            raise Refusal(f"In the scheme, {owner} depends on “{name}”, which is not an attribute before it.")
        for value in values:
            if allowed[name] and value not in allowed[name]:
                raise Refusal(f"In the scheme, {owner} names “{value}”, which is not a value of {name}.")
