"""One change of scheme, and what it makes of annotations and of edits that were made before it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from corpus.edits import Change, DecisionChange, Label, ReviewChange
from corpus.scheme.attributes import Answer, Answers, Attribute, remembered, tidied, values_of
from corpus.scheme.definition import REVIEW, SENTENCE, Scheme, SpanType
from corpus.scheme.misfits import Misfits, Reason
from corpus.scheme.places import Place, attributes_of
from corpus.scheme.renames import Renaming
from corpus.stages import SHARED_GATES
from corpus.values import Review, Span, Work

History = list[list[Change]]  # the batches of one set, oldest first


class SchemeChange:
    """A renaming, and then the step to `new`.

    The misfits at the places in `drops` are deleted. Any other stays, as a fault that is listed, so this never fails.
    """

    def __init__(self, renaming: Renaming, new: Scheme, drops: Iterable[Place] = ()) -> None:
        self.renaming, self.old, self.new = renaming, renaming.old, new
        self.drops = tuple(drops)
        self.misfits = Misfits(renaming, new)
        self._answers = remembered(self._carried_answers)
        # One value becomes a list of one, or the reverse, wherever an attribute that takes many is involved.
        self._reshapes = any(each.many for scheme in (self.old, new) for own in scheme.owners.values() for each in own)

    @property
    def touches_reviews(self) -> bool:
        """Nothing that is stored about a review depends on wording, colours or keys."""
        return bool(self.renaming) or _structure(self.old) != _structure(self.new)

    def review(self, review: Review) -> Review:
        """Gold's digests are left as they were: `agreement.merging.scheme_changes` completes this."""
        review = replace(review, annotations=tuple(map(self._work, review.annotations)))
        is_shut = review.gate in SHARED_GATES and review.opened is None
        if is_shut and self.old.evaluative and not self.new.evaluative:
            return replace(review, gate="own")  # it would find no sentence to open
        return review

    def edit(self, changes: Sequence[Change], spans: Mapping[str, Span]) -> list[Change]:
        """An earlier batch, without what has come to nothing. `spans` are those that it may link to, as they were."""
        spans = {**spans, **spans_in(changes)}
        carried: list[Change] = []
        for change in changes:
            owner = REVIEW if isinstance(change, ReviewChange) else SENTENCE
            before, after = self._state(owner, change.before, spans), self._state(owner, change.after, spans)
            if before != after or isinstance(change, DecisionChange):
                carried.append(replace(change, before=before, after=after))
        return carried

    def _state(self, owner: str, state: object, spans: Mapping[str, Span]) -> Any:
        if isinstance(state, Label):
            return replace(state, attrs=self._answers(owner, state.attrs))
        return self._span(state, spans) if isinstance(state, Span) else state

    def _work(self, work: Work) -> Work:
        if not (self.renaming or self.drops or self._reshapes):
            return work
        spans = {span.id: span for span in work.spans}
        return replace(
            work,
            review=self._answers(REVIEW, work.review),
            sentences=tuple([self._answers(SENTENCE, label) for label in work.sentences]),
            spans=tuple(filter(None, [self._span(span, spans) for span in work.spans])),
        )

    def _carried_answers(self, owner: str, answers: Answers) -> dict[str, Answer]:
        renamed = self.renaming.answers(owner, self._kept(owner, answers))
        if not self._reshapes:
            return renamed
        attributes = attributes_of(self.new, self.renaming.name(Place(owner)))
        lone = {each.name: values[0] for each in attributes if len(values := values_of(renamed.get(each.name))) == 1}
        return tidied(renamed | lone, attributes)

    def _span(self, span: Span, spans: Mapping[str, Span]) -> Span | None:
        if self._drops(span):
            return None
        links = self.renaming.links(span.type, self._kept_links(span, spans) if self.drops else span.links)
        kind = self.renaming.name(Place(span.type))
        return replace(span, type=kind, attrs=self._answers(span.type, span.attrs), links=links)

    def _kept_links(self, span: Span, spans: Mapping[str, Span]) -> dict[str, tuple[str, ...]]:
        lost = {
            (role, end)
            for (role, end), (place, reason) in self.misfits.in_links(span, spans).items()
            if place in self.drops or (reason == Reason.FOLLOWS and self._kept(span.type, span.attrs) != span.attrs)
        }
        links = {}
        for role, ends in span.links.items():
            kept = [end for end in ends if (role, end) not in lost and not self._drops(spans.get(end))]
            if kept:
                links[role] = tuple(kept)
        return links

    def _drops(self, span: Span | None) -> bool:
        if span is None or Place(span.type) not in self.drops:
            return False
        return self.misfits.is_gone(span.type) or self.misfits.needs_words(span)

    def _kept(self, owner: str, answers: Answers) -> Answers:
        """Without the answers that are dropped, and those that were asked only because of them."""
        found = self.misfits.in_answers(owner, answers) if self.drops else ()
        lost = {place for place, _ in found if place in self.drops}
        if not lost:
            return answers
        lost.update(place for place, reason in found if reason == Reason.FOLLOWS)
        kept: dict[str, Answer] = {}
        for name, answer in answers.items():
            values = tuple(value for value in values_of(answer) if Place(owner, name, value) not in lost)
            if values and Place(owner, name) not in lost:
                kept[name] = answer if isinstance(answer, str) else values
        return kept


def spans_in(changes: Iterable[Change]) -> dict[str, Span]:
    """The last state of each span that these changes touch."""
    states = [state for change in changes for state in (change.before, change.after)]
    return {state.id: state for state in states if isinstance(state, Span)}


def without_loose_links(changes: Sequence[Change], present: Collection[str]) -> list[Change]:
    """A batch without its links to spans that are neither in it nor `present`, as is left by dropping their type."""
    known = {*present, *spans_in(changes)}

    def tied(state: object) -> Any:
        if not isinstance(state, Span):
            return state
        links = {role: tuple(end for end in ends if end in known) for role, ends in state.links.items()}
        return replace(state, links={role: ends for role, ends in links.items() if ends})

    return [replace(change, before=tied(change.before), after=tied(change.after)) for change in changes]


def _structure(scheme: Scheme) -> Scheme:
    def bare(owner: str, attributes: tuple[Attribute, ...]) -> list[Attribute]:
        return [replace(each, title="", guidance="", definitions={}) for each in attributes]

    def bare_type(kind: SpanType) -> SpanType:
        links = tuple(replace(role, title="", guidance="") for role in kind.links)
        return replace(kind, title="", short="", colour="", guidance="", links=links)

    spans = tuple(map(bare_type, scheme.spans))
    return replace(scheme, name="", spans=spans, shortcuts=()).with_attributes(bare)
