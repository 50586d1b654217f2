"""Flattens a review's annotations into occurrences: what searches find, lists show and statistics count."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any, Literal

from msgspec import Struct

from corpus import problems, stages
from corpus.evaluation import Evaluation, Referents, category_of, evaluations
from corpus.languages.words import words_in
from corpus.scheme.attributes import Answer
from corpus.scheme.definition import REVIEW, EvaluationRule, Scheme
from corpus.status import standing_work
from corpus.values import Range, Remark, Review, Span, Work, sentence_finder

Level = Literal["span", "sentence", "evaluation", "note", "problem", "review"]
Owner = tuple[str, bool, bool]  # the first fields of a Tag
Attrs = tuple[tuple[str, Answer], ...]

IMPLICIT = "(implicit)"  # stands for the words of an implicit span

_REMEMBERED = 4096  # a corpus says the same few things again and again
_STOPS = " .,;:!?…。、，！？"
_FIRST_WORD = re.compile(r"(\w+'|\w+(?= )) ?(.+)")


class Tag(Struct, frozen=True, gc=False, omit_defaults=True, cache_hash=True):
    """All that an occurrence says, apart from its place and its words. A whole corpus has few different ones."""

    by: str
    gold: bool = False
    counted: bool = False  # from the one set that stands for its review
    type: str = ""  # the owner of `attrs`: a span type, empty for a sentence, or REVIEW
    attrs: Attrs = ()
    links: tuple[str, ...] = ()  # the role of each link that leaves the span
    polarity: str | None = None  # of the evaluation, so after modifiers
    strength: str | None = None
    flags: tuple[str, ...] = ()  # a problem's code, or any of `note`, `unsure` and `miscut`
    implicit: bool = False  # the span covers no words
    implicit_target: bool = False  # of an evaluation
    category: Answer | None = None  # of an evaluation
    pronoun_target: bool = False  # of an evaluation: a pronoun with no antecedent that names it

    def belongs_to(self, who: str) -> bool:
        """`who` is `gold` or an annotator's name. With none, each review counts once."""
        return self.by == who if who else self.counted


class Occurrence(Struct, frozen=True, gc=False):
    tag: Tag
    work: int  # position among the review's sets
    at: tuple[Range, ...]  # of an implicit span, its sentence, by whose words it is found
    words: str = ""  # folded: a span's own words, what an evaluation is about, or a note
    span: str | None = None
    sentence: int | None = None  # position, if the occurrence is about a whole sentence
    message: str = ""  # a note, a problem, or an evaluation's targets


def fold(words: str) -> str:
    """The form in which words are compared."""
    return " ".join(words.lower().replace("’", "'").split())


def occurrences(scheme: Scheme, review: Review, level: Level, who: str | None = None) -> list[Occurrence]:
    """The occurrences of one level, in the order of the text: everyone's, or those that belong to `who`.

    Suggestions are nobody's, and are left out.
    """
    return by_level(scheme, review, [level], who)[0]


def by_level(scheme: Scheme, review: Review, levels: Iterable[Level], who: str | None = None) -> list[list[Occurrence]]:
    """Those of several levels, which have much of their work in common."""
    counted = standing_work(review)
    sets = [
        _Set(scheme, review, work, position, work is counted)
        for position, work in enumerate(review.annotations)
        if work.kind != "suggestion" and (who is None or Tag(work.by, counted=work is counted).belongs_to(who))
    ]
    # The sort is stable, so those in one place stay in the order of the sets.
    return [sorted(chain.from_iterable(map(_LEVELS[level], sets)), key=attrgetter("at")) for level in levels]


@lru_cache(maxsize=_REMEMBERED)
def _tag(owner: Owner, kind: str, attrs: Attrs, links: tuple[str, ...] = (), *rest: Any) -> Tag:
    """Equal tags are mostly one object, which is hashed once."""
    return Tag(*owner, kind, tuple(sorted(attrs)), tuple(sorted(links)), *rest)


@lru_cache(maxsize=_REMEMBERED)
def _grouped(target: str, language: str) -> tuple[str, bool]:
    """The form under which a target is counted, with no article or closing punctuation, and whether it is a pronoun."""
    folded, words = fold(target.rstrip(_STOPS) or target), words_in(language)
    parts = _FIRST_WORD.fullmatch(folded)
    grouped = parts[2] if parts and parts[1] in words.articles else folded
    return grouped, grouped in words.pronouns


class _Set:
    def __init__(self, scheme: Scheme, review: Review, work: Work, position: int, counted: bool) -> None:
        self.scheme, self.review, self.work, self.position = scheme, review, work, position
        self.owner = work.by, work.kind == "gold", counted
        self._found: dict[str, tuple[Evaluation, list[str]]] | None = None

    def _evaluated(self) -> dict[str, tuple[Evaluation, list[str]]]:
        """By span: its evaluation, and the words that name each target."""
        if self._found is None:
            name = Referents(self.scheme, self.review.text, self.work, self.review.language).name
            found = evaluations(self.scheme, self.work)
            self._found = {each.span.id: (each, list(map(name, each.targets))) for each in found}
        return self._found

    def spans(self) -> Iterator[Occurrence]:
        text, owner, evaluated = self.review.text, self.owner, self._evaluated()
        for span in self.work.spans:
            links: tuple[str, ...] = ()
            for role, ids in span.links.items():
                links += (role,) * len(ids)
            polarity, strength, category, about = None, None, None, ""
            if span.id in evaluated:
                each, names = evaluated[span.id]
                polarity, strength, category = each.polarity, each.strength, each.category
                about = ", ".join([name or IMPLICIT for name in names])
            attrs, words = tuple(span.attrs.items()), span.words(text)
            tag = _tag(owner, span.type, attrs, links, polarity, strength, (), not words, False, category)
            at = span.at if words else self._place(span)
            yield Occurrence(tag, self.position, at, fold(words), span.id, None, about)

    def labels(self) -> Iterator[Occurrence]:
        if self.work.review:
            yield self._review()

    def sentences(self) -> Iterator[Occurrence]:
        owner, extents = self.owner, self.review.sentences
        for position, label in enumerate(self.work.sentences):
            if label:
                tag = _tag(owner, "", tuple(label.items()))
                yield Occurrence(tag, self.position, (extents[position],), "", None, position)

    def evaluations(self) -> Iterator[Occurrence]:
        """One occurrence for each target of each opinion, and for each polar fact.

        In an aspect-based study, an opinion with no target is about an implicit one.
        """
        rule = self.scheme.evaluation or EvaluationRule()
        for each, names in self._evaluated().values():
            span, implicit = each.span, each.span.is_implicit
            said = self.owner, span.type, tuple(span.attrs.items()), (), each.polarity, each.strength, (), implicit
            at = self._place(span) if implicit else span.at
            if not names and (each.category or self.scheme.implicit_types):
                names = [""]
            for words, target in zip(names, each.targets or [span], strict=False):
                about = words or IMPLICIT
                grouped, is_pronoun = _grouped(about, self.review.language)
                tag = _tag(*said, not words, category_of(rule, span, target), is_pronoun)
                yield Occurrence(tag, self.position, at, grouped, span.id, None, about)

    def notes(self) -> Iterator[Occurrence]:
        for span in self.work.spans:
            if span.note or span.unsure:
                yield self._span(span, _flags(Remark(span.note, span.unsure)), span.note)
        for position, remark in self.work.remarks.items():
            if flags := _flags(remark):
                yield self._sentence(position, flags, remark.note)
        if (whole := self.work.review_remark) and (flags := _flags(whole)):
            yield self._review(flags, whole.note)

    def problems(self) -> Iterator[Occurrence]:
        scheme, review, work = self.scheme, self.review, self.work
        if stages.step(scheme, review, work) == "second_pass":  # still marking, so nothing is missing yet
            found = problems.faults(scheme, review, work)
        else:
            found = problems.problems(
                scheme, review, stages.as_ruled(scheme, review, work), stages.open_sentences(scheme, review, work)
            )
        spans = {span.id: span for span in work.spans} if found else {}
        for problem in found:
            if problem.span is not None:
                yield self._span(spans[problem.span], (problem.code,), problem.message)
            elif problem.sentence is not None:
                yield self._sentence(problem.sentence, (problem.code,), problem.message)
            else:
                yield self._review((problem.code,), problem.message)

    def _place(self, span: Span) -> tuple[Range, ...]:
        position = self._sentence_of(span.start) if span.is_implicit else None
        return span.at if position is None else (self.review.sentences[position],)

    @cached_property
    def _sentence_of(self) -> Callable[[int], int | None]:
        return sentence_finder(self.review.sentences)

    def _review(self, flags: tuple[str, ...] = (), message: str = "") -> Occurrence:
        tag = Tag(*self.owner, REVIEW, tuple(sorted(self.work.review.items())), flags=flags)
        return Occurrence(tag, self.position, ((0, len(self.review.text)),), _noted(flags, message), message=message)

    def _span(self, span: Span, flags: tuple[str, ...], message: str) -> Occurrence:
        tag = Tag(*self.owner, span.type, tuple(sorted(span.attrs.items())), flags=flags, implicit=span.is_implicit)
        return Occurrence(tag, self.position, self._place(span), _noted(flags, message), span.id, None, message)

    def _sentence(self, position: int, flags: tuple[str, ...], message: str) -> Occurrence:
        tag = Tag(*self.owner, "", tuple(sorted(self.work.sentences[position].items())), flags=flags)
        at = (self.review.sentences[position],)
        return Occurrence(tag, self.position, at, _noted(flags, message), None, position, message)


def _noted(flags: tuple[str, ...], message: str) -> str:
    return fold(message) if "note" in flags else ""


def _flags(remark: Remark) -> tuple[str, ...]:
    return tuple(name for name in ("note", "unsure", "miscut") if getattr(remark, name))


_LEVELS: dict[Level, Callable[[_Set], Iterator[Occurrence]]] = {
    "span": _Set.spans,
    "sentence": _Set.sentences,
    "evaluation": _Set.evaluations,
    "note": _Set.notes,
    "problem": _Set.problems,
    "review": _Set.labels,
}
