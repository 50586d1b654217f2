"""Carries a review and its undo history over a change of scheme, which renames what gold's digests were made from."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from agreement.merging.origins import digest, label_digest, span_digest
from agreement.merging.points import Collation, Point
from corpus.edits import Change, DecisionChange, Label, ReviewChange, label_of, review_label, with_review_label
from corpus.ledger import Ledger
from corpus.provenance import Decision
from corpus.scheme.changes import History, SchemeChange, spans_in
from corpus.scheme.definition import REVIEW
from corpus.scheme.places import Place
from corpus.values import GOLD, Review, Span, Work


def carried(change: SchemeChange, review: Review, histories: Sequence[History] = ()) -> tuple[Review, list[History]]:
    """Every decision and origin that held goes on holding. `histories`, if given, are parallel to the review's sets."""
    carrier = _Carrier(change, review)
    after = carrier.new
    if review.gold and after.gold:
        after = after.with_work(carrier.gold(review.gold, after.gold))
    if not any(histories):
        return after, list(histories)
    return after, [carrier.history(*each) for each in zip(review.annotations, histories, strict=True)]


def gist(changes: Sequence[Change]) -> list[str]:
    """What a batch leads to, apart from the digests and keys that a change of scheme makes anew."""
    states: list[object] = []
    for change in changes:
        if isinstance(change, DecisionChange):
            states.append(change.after and replace(change.after, basis="", accepted=(), rejected=()))
        elif isinstance(change.after, Label):
            states.append((change.id, change.after.attrs, replace(change.after.remark, origin=None)))
        else:
            states.append((change.id, change.after and replace(change.after, origin=None)))
    return sorted(map(digest, states))


class _Carrier:
    def __init__(self, change: SchemeChange, review: Review) -> None:
        self.change, self.old, self.new = change, review, change.review(review)
        self._ledger = Ledger.of(review.gold) if review.gold else Ledger()

    def gold(self, old: Work, new: Work) -> Work:
        was = {span.id: span for span in old.spans}
        spans = tuple([self._vouched(was[span.id], span) for span in new.spans])
        remarks = {at: self._vouched(label_of(old, at), label_of(new, at)).remark for at in new.remarks}
        new = with_review_label(new, self._vouched(review_label(old), review_label(new), of_review=True))
        return replace(new, spans=spans, remarks=remarks, decisions=self._decisions(new.decisions))

    def history(self, work: Work, history: History) -> History:
        spans = spans_in(each for batch in history for each in batch) | {span.id: span for span in work.spans}
        batches = []
        for batch in history:
            old = {(type(each), each.id): each for each in batch}
            batches.append([self._edit(old[type(new), new.id], new) for new in self.change.edit(batch, spans)])
        return batches

    def _edit(self, old: Change, new: Change) -> Change:
        if not isinstance(old, DecisionChange):
            of_review = isinstance(old, ReviewChange)
            before = self._vouched(old.before, new.before, of_review)
            return replace(new, before=before, after=self._vouched(old.after, new.after, of_review))
        key, states = old.id, {}
        for name, state in (("before", old.before), ("after", old.after)):
            for moved, decision in self._decisions({old.id: state} if state else {}).items():
                key, states[name] = moved if moved != old.id else key, decision
        return replace(old, id=key, **states)

    def _vouched(self, old: object, new: Any, of_review: bool = False) -> Any:
        """A span's or label's new state, whose origin vouches for it if it did for the old."""
        if isinstance(old, Span) and new and old.origin and old.origin.digest == span_digest(old):
            return replace(new, origin=replace(old.origin, digest=span_digest(new)))
        if isinstance(old, Label) and (origin := old.remark.origin) and origin.digest == _digest(old, of_review):
            written = tuple(sorted(set(map(self._renamed, origin.attributes))))
            origin = replace(origin, digest=_digest(new, of_review), attributes=written)
            return replace(new, remark=replace(new.remark, origin=origin))
        return new

    def _decisions(self, stored: dict[str, Decision]) -> dict[str, Decision]:
        """Takes and gives entries of `Work.decisions`."""
        if not (stored and self._ledger.merge):
            return stored
        ledger = Ledger.of(Work(GOLD, decisions=stored))
        merge = ledger.merge
        if merge and merge.basis == self._before.basis:
            merge = replace(merge, basis=self._after.basis)
        ledger = Ledger(merge, self._rebound(ledger.decisions), ledger.removals, self._rebound(ledger.votes))
        return ledger.written_to(Work(GOLD)).decisions

    def _rebound(self, records: dict[str, Decision]) -> dict[str, Decision]:
        before, after = self._before, self._after
        held = [key for key, each in records.items() if key in before.points and before.holds(before.points[key], each)]
        decisions = {key: each for key, each in records.items() if key not in held}
        for key in held:
            successor = self._successors.get(key) or after.points.get(key)
            # A mapping that has made two answers one dissolves their dispute.
            if successor and (not successor.is_unanimous or before.points[key].is_unanimous):
                decisions[successor.key] = after.bound(successor, records[key])
        return decisions

    def _renamed(self, attribute: str) -> str:
        """Of the review."""
        return self.change.renaming.name(Place(REVIEW, attribute))

    @cached_property
    def _before(self) -> Collation:
        return Collation(self.change.old, self.old, self._ledger.judged())

    @cached_property
    def _after(self) -> Collation:
        return Collation(self.change.new, self.new, self._ledger.judged())

    @cached_property
    def _successors(self) -> dict[str, Point]:
        """Old key → new point."""
        before, after = self._before, self._after
        found = _lined_up(before.points, after.points) | _lined_up(before.differences, after.differences)
        labels = {name: point for point in after.review_labels for name in point.attrs}
        for point in before.review_labels:
            if successor := labels.get(self._renamed(point.attrs[0])):
                found[point.key] = successor
        return found


def _digest(label: Label, of_review: bool) -> str:
    return digest(label.attrs) if of_review else label_digest(label.attrs, label.remark.nothing)


def _lined_up(before: dict[str, Point], after: dict[str, Point]) -> dict[str, Point]:
    """Old key → new point, for each sentence or mention that has as many points as it had."""
    found: dict[str, Point] = {}
    successors = _by_place(after)
    for place, points in _by_place(before).items():
        if len(points) == len(successors[place]):
            found |= {old.key: new for old, new in zip(points, successors[place], strict=True)}
    return found


def _by_place(points: dict[str, Point]) -> dict[str, list[Point]]:
    places = defaultdict(list)
    for point in points.values():
        places[point.mention.id if point.mention else point.key].append(point)
    return places
