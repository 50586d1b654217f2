"""An attribute, its kind, and what answers to it mean."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Literal, TypeVar

from msgspec import Struct

Answer = str | tuple[str, ...]  # a tuple, sorted and not empty, for an attribute that takes many values
Answers = Mapping[str, Answer]
# Holds when each named attribute has one of the listed values. The empty condition always holds.
Condition = dict[str, tuple[str, ...]]
AttributeKind = Literal["choice", "ordered", "many", "text"]
T = TypeVar("T")


class Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The options that all parts of a scheme share."""


class Attribute(Part, frozen=True):
    name: str
    values: tuple[str, ...] = ()  # none: free text. `A#B` is shown as a choice on two levels
    title: str = ""
    guidance: str = ""
    when: Condition = {}  # over earlier attributes of the same review, sentence or span
    ordered: bool = False
    optional: bool = False
    optional_on_antecedent: bool = False
    topicless: str = ""  # the value that is offered only on a review with no topic
    many: bool = False  # takes any number of its values
    definitions: dict[str, str] = {}  # by value, or by the `A` of `A#B` values

    @property
    def kind(self) -> AttributeKind:
        if not self.values:
            return "text"
        return "many" if self.many else "ordered" if self.ordered else "choice"

    @property
    def groups(self) -> tuple[str, ...]:
        """The first level of its two-level values."""
        return tuple(dict.fromkeys(filter(None, map(group_of, self.values))))

    @property
    def definable(self) -> tuple[str, ...]:
        """All that can have a definition: its values, each after its group."""
        return tuple(dict.fromkeys(name for value in self.values for name in (group_of(value), value) if name))

    def faults(self, answer: Answer) -> Iterator[tuple[str, str]]:
        if isinstance(answer, tuple) and not self.many:
            yield "several values", f"{self.name} takes one value, not a list"
        for value in values_of(answer) if self.values else ():
            if value not in self.values:
                yield "unknown value", f"“{value}” is not a value of {self.name}"

    def distance(self, one: Answer, other: Answer) -> float:
        """From 0 for equal answers to 1. Sets of values differ by MASI (Passonneau 2006)."""
        a, b = set(values_of(one)), set(values_of(other))
        if a == b:
            return 0
        monotonicity = 2 / 3 if a <= b or b <= a else 1 / 3
        return 1 - len(a & b) / len(a | b) * monotonicity


def group_of(value: str) -> str:
    """The `A` of `A#B`. A plain value has none."""
    group, _, rest = value.partition("#")
    return group if rest else ""


def values_of(answer: Answer | None) -> tuple[str, ...]:
    return (answer,) if isinstance(answer, str) else answer or ()


def one_value(answers: Answers, name: str) -> str | None:
    """The answer to an attribute that takes one value."""
    answer = answers.get(name)
    return answer if isinstance(answer, str) else None


def as_text(answer: Answer | None) -> str:
    return ", ".join(values_of(answer))


def remembered(work_out: Callable[[str, Answers], T]) -> Callable[[str, Answers], T]:
    """A function of an owner and its answers, worked out once for each of the few that a corpus repeats."""
    by_items = lru_cache(maxsize=4096)(lambda owner, *items: work_out(owner, dict(items)))
    return lambda owner, answers: by_items(owner, *answers.items())


def tidied(answers: dict[str, Answer], attributes: Iterable[Attribute] = ()) -> dict[str, Answer]:
    """Lists are sorted, and empty ones dropped, so that equal answers compare equal. One of many becomes a list."""
    many = {attribute.name for attribute in attributes if attribute.many}
    lists = [name for name, answer in answers.items() if name in many or not isinstance(answer, str)]
    if not lists:
        return answers
    answers = answers | {name: tuple(sorted(set(values_of(answers[name])))) for name in lists}
    return {name: answer for name, answer in answers.items() if answer != ()}


def holds(condition: Condition, answers: Answers) -> bool:
    for name, values in condition.items():
        answer = answers.get(name)
        if answer not in values and (type(answer) is not tuple or set(answer).isdisjoint(values)):
            return False
    return True


def visible(attributes: Iterable[Attribute], answers: Answers) -> dict[str, Answer]:
    """The answers that the hierarchy shows. Hidden and unknown ones are left out."""
    shown: dict[str, Answer] = {}
    for attribute in attributes:
        if attribute.name in answers and holds(attribute.when, shown):
            shown[attribute.name] = answers[attribute.name]
    return shown


def unanswered(attributes: tuple[Attribute, ...], answers: Answers) -> list[Attribute]:
    """The attributes that the hierarchy asks for, given these answers, and that have none."""
    shown = visible(attributes, answers)
    return [each for each in attributes if each.name not in shown and not each.optional and holds(each.when, shown)]


def answer_faults(attributes: tuple[Attribute, ...], answers: Answers) -> Iterator[tuple[str, str]]:
    if not answers:
        return
    allowed = {attribute.name: attribute for attribute in attributes}
    shown = visible(attributes, answers)
    for name, value in answers.items():
        if name not in allowed:
            yield "unknown attribute", f"{name} is not an attribute here"
        elif value not in allowed[name].values and (found := list(allowed[name].faults(value))):
            yield from found
        elif name not in shown:
            yield "hidden answer", f"{name} is answered, though the answers above it hide it"
