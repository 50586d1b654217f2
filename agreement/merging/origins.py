"""Tells the gold items that merging made from those that a person wrote, and records who wrote them."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from hashlib import blake2b

import msgspec
from msgspec.structs import replace

from corpus.ledger import Ledger, Removal
from corpus.provenance import UNDECIDED, Origin, Source
from corpus.scheme.attributes import Answer, Answers
from corpus.values import Range, Remark, Span, Work

NO_REMARK = Remark()
_MERGED: tuple[Source, ...] = (*UNDECIDED, "decision", "rule")
_MENTION_ID = re.compile("g[0-9a-f]{10}")
_encode = msgspec.json.Encoder(order="sorted").encode


def digest(value: object) -> str:
    return blake2b(_encode(value), digest_size=5).hexdigest()


def span_digest(span: Span) -> str:
    links = {role: sorted(ids) for role, ids in span.links.items() if ids} if span.links else {}
    return digest((span.type, span.at, span.attrs, links))


def shape_digest(span: Span) -> str:
    return digest((span.type, span.at))


def values_digest(span: Span) -> str:
    """Tells apart the spans of one type that stand on the same words, or are implicit in the same sentence."""
    return digest((span.type, span.at, span.attrs))


def needs_values(span: Span, spans: Iterable[Span]) -> bool:
    """Whether its place does not say which span it is."""
    return span.is_implicit or any(
        each.id != span.id and (each.type, each.at) == (span.type, span.at) for each in spans
    )


def values_fit(one: Span, other: Span) -> bool:
    """Whether no attribute has different answers in the two."""
    return all(other.attrs.get(name, answer) == answer for name, answer in one.attrs.items())


def label_digest(label: Answers, nothing: bool) -> str:
    """Of a sentence's label, and of whether it is said to have nothing to mark."""
    return _label_digest(nothing, *label.items())


@lru_cache(maxsize=1024)  # a study has few different labels
def _label_digest(nothing: bool, *answers: tuple[str, Answer]) -> str:
    return digest((dict(answers), nothing))


def remark_of(work: Work, position: int) -> Remark:
    return work.remarks.get(position, NO_REMARK)


def review_origin(work: Work) -> Origin | None:
    return work.review_remark.origin if work.review_remark else None


def is_drafted(span: Span) -> bool:
    """Whether merging put this span in gold, whatever has become of it since."""
    return _MENTION_ID.match(span.id) is not None


def is_merged(span: Span) -> bool:
    """Whether merging made this span and nobody has changed it since. Any other span is never overwritten."""
    return span.origin is not None and span.origin.source in _MERGED and span.origin.digest == span_digest(span)


def is_written(gold: Work, position: int) -> bool:
    """Whether this sentence's label was written by hand or imported."""
    if not (label := gold.sentences[position]):
        return False
    remark = remark_of(gold, position)
    origin = remark.origin
    return origin is None or origin.source not in _MERGED or origin.digest != label_digest(label, remark.nothing)


def written_answers(gold: Work) -> set[str]:
    """Which of the review's labels were written or cleared by hand, or imported. Merging keeps the others."""
    origin = review_origin(gold)
    if origin and origin.digest == digest(gold.review) and (origin.attributes or origin.source in _MERGED):
        return set(origin.attributes)
    return set(gold.review)


def with_written(gold: Work, names: Collection[str]) -> Work:
    """Gold in which only these of the review's labels count as written. With none, reconciling gives the origin."""
    origin = (review_origin(gold) or Origin("edited")) if names else Origin("agreed")
    return with_review_vouched(gold, replace(origin, attributes=tuple(sorted(names))))


def with_review_vouched(gold: Work, origin: Origin | None) -> Work:
    return _with_review_origin(gold, origin and replace(origin, digest=digest(gold.review)))


def _with_review_origin(gold: Work, origin: Origin | None) -> Work:
    remark = replace(gold.review_remark or Remark(), origin=origin)
    return replace(gold, review_remark=remark if remark != Remark() else None)


def vouched(span: Span, origin: Origin) -> Span:
    return replace(span, origin=replace(origin, digest=span_digest(span)))


def as_written(gold: Work) -> Work:
    """Gold that merging will not overwrite. Its origins still say where each item came from."""
    remarks = {position: replace(each, origin=_loose(each.origin)) for position, each in gold.remarks.items()}
    gold = _with_review_origin(gold, _loose(review_origin(gold)))
    return replace(gold, spans=tuple(map(as_written_span, gold.spans)), remarks=remarks, decisions={})


def as_written_span(span: Span) -> Span:
    return replace(span, origin=_loose(span.origin))


def _loose(origin: Origin | None) -> Origin | None:
    return origin and replace(origin, digest="")


def stamp(old: Work, new: Work, by: str) -> Work:
    """Gold after an edit, with `by` as the origin of whatever changed.

    An item whose origin vouches for its new content keeps it, which is how undo restores one.
    """
    edited = Origin("edited", by=by)
    stamped = replace(new, spans=_stamped_spans(old, new, edited), remarks=_stamped_remarks(old, new, edited))
    stamped = _with_review_stamped(old, stamped, edited)
    # A batch that changes decisions makes or undoes one, and what it deletes was not deleted by hand.
    return _with_removals(old, stamped, by) if new.decisions == old.decisions else stamped


def _stamped_spans(old: Work, new: Work, edited: Origin) -> tuple[Span, ...]:
    before = {span.id: span for span in old.spans}
    spans = []
    for span in new.spans:
        was = before.get(span.id)
        if span is was or (span.origin and span.origin.digest == span_digest(span)):
            spans.append(span)
        elif was and span_digest(was) == span_digest(span):
            spans.append(replace(span, origin=was.origin))
        else:
            spans.append(vouched(span, replace(edited, at=_merged_at(was, span) if was else ())))
    return tuple(spans)


def _merged_at(was: Span, now: Span) -> tuple[Range, ...]:
    """Where merging had put a span that is elsewhere now. By that place it is known when its mention's id changes."""
    at = (was.origin and was.origin.at) or was.at
    return at if at != now.at and is_drafted(now) else ()


def _with_review_stamped(old: Work, new: Work, edited: Origin) -> Work:
    origin = review_origin(new)
    if origin and origin.digest == digest(new.review):
        return new
    changed = {name for name in old.review | new.review if old.review.get(name) != new.review.get(name)}
    if not changed:
        return _with_review_origin(new, review_origin(old))
    # With no label left, merging takes over again, as it does for a sentence.
    written = tuple(sorted(written_answers(old) | changed))
    return with_review_vouched(new, replace(edited, attributes=written) if new.review else None)


def _stamped_remarks(old: Work, new: Work, edited: Origin) -> dict[int, Remark]:
    remarks = dict(new.remarks)
    for position, label in enumerate(new.sentences):
        remark, earlier = remark_of(new, position), remark_of(old, position)
        if remark == earlier and label == old.sentences[position]:
            continue
        now, before = label_digest(label, remark.nothing), label_digest(old.sentences[position], earlier.nothing)
        if not (remark.origin and remark.origin.digest == now):
            origin = earlier.origin if now == before else replace(edited, digest=now)
            remarks[position] = replace(remark, origin=origin if label else None)
    return {position: remark for position, remark in remarks.items() if remark != Remark()}


def _with_removals(old: Work, new: Work, by: str) -> Work:
    """Records the spans that an edit deleted, and forgets those that it brought back."""
    before, after = {span.id: span for span in old.spans}, {span.id for span in new.spans}
    if before.keys() == after or (ledger := Ledger.of(new)).merge is None:
        return new
    returned = after - before.keys()
    removals = {key: each for key, each in ledger.removals.items() if key not in returned}
    for key in sorted(before.keys() - after):
        # Deleting a span that was drawn by hand says nothing against the annotators' spans on those words.
        span = before[key]
        rejected = values_digest(span) if needs_values(span, old.spans) else shape_digest(span)
        removal = Removal(by, span.at, ledger.merge.annotators, (rejected,))
        removals[key] = removal if is_drafted(span) else Removal(by)
    return replace(ledger, removals=removals).written_to(new)
