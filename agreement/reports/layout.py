"""Gives a number to everything that can be counted under a scheme, so that a review's counts are one sparse vector.

Counts add up over reviews. That is what lets them be stored, split between workers and resampled.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from agreement.reports.questions import (
    MAX_VALUES,
    UNSET,
    Coded,
    Question,
    SetQuestion,
    codes_of,
    first_levels,
    may_hold,
)
from corpus.scheme.attributes import Answer, Attribute, values_of, visible
from corpus.scheme.definition import Scheme
from corpus.scheme.titles import attribute_titles, role_titles, sentence_titles, title_of, type_titles

# How well a span is matched by any of the other annotator's, from worst to best.
LEVELS = ("outside", "unmatched", "lenient", "subset", "exact")
OUTSIDE, UNMATCHED, LENIENT, SUBSET, EXACT = range(5)
MODES = {"exact": EXACT, "subset": SUBSET, "lenient": LENIENT}
# What two annotators chose as a mention's antecedent.
SAME, DIFFERENT, ONE_SIDED = range(3)
_TUPLES = {"pair": "Pairs", "triplet": "Triplets", "quad": "Quads"}
# Where no opinion words are marked, a tuple has a part less than its name says.
_TUPLES_OF_FACTS = {
    "pair": "Aspects",
    "triplet": "Aspects with polarity",
    "quad": "Aspects with polarity and category",
}

Answers = tuple[tuple[str, Answer], ...]


class Layout:
    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self._next = 0
        self.unmeasured: list[str] = []
        # Kept reports open their cells by these numbers, so a new kind of count goes after them.
        sentence = self._questions(scheme.sentence)
        self.merged = None
        if scheme.evaluative:
            name = "evaluative (merged)" if "evaluative" in sentence else "evaluative"
            self.merged = sentence[name] = self._question(Question, name, ("yes", "no"), source="")
        attributes = self._questions(each for kind in scheme.spans for each in kind.attributes)
        self.spans = {kind.name: self._take(2 * len(LEVELS)) for kind in scheme.spans}
        self.foreign_spans = self._take(1)
        roles = dict.fromkeys(role.name for kind in scheme.spans for role in kind.links)
        self.links = {role: self._take(3) for role in roles}
        self.opinions, self.antecedents = self._take(3), self._take(3)
        self.distances = self._take(4)  # units by the distance between their two values, in thirds

        self.review = self._with_first_levels(self._questions(scheme.review))
        self.sentence, self.attributes = self._with_first_levels(sentence), self._with_first_levels(attributes)
        self.questions = {"review": self.review, "sentence": self.sentence, "attributes": self.attributes}
        every = [question for layer in self.questions.values() for question in layer.values()]
        self.set_questions = [question for question in every if isinstance(question, SetQuestion)]
        self.implicit = {kind.name: self._take(4) for kind in scheme.spans if kind.implicit}
        self.tuples = {name: self._take(3) for name in _tuples(scheme)}
        rule = scheme.evaluation
        self.opinion_type = rule.expression if rule and rule.expression in scheme.types else None

        referring = [kind for kind in scheme.spans if any(role.reference for role in kind.links)]
        pooled = [kind for kind in referring if kind.pool]
        self.unit_types = frozenset(kind.name for kind in pooled or referring)
        self.pools = {kind.name: ("pool", kind.pool) if kind.pool else ("type", kind.name) for kind in scheme.spans}
        self.chained, self.similarity = self._take(1), self._take(1)

        self.stages = {"sentence": self._take(1), "expression": self._take(1)}
        self.tokens = self._take(1)
        self.misplacement = {kind.name: self._take(1) for kind in scheme.spans}
        # Lengths have no upper limit, so they come last: length × stride + a slot for each type's units and gaps.
        self.stride = max(1, 2 * len(scheme.spans))
        self.lengths = self._next
        self.units = {kind.name: self._take(2) for kind in scheme.spans}

        # Real work repeats a few dozen combinations of answers.
        self.review_label = lru_cache(4096)(self._review_label)
        self.label = lru_cache(4096)(self._label)
        self.answers = lru_cache(4096)(self._answers)
        self.opinion_values = lru_cache(4096)(self._opinion_values)
        self.cells = lru_cache(4096)(self._cells)

    @cached_property
    def titles(self) -> dict[str, dict[str, str]]:
        """What readers see for each name, by layer."""
        merged = {self.merged.name: self.merged.name.capitalize()} if self.merged else {}
        tuples = _TUPLES if self.opinion_type else _TUPLES_OF_FACTS
        titles = {
            "review": {each.name: title_of(each) for each in self.scheme.review},
            "sentence": sentence_titles(self.scheme) | merged,
            "spans": type_titles(self.scheme),
            "implicit": {kind: title_of(self.scheme.types[kind]) for kind in self.implicit},
            "attributes": attribute_titles(self.scheme),
            "links": role_titles(self.scheme),
            "tuples": {name: tuples[name] for name in self.tuples},
        }
        for layer, questions in self.questions.items():
            for question in questions.values():
                if question.name not in titles[layer]:
                    titles[layer][question.name] = f"{titles[layer][question.source]}, first level"
        return titles

    def title(self, layer: str, name: str) -> str:
        return self.titles.get(layer, {}).get(name, name)

    def span_column(self, kind: str, side: int, level: int) -> int:
        return self.spans[kind] + side * len(LEVELS) + level

    def implicit_column(self, kind: str, side: int, matched: bool) -> int:
        return self.implicit[kind] + 2 * side + matched

    def _take(self, columns: int) -> int:
        self._next += columns
        return self._next - columns

    def _question(
        self, kind: type[Question], name: str, values: tuple[str, ...], source: str, ordered: bool = False
    ) -> Question:
        question = kind(name, values, ordered, self._next, source)
        self._take(2 * question.surplus)
        return question

    def _questions(self, attributes: Iterable[Attribute]) -> dict[str, Question]:
        """Attributes of one name, such as isReference on three span types, make one question."""
        named: dict[str, list[Attribute]] = {}
        for attribute in attributes:
            named.setdefault(attribute.name, []).append(attribute)
        questions = {}
        for name, same in named.items():
            values = tuple(dict.fromkeys(value for each in same for value in each.values))
            many = any(each.many for each in same)
            if values and (many or len(values) <= MAX_VALUES):
                ordered = all(each.ordered and each.values == values for each in same)
                questions[name] = self._question(SetQuestion if many else Question, name, values, name, ordered)
            else:
                self.unmeasured.append(name)
        return questions

    def _with_first_levels(self, questions: dict[str, Question]) -> dict[str, Question]:
        """Each question of `A#B` values is followed by one about the `A` alone."""
        found = {}
        for name, question in questions.items():
            found[name] = question
            values, coarse = values_of(first_levels(question.values)), f"{name} (first level)"
            if 1 < len(values) < len(question.values) and coarse not in questions:
                found[coarse] = self._question(type(question), coarse, values, source=name)
        return found

    def _review_label(self, answers: Answers) -> Coded:
        return Coded(codes_of(self.review.values(), self.scheme.review, dict(answers)))

    def _label(self, answers: Answers) -> Coded:
        attributes, label = self.scheme.sentence, dict(answers)
        codes = codes_of(self.sentence.values(), attributes, label)
        evaluative = self.scheme.evaluative_class(label)
        if self.merged:
            values = self.merged.values
            if evaluative:
                codes[self.merged] = values.index("yes")
            elif any(may_hold(each.when, attributes, label) for each in self.scheme.evaluative):
                codes[self.merged] = len(values) + UNSET
            else:
                codes[self.merged] = values.index("no")
        return Coded(codes, evaluative)

    def _answers(self, kind: str, answers: Answers) -> Coded:
        return Coded(codes_of(self.attributes.values(), self.scheme.types[kind].attributes, dict(answers)))

    def _opinion_values(self, answers: Answers) -> list[Answer | None]:
        """Those that two opinions must share to be equal: the polarity, and all others that are not ordered."""
        rule = self.scheme.evaluation
        if not rule:
            return []
        attributes = self.scheme.types[rule.expression].attributes
        shown = visible(attributes, dict(answers))
        return [shown.get(each.name) for each in attributes if each.name == rule.polarity or not each.ordered]

    def _cells(self, a: Coded, b: Coded) -> list[int]:
        return [column for question, code in a.codes.items() for column in question.columns(code, b.codes[question])]


def _tuples(scheme: Scheme) -> list[str]:
    """Those that are counted. A scheme that first sorts out evaluative sentences has them only with categories."""
    rule = scheme.evaluation
    if not rule or scheme.types.keys().isdisjoint([rule.expression, rule.fact]):
        return []
    if any(each.name == rule.category for kind in scheme.spans for each in kind.attributes):
        return list(_TUPLES)
    return [] if scheme.evaluative else ["pair", "triplet"]
