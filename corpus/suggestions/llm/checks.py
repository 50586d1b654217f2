"""Reads a reply. What fits the scheme and the text is kept, and each thing that does not is described."""

import json
from collections import Counter
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from corpus import quotes
from corpus.problems import SpanFaults, expression_gaps
from corpus.scheme.attributes import Answer, Attribute, answer_faults, tidied
from corpus.scheme.definition import Scheme
from corpus.suggestions.llm.endpoint import Garbled, printable
from corpus.suggestions.llm.journal import Outcome
from corpus.suggestions.llm.questions import Question
from corpus.suggestions.llm.replies import GAP
from corpus.suggestions.sets import span_id
from corpus.values import Range, Span, Work, with_spans

MAX_SPANS = 500  # in one reply; a model that gives more is repeating itself
MAX_TEXT = 500  # characters of a free answer
STRAYS = ("unlinked span", "outside evaluative sentences")

Answers = dict[str, Any] | None


class _Span(Struct):
    type: str
    quote: str | None
    id: str | int | None = None
    occurrence: int | None = None
    values: Answers = None
    links: dict[str, list[str | int] | str | None] | None = None


class _Sentence(Struct):
    labels: Answers = None
    spans: list[Any] | None = None


class _Reply(Struct):
    sentences: dict[str, _Sentence] | None = None
    review: Answers = None


def outcome(scheme: Scheme, question: Question, content: str) -> Outcome:
    """Raises Garbled unless the reply has the form that was asked for and answers every sentence."""
    # With no schema to hold them, models wrap their answer in reasoning, prose or a code fence.
    said = content.rpartition("</think>")[2]
    try:
        reply = msgspec.json.decode(said[said.find("{") : said.rfind("}") + 1], type=_Reply)
    except (msgspec.DecodeError, RecursionError):
        raise Garbled("the reply is not JSON of the form that was asked for") from None
    sentences = reply.sentences or {}
    if any(key not in sentences for key, _ in question.numbered()):
        raise Garbled("the reply leaves out sentences")
    if scheme.review and question.opens and reply.review is None:
        raise Garbled("the reply leaves out the labels of the review")
    if sum(len(each.spans or ()) for each in sentences.values()) > MAX_SPANS:
        raise Garbled(f"the reply has more than {MAX_SPANS} spans")
    return _Check(scheme, question).of(reply.review, sentences)


class _Check:
    def __init__(self, scheme: Scheme, question: Question) -> None:
        self.scheme, self.question, self.review = scheme, question, question.query.review
        self.found = Outcome()
        self.spans: dict[str, Span] = {}
        self.ids: dict[tuple[int | None, str], str] = {}  # ours by the model's, in one sentence and (None) in any
        self.twins = Counter[tuple[str, int, int]]()

    def of(self, whole: Answers, sentences: dict[str, _Sentence]) -> Outcome:
        found, numbered, placed = self.found, dict(self.question.numbered()), []
        if self.question.opens:
            found.review = self._answers(self.scheme.review, whole, "the review")
        for key in sorted(sentences.keys() - numbered.keys()):
            self._note(f"sentence {key}", "there is no such sentence")
        for key, position in numbered.items():
            given, said = self.question.query.label(position), sentences[key]
            label = given or self._answers(self.scheme.sentence, said.labels, f"sentence {position + 1}")
            found.sentences[position] = label
            placed += [(position, *pair) for each in said.spans or () if (pair := self._place(each, position))]
        for position, key, said_span in placed:
            self._link(position, key, said_span)
        found.spans = self._without_strays(self._without_repeats())
        return found

    def _note(self, place: str, misfit: str) -> None:
        self.found.misfits.append(f"{printable(place[:80])}: {printable(misfit[:160])}")

    def _answers(self, attributes: tuple[Attribute, ...], said: Answers, place: str) -> dict[str, Answer]:
        """They are taken from the top of the hierarchy down, so that what hangs on a misfit goes with it."""
        known = {each.name: each for each in attributes}
        answers: dict[str, Answer] = {}
        for name in dict.fromkeys([*known, *(said or ())]):
            value, attribute = (said or {}).get(name), known.get(name)
            values = [each for each in (value if isinstance(value, list) else [value]) if each not in (None, "")]
            if len(values) > 1 and not (attribute and attribute.many):
                self._note(place, f"{name} takes one value, not a list")
                continue
            # Models write true and 5 for the values "true" and "5".
            texts = [each if isinstance(each, str) else json.dumps(each) for each in values]
            fitting = []
            for text in texts:
                faults = [message for _, message in answer_faults(attributes, answers | {name: text})]
                if (
                    len(text) > MAX_TEXT
                    or "\0" in text
                    or (attribute and attribute.topicless == text and self.review.topic)
                ):
                    faults.append(f"“{text[:40]}” cannot be the {name} here")
                if faults:
                    self._note(place, faults[0])
                else:
                    fitting.append(text)
            if fitting:
                answers[name] = tuple(fitting) if attribute and attribute.many else fitting[0]
        return tidied(answers, attributes)

    def _place(self, data: Any, position: int) -> tuple[str, _Span] | None:
        try:
            said = msgspec.convert(data, _Span, strict=False)
        except msgspec.ValidationError:
            self._note(f"sentence {position + 1}", "a span is not of the form that was asked for")
            return None
        at = self._ranges(said, self.review.sentences[position])
        if not at:
            self._note(f"“{said.quote}”", f"these words are not in sentence {position + 1}")
            return None
        span = Span("", said.type, at)
        place = span.quoted(self.review.text)
        if fault := next(SpanFaults(self.scheme, {}).of(span), None):
            self._note(place, fault[1])
            return None
        key = span_id(self.scheme, span.type, at, self.twins[span.type, span.start, span.end])
        self.twins[span.type, span.start, span.end] += 1
        attrs = self._answers(self.scheme.types[span.type].attributes, said.values, place)
        self.spans[key] = replace(span, id=key, attrs=attrs)
        for scope in (position, None):
            # An id that is used twice names neither span.
            self.ids[scope, str(said.id)] = "" if (scope, str(said.id)) in self.ids else key
        return key, said

    def _ranges(self, said: _Span, sentence: Range) -> tuple[Range, ...]:
        text, (start, end) = self.review.text, sentence
        if not said.quote:
            return ((start, start),)
        occurrence = said.occurrence or 1
        if whole := quotes.place(text, said.quote, occurrence, sentence):
            return (whole,)
        found = []
        for piece in said.quote.split(GAP):
            if not (at := quotes.place(text, piece, occurrence, (start, end))):
                return ()
            found.append(at)
            start, occurrence = at[1], 1
        return tuple(found)

    def _link(self, position: int, key: str, said: _Span) -> None:
        place = self.spans[key].quoted(self.review.text)
        for role, ends in (said.links or {}).items():
            for name in dict.fromkeys(map(str, [ends] if isinstance(ends, str) else ends or ())):
                span = self.spans[key]
                if not (end := self.ids.get((position, name), self.ids.get((None, name)))):
                    self._note(place, f"its {role} link leads to no one span")
                    continue
                linked = replace(span, links=span.links | {role: (*span.links.get(role, ()), end)})
                if fault := next(SpanFaults(self.scheme, self.spans | {key: linked}).of(linked), None):
                    self._note(place, fault[1])
                else:
                    self.spans[key] = linked

    def _without_repeats(self) -> list[Span]:
        """Models mark a target again for each opinion on it. Such copies become one span."""
        spans = list(self.spans.values())
        while True:
            firsts: dict[bytes, str] = {}
            same = {
                span.id: firsts.setdefault(msgspec.json.encode(replace(span, id=""), order="sorted"), span.id)
                for span in spans
            }
            if len(firsts) == len(spans):
                return spans
            spans = [_relinked(span, same) for span in spans if same[span.id] == span.id]

    def _without_strays(self, spans: list[Span]) -> list[Span]:
        """Those that nobody could finish a review with. The loss of one may leave another unlinked."""
        labels = tuple(self.found.sentences.get(position, {}) for position in range(self.question.positions.stop))
        work = Work("", sentences=labels, spans=tuple(spans))
        while strays := [gap for gap in expression_gaps(self.scheme, self.review, work) if gap.code in STRAYS]:
            self.found.misfits += [printable(gap.message[-240:]) for gap in strays]
            gone = {gap.span for gap in strays}
            work = with_spans(work, [span for span in work.spans if span.id not in gone])
        return list(work.spans)


def _relinked(span: Span, same: dict[str, str]) -> Span:
    return replace(
        span, links={role: tuple(dict.fromkeys(map(same.__getitem__, ends))) for role, ends in span.links.items()}
    )
