"""Checks annotations against the scheme.

A *fault* breaks the scheme, and an edit that would make one is refused. A *gap* is something still to be done, and is
checked on finishing. Imported work may hold both; it is kept as it is and they are listed.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from corpus.cycles import on_cycles
from corpus.scheme.definition import REVIEW, SENTENCE, Scheme
from corpus.values import Review, Span, Work, sentence_finder


class Problem(Struct, frozen=True, omit_defaults=True):
    code: str  # the kind of problem, for counting
    message: str
    sentence: int | None = None  # position; with neither this nor a span, it is about the review's labels
    span: str | None = None


def problems(scheme: Scheme, review: Review, work: Work, opened: Collection[int] | None = None) -> list[Problem]:
    """Everything wrong with the stages that `work` has finished."""
    found = faults(scheme, review, work)
    if "sentence" in work.finished:
        found += sentence_gaps(scheme, work)
    if "expression" in work.finished:
        found += expression_gaps(scheme, review, work, opened)
    return found


def gold_problems(scheme: Scheme, review: Review, gold: Work) -> list[Problem]:
    """What keeps gold from being valid, whatever it has finished."""
    return faults(scheme, review, gold) + sentence_gaps(scheme, gold) + expression_gaps(scheme, review, gold)


def faults(scheme: Scheme, review: Review, work: Work) -> list[Problem]:
    checks = SpanFaults(scheme, {span.id: span for span in work.spans})
    sentence_at = sentence_finder(review.sentences)
    found = [Problem(*fault) for fault in scheme.consequences(REVIEW, work.review).faults]
    found += [
        Problem(code, message, sentence=position)
        for position, label in enumerate(work.sentences)
        for code, message in scheme.consequences(SENTENCE, label).faults
    ]
    found += [_about(review, span, *fault, sentence_at(span.start)) for span in work.spans for fault in checks.of(span)]
    return found


class SpanFaults:
    """Checks spans within one set, which must not change meanwhile. Its references are followed once for all."""

    def __init__(self, scheme: Scheme, spans: Mapping[str, Span]) -> None:
        self.scheme, self.spans = scheme, spans

    def of(self, span: Span) -> Iterator[tuple[str, str]]:
        kind = self.scheme.types.get(span.type)
        if kind is None:
            yield "unknown type", f"“{span.type}” is not a span type"
            return
        if not kind.implicit and span.is_implicit:
            yield "no words", f"a span of type {span.type} must cover some words"
        answered = self.scheme.consequences(span.type, span.attrs)
        yield from answered.faults
        for name, targets in span.links.items():
            role = answered.shown_links.get(name) or kind.role(name)
            if role is None:
                yield "unknown link", f"a span of type {span.type} has no {name} link"
                continue
            if targets and name not in answered.shown_links:
                yield "hidden link", f"it has a {name} link, though its answers hide that link"
            if role.single and len(targets) > 1:
                yield "too many links", f"it can have only one {name}"
            for target in targets:
                if target == span.id:
                    yield "link to itself", f"its {name} link leads to itself"
                elif (end := self.spans[target].type) not in role.to:
                    yield "link to the wrong type", f"its {name} link leads to a span of type {end}"
            if role.reference and self._cycles and span.id not in targets and self._leads_back(span):
                yield "reference cycle", f"following its {name} links leads back to it"

    def _leads_back(self, span: Span) -> bool:
        cycle = self._cycles.get(span.id)
        return cycle is not None and any(self._cycles.get(key) == cycle for key in _referents(self.scheme, span))

    @cached_property
    def _cycles(self) -> dict[str, str]:
        roles = self.scheme.reference_roles
        referring = [(key, span) for key, span in self.spans.items() if not roles.isdisjoint(span.links)]
        return on_cycles({key: _referents(self.scheme, span) for key, span in referring})


def sentence_gaps(scheme: Scheme, work: Work) -> list[Problem]:
    """What is left to do in the first stage: the labels of the review and of its sentences."""
    whole = scheme.consequences(REVIEW, work.review).unanswered
    return [Problem("unlabelled review", f"{each.title or each.name} is not answered") for each in whole] + [
        Problem("unlabelled sentence", f"{missing[0].title or missing[0].name} is not answered", sentence=position)
        for position, label in enumerate(work.sentences)
        if (missing := scheme.consequences(SENTENCE, label).unanswered)
    ]


def expression_gaps(scheme: Scheme, review: Review, work: Work, opened: Collection[int] | None = None) -> list[Problem]:
    """What is left to do on the spans. `opened` are the sentences to work on; by default, those labelled evaluative."""
    opened = dict.fromkeys(evaluative_sentences(scheme, work) if opened is None else opened)
    linked = {target for span in work.spans for targets in span.links.values() for target in targets}
    roles = scheme.reference_roles
    antecedents = {target for span in work.spans for role in roles for target in span.links.get(role, ())}
    found, held, sentence_at = [], set(), sentence_finder(review.sentences)
    for span in work.spans:
        if (kind := scheme.types.get(span.type)) is None:
            continue
        position, answered = sentence_at(span.start), scheme.consequences(span.type, span.attrs)
        held.add((position, span.type))
        gaps = []
        for attribute in answered.unanswered:
            if not (attribute.optional_on_antecedent and span.id in antecedents):
                gaps.append(("missing value", f"it has no value for {attribute.name}"))
        for role in answered.required_links:
            if not span.links.get(role.name):
                gaps.append(("missing link", f"it has no {(role.title or role.name).lower()}"))
        if kind.dependent and span.id not in linked:
            gaps.append(("unlinked span", "nothing links to it"))
        elif scheme.evaluative and position not in opened and span.id not in linked:
            gaps.append(("outside evaluative sentences", "it lies outside the evaluative sentences"))
        for gap in gaps:
            found.append(_about(review, span, *gap, position))
    needs = {each.name: each.needs for each in scheme.evaluative if each.needs}
    for position in opened:
        needed = needs.get(scheme.evaluative_class(work.sentences[position]) or "")
        remark = work.remarks.get(position)
        if needed and (position, needed) not in held and not (remark and remark.nothing):
            title = (scheme.types[needed].title or needed).lower()
            found.append(Problem("nothing marked", f"No {title} is marked", sentence=position))
    return found


def evaluative_sentences(scheme: Scheme, work: Work) -> list[int]:
    """The positions that this set calls evaluative; all of them in a scheme that has no such classes."""
    return [
        position
        for position, label in enumerate(work.sentences)
        if not scheme.evaluative or scheme.evaluative_class(label)
    ]


def _about(review: Review, span: Span, code: str, message: str, sentence: int | None) -> Problem:
    return Problem(code, f"{span.quoted(review.text)}: {message}", sentence, span.id)


def _referents(scheme: Scheme, span: Span) -> list[str]:
    return [target for role, targets in span.links.items() if role in scheme.reference_roles for target in targets]
