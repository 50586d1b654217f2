"""Applies a batch of changes to one annotation set.

A change gives one item's new state and, optionally, the state that the editor last saw. So a change can be merged
with what others have changed since (`corpus.conflicts`), and swapping the two states undoes it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from corpus import conflicts
from corpus.errors import Conflict, Refusal
from corpus.problems import SpanFaults
from corpus.provenance import Decision
from corpus.scheme.attributes import Answer, Attribute, answer_faults, holds, tidied, visible
from corpus.scheme.definition import REVIEW, SENTENCE, Scheme
from corpus.structure import MAX_NAME_LENGTH, check_extent
from corpus.values import Remark, Review, Span, Work

MAX_NOTE_LENGTH = 10_000


class Label(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that a set holds about one sentence, or about the whole review."""

    attrs: dict[str, Answer] = {}
    remark: Remark = Remark()


class _Change(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="item", forbid_unknown_fields=True):
    force: bool = False  # where it conflicts with a change made since `before`, this one wins


class LabelChange(_Change, frozen=True, tag="sentence"):
    id: int
    after: Label
    before: Label | UnsetType = UNSET


class ReviewChange(_Change, frozen=True, tag="review"):
    after: Label
    before: Label | UnsetType = UNSET
    id: None = None  # a set has only one


class SpanChange(_Change, frozen=True, tag="span"):
    id: str
    after: Span | None  # None deletes
    before: Span | UnsetType | None = UNSET


class DecisionChange(_Change, frozen=True, tag="decision"):
    id: str
    after: Decision | None
    before: Decision | UnsetType | None = UNSET


Change = ReviewChange | LabelChange | SpanChange | DecisionChange


def label_of(work: Work, position: int) -> Label:
    return Label(work.sentences[position], work.remarks.get(position, Remark()))


def review_label(work: Work) -> Label:
    return Label(work.review, work.review_remark or Remark())


def with_review_label(work: Work, label: Label) -> Work:
    return replace(work, review=label.attrs, review_remark=label.remark if label.remark != Remark() else None)


def apply(
    scheme: Scheme,
    review: Review,
    work: Work,
    changes: Sequence[Change],
    sentence_ids: Sequence[int] | None = None,
    restoring: bool = False,
) -> Work:
    """The set after all the changes, with hidden answers cleared and links to deleted spans dropped.

    Sentences are named by `sentence_ids`, which default to their positions. Raises Conflict or Refusal. With
    `restoring`, the batch brings back an earlier state, which may break the scheme as imported work can.
    """
    positions = {key: position for position, key in enumerate(sentence_ids or range(len(review.sentences)))}
    old = {span.id: span for span in work.spans}
    labels, remarks, spans, decisions = list(work.sentences), dict(work.remarks), dict(old), dict(work.decisions)
    for change in changes:
        if isinstance(change, LabelChange):
            if (position := positions.get(change.id)) is None:
                raise Conflict("This sentence has been split or merged since the page was opened.")
            current = Label(labels[position], remarks.get(position, Remark()))
            label = _label(scheme.sentence, _merged(scheme, change, current, "sentence's label"), current, restoring)
            labels[position] = label.attrs
            _put(remarks, position, label.remark if label.remark != Remark() else None)
        elif isinstance(change, ReviewChange):
            current = review_label(work)
            label = _merged(scheme, change, current, "review's label")
            work = with_review_label(work, _label(scheme.review, label, current, restoring))
        elif isinstance(change, SpanChange):
            merged = _merged(scheme, change, spans.get(change.id), "span")
            checked = merged and _span(scheme, review, change.id, merged)
            _put(spans, change.id, merged if restoring else checked)
        else:
            if work.kind != "gold":
                raise Refusal("Only gold holds decisions.")
            _put(decisions, change.id, _merged(scheme, change, decisions.get(change.id), "decision"))
    affected = _relink(review, old, spans)
    before, after = SpanFaults(scheme, old), SpanFaults(scheme, spans)
    for span in affected:
        # Imported work may be faulty already, and must stay editable.
        known = set(before.of(old[span.id])) if span.id in old else set()
        for fault in after.of(span):
            if fault not in known and not restoring:
                raise Refusal(f"{span.quoted(review.text)} does not fit the scheme: {fault[1]}.")
    return replace(work, sentences=tuple(labels), remarks=remarks, spans=tuple(spans.values()), decisions=decisions)


def difference(old: Work, new: Work, sentence_ids: Sequence[int] | None = None) -> list[Change]:
    """The changes that lead from one state of a set to another, each with both states."""
    changes: list[Change] = []
    if (old.review, old.review_remark) != (new.review, new.review_remark):
        changes.append(ReviewChange(review_label(new), review_label(old)))
    if old.sentences != new.sentences or old.remarks != new.remarks:
        for position, key in enumerate(sentence_ids or range(len(old.sentences))):
            if (before := label_of(old, position)) != (after := label_of(new, position)):
                changes.append(LabelChange(key, after, before))
    was, now = {span.id: span for span in old.spans}, {span.id: span for span in new.spans}
    changes += [SpanChange(name, now.get(name), was.get(name)) for name in was | now if was.get(name) != now.get(name)]
    changes += [
        DecisionChange(name, new.decisions.get(name), old.decisions.get(name))
        for name in old.decisions | new.decisions
        if old.decisions.get(name) != new.decisions.get(name)
    ]
    return changes


def inverse(changes: Sequence[Change]) -> list[Change]:
    """The batch that undoes `changes`, which must carry both states."""
    return [replace(change, after=change.before, before=change.after) for change in reversed(changes)]


def restores(changes: Sequence[Change], earlier: Sequence[Change]) -> bool:
    """Whether a batch brings back exactly the states that an earlier one replaced."""
    return {(type(change), change.id): _plain(change.after) for change in changes} == {
        (type(change), change.id): _plain(change.before) for change in earlier
    }


def _put(items: dict[Any, Any], key: object, value: object) -> None:
    if value is None:
        items.pop(key, None)
    else:
        items[key] = value


def _merged(scheme: Scheme, change: Change, current: object, what: str) -> Any:
    """The item's new state, which keeps what was changed in it elsewhere since the change's `before`."""
    before, after, now = _plain(change.before), _plain(change.after), _plain(current)
    if before is UNSET or now in (before, after):
        return change.after
    # A new or deleted item has no fields to merge, and a decision is one choice.
    if None in (before, after, now) or isinstance(change, DecisionChange):
        merged, conflicting = change.after, True
    else:
        owner = REVIEW if isinstance(change, ReviewChange) else SENTENCE
        merged, conflicting = conflicts.merge(scheme, before, change.after, now, owner)
    if conflicting and not change.force:
        raise Conflict(f"This {what} was changed elsewhere, perhaps in another tab.")
    return merged


def _plain(item: object) -> object:
    """Drops empty and repeated links, which say nothing, and the origin, which the server may set."""
    if isinstance(item, Label):
        return Label(tidied(item.attrs), replace(item.remark, origin=None))
    if isinstance(item, Span):
        links = {role: tuple(dict.fromkeys(ids)) for role, ids in item.links.items() if ids}
        return replace(item, attrs=tidied(item.attrs), links=links, origin=None)
    return item


def _without_hidden(attributes: tuple[Attribute, ...], answers: dict[str, Answer]) -> dict[str, Answer]:
    answers = tidied(answers, attributes)
    hidden = {attribute.name for attribute in attributes} - visible(attributes, answers).keys()
    return {name: value for name, value in answers.items() if name not in hidden}


def _label(attributes: tuple[Attribute, ...], new: Label, old: Label, restoring: bool) -> Label:
    _check_note(new.remark.note)
    if restoring or new.attrs == old.attrs:
        return new
    answers = _without_hidden(attributes, new.attrs)
    known = set(answer_faults(attributes, old.attrs))
    for fault in answer_faults(attributes, answers):
        if fault not in known:
            raise Refusal(f"The label does not fit the scheme: {fault[1]}.")
    return Label(answers, new.remark)


def _span(scheme: Scheme, review: Review, key: str, span: Span) -> Span:
    if span.id != key or not 0 < len(key) <= MAX_NAME_LENGTH:
        raise Refusal(f"A span needs an id of 1 to {MAX_NAME_LENGTH} characters, equal to that of its change.")
    check_extent(span, len(review.text), review.sentences)
    if any(review.text[start:end].isspace() for start, end in span.at):
        raise Refusal("A span must cover more than spaces.")
    _check_note(span.note)
    kind = scheme.types.get(span.type)
    attrs = _without_hidden(kind.attributes, span.attrs) if kind else span.attrs
    hidden = {role.name for role in kind.links if not holds(role.when, attrs)} if kind else set()
    links = {role: tuple(dict.fromkeys(ids)) for role, ids in span.links.items() if ids and role not in hidden}
    return replace(span, attrs=attrs, links=links)


def _check_note(note: str) -> None:
    if len(note) > MAX_NOTE_LENGTH:
        raise Refusal(f"A note can have at most {MAX_NOTE_LENGTH:,} characters.")


def _relink(review: Review, old: Mapping[str, Span], spans: dict[str, Span]) -> list[Span]:
    """Drops links to the spans just deleted. Returns the spans that changed, or that link to one that did."""
    touched = {key for key in old.keys() | spans.keys() if old.get(key) is not spans.get(key)}
    affected = [
        span
        for span in spans.values()
        if span.id in touched or any(not touched.isdisjoint(ids) for ids in span.links.values())
    ]
    for span in affected:
        if any(key not in spans and key not in old for ids in span.links.values() for key in ids):
            raise Conflict(f"{span.quoted(review.text)} links to a span that does not exist, or no longer does.")
        links = {role: kept for role, ids in span.links.items() if (kept := tuple(k for k in ids if k in spans))}
        spans[span.id] = replace(span, links=links)
    return [spans[span.id] for span in affected]
