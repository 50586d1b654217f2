"""Carries a review and its undo history over a change of scheme, with gold's decisions and origins still holding."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from agreement.merging.origins import answers_digest, digest, span_digest
from agreement.merging.renames import Renamed, rebased, renamed_origin
from corpus.edits import Change, DecisionChange, Label, ReviewChange
from corpus.provenance import Decision
from corpus.scheme.changes import History, SchemeChange, spans_in
from corpus.scheme.definition import REVIEW
from corpus.scheme.places import Place
from corpus.values import Review, Span, Work


def carried(change: SchemeChange, review: Review, histories: Sequence[History] = ()) -> tuple[Review, list[History]]:
    """`histories`, if given, are parallel to the review's sets."""
    after = _carried(change, review)
    if not any(histories):
        return after, list(histories)
    results = []
    for old, new, history in zip(review.annotations, after.annotations, histories, strict=True):
        spans = spans_in(each for batch in history for each in batch) | {span.id: span for span in old.spans}
        keys = _moved_keys(change, review) if old.decisions and history else {}
        batches = [[_decided(each, old, new, keys) for each in batch] for batch in history]
        results.append([_vouched(batch, change.edit(batch, spans), _renamed(change)) for batch in batches])
    return after, results


def _carried(change: SchemeChange, review: Review) -> Review:
    return rebased(change.old, review, change.new, change.review(review), _renamed(change))


def _renamed(change: SchemeChange) -> Renamed:
    return lambda name: change.renaming.name(Place(REVIEW, name))


def _moved_keys(change: SchemeChange, review: Review) -> dict[str, str]:
    """Where each of gold's decisions ends up. Each is sent over with its key for a reason, which shows that."""
    gold = review.gold
    if gold is None:
        return {}
    traced = replace(gold, decisions={key: replace(each, reason=key) for key, each in gold.decisions.items()})
    works = tuple(traced if work is gold else work for work in review.annotations)
    after = _carried(change, replace(review, annotations=works)).gold or traced
    return {each.reason or key: key for key, each in after.decisions.items()}  # only a dispute's key can move


def _decided(change: Change, old: Work, new: Work, keys: dict[str, str]) -> Change:
    """A change of a decision, under the key and the digests that the decision has now."""
    if not isinstance(change, DecisionChange) or change.id not in keys:
        return change
    was, now = old.decisions[change.id], new.decisions[keys[change.id]]

    def state(decision: Any) -> Any:
        if decision == was:
            return now
        if isinstance(decision, Decision) and decision.basis == was.basis:
            return replace(decision, basis=now.basis, accepted=now.accepted, rejected=now.rejected)
        return decision

    return replace(change, id=keys[change.id], before=state(change.before), after=state(change.after))


def _vouched(old: Sequence[Change], new: Sequence[Change], renamed: Renamed) -> list[Change]:
    """The batch `new`, in which an origin that vouched for a state in `old` goes on doing so."""
    earlier = {(type(each), each.id): each for each in old}
    changes = []
    for now in new:
        was = earlier[type(now), now.id]
        state = partial(_review_state, renamed) if isinstance(now, ReviewChange) else _state
        changes.append(replace(now, before=state(was.before, now.before), after=state(was.after, now.after)))
    return changes


def _review_state(renamed: Renamed, old: object, new: Any) -> Any:
    if isinstance(old, Label) and old.remark.origin and old.remark.origin.digest == digest(old.attrs):
        origin = replace(renamed_origin(old.remark.origin, renamed), digest=digest(new.attrs))
        return replace(new, remark=replace(new.remark, origin=origin))
    return new


def _state(old: object, new: Any) -> Any:
    if isinstance(old, Span) and new and old.origin and old.origin.digest == span_digest(old):
        return replace(new, origin=replace(old.origin, digest=span_digest(new)))
    if isinstance(old, Label) and old.remark.origin and old.remark.origin.digest == _digest(old):
        return replace(new, remark=replace(new.remark, origin=replace(old.remark.origin, digest=_digest(new))))
    return new


def _digest(label: Label) -> str:
    return answers_digest(label.attrs, label.remark.nothing)
