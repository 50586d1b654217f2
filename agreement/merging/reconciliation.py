"""Brings a gold set in line with a draft, and leaves alone whatever a person wrote."""

from msgspec.structs import replace

from agreement.alignment import Alignment
from agreement.merging.drafts import Draft
from agreement.merging.mentions import mention_id, relinked
from agreement.merging.origins import (
    NO_REMARK,
    as_written_span,
    is_drafted,
    is_merged,
    label_digest,
    values_fit,
    vouched,
    with_review_vouched,
    with_written,
    written_answers,
)
from agreement.merging.points import Collation, Point
from corpus.problems import SpanFaults
from corpus.provenance import Origin
from corpus.scheme.attributes import unanswered
from corpus.scheme.definition import Scheme
from corpus.values import Span, Work


def reconcile(gold: Work, draft: Draft, earlier: Work) -> Work:
    """`earlier` is gold before the present step, whose faults are not this step's to mend."""
    gold = _with_review_labels(_with_labels(gold, draft), draft)
    if not draft.collation.marked:
        return gold
    drafted = placed(gold, draft)
    old = {span.id: span for span in gold.spans}
    written = {key: span for key, span in old.items() if not is_merged(span)}
    # An annotator who gives a span another type must not thereby break a person's link to it.
    for key in {key for span in written.values() for key in _ends(span)} - written.keys():
        if key in drafted and drafted[key].type != old[key].type and mention_id(key) not in draft.decisions:
            written[key] = as_written_span(old[key])
    spans = dict(written)
    for key, span in drafted.items():
        if key not in written and span.origin:
            spans[key] = vouched(span, span.origin)
            if was := old.get(key):
                spans[key] = replace(spans[key], note=was.note, unsure=was.unsure, pinned=was.pinned)
    # A span stays for as long as a written one links to it.
    due = list(written.values())
    while due:
        for key in _ends(due.pop()):
            if key not in spans:
                spans[key] = old[key]
                due.append(old[key])
    if written:
        _drop_clashes(draft.collation.scheme, spans, {span.id: span for span in earlier.spans}, drafted)
    in_old_order = [spans[key] for key in old | spans if key in spans]
    return replace(gold, spans=tuple(in_old_order))


def placed(gold: Work, draft: Draft) -> dict[str, Span]:
    """The draft's spans under their ids in gold, without those that were deleted by hand."""
    ids = gold_ids(gold, draft)
    if list(ids.values()) == list(draft.spans):
        return draft.spans
    return {ids[key]: replace(relinked(span, ids), id=ids[key]) for key, span in draft.spans.items() if key in ids}


def gold_ids(gold: Work, draft: Draft) -> dict[str, str]:
    """A drafted span's id in gold is its own, unless gold has that span already under another.

    That is one drawn by hand on the same words, or one that a person has edited or linked to and whose mention has
    since changed.
    """
    there = {span.id for span in gold.spans}
    ids = {key: key for key in draft.spans if key in there or key not in draft.verdicts.ledger.removals}
    missing = [span for key, span in draft.spans.items() if key not in there]
    others = [span for span in gold.spans if span.id not in draft.spans]
    strays = [span for span in others if mention_id(span.id) not in draft.collation.shapes]
    if missing and strays:
        kept = {key for span in gold.spans if not is_merged(span) for key in (span.id, *_ends(span))}
        strays = [span for span in strays if span.id in kept]
        moved = [replace(span, at=span.origin.at) for span in strays if span.origin and span.origin.at]
        found = _paired(draft.collation, missing, moved)
        missing = [span for span in missing if span.id not in found]
        ids |= found | _paired(draft.collation, missing, [span for span in strays if span.id not in found.values()])
    return ids


def is_written_part(collation: Collation, gold: Work, point: Point) -> bool:
    """Whether a person wrote this one of the review's labels. One that is required, and was cleared, is merged anew."""
    if written_answers(gold).isdisjoint(point.attrs):
        return False
    return not gold.review.keys().isdisjoint(point.attrs) or not unanswered(collation.attributes(point), {})


def _paired(collation: Collation, drafted: list[Span], written: list[Span]) -> dict[str, str]:
    def may_be_one(one: Span, other: Span) -> bool:
        """An implicit span has only its values to say what it is, unless those are what a person changed."""
        is_edited = is_drafted(other) and other.origin is not None and other.origin.source == "edited"
        return not one.is_implicit or is_edited or values_fit(one, other)

    alignment = Alignment(collation.review.text, drafted, written, collation.scheme.implicit_types)
    pairs = alignment.pair(each for each in alignment.of_one_type() if may_be_one(drafted[each.a], written[each.b]))
    return {drafted[a].id: written[b].id for a, b in pairs.items()}


def _ends(span: Span) -> list[str]:
    return [key for ids in span.links.values() for key in ids]


def _drop_clashes(scheme: Scheme, spans: dict[str, Span], *sources: dict[str, Span]) -> None:
    """Written and drafted spans can meet in a link to the wrong type or in a cycle. Such a link is dropped.

    Drafted links go first, and a fault that one of the `sources` has by itself is kept.
    """
    checks, inherited = SpanFaults(scheme, spans), [SpanFaults(scheme, source) for source in sources]
    for span in sorted([span for span in spans.values() if span.links], key=is_merged, reverse=True):
        if not (faults := set(checks.of(span))):
            continue
        faults.difference_update(*[each.of(each.spans[span.id]) for each in inherited if span.id in each.spans])
        links: dict[str, tuple[str, ...]] = {}
        for role, ids in span.links.items():
            for key in ids:
                if faults.isdisjoint(checks.of(replace(span, links={role: (key,)}))):
                    links[role] = (*links.get(role, ()), key)
        if links != span.links:
            spans[span.id] = vouched(replace(span, links=links), span.origin or Origin("edited"))
            checks = SpanFaults(scheme, spans)


def _with_review_labels(gold: Work, draft: Draft) -> Work:
    collation = draft.collation
    if not collation.labelled or not (collation.review_labels or gold.review):
        return gold
    free = [point for point in collation.review_labels if not is_written_part(collation, gold, point)]
    merged = {key for point in free for key in point.attrs}
    written = written_answers(gold) - merged
    # Labels that depend on a written one stay with it.
    kept = {key for point in collation.review_labels for key in point.attrs if key not in merged} | written
    answers, origin = draft.verdicts.review_label(free)
    answers |= {key: answer for key, answer in gold.review.items() if key in kept}
    if not written:
        return with_review_vouched(replace(gold, review=answers), origin)
    return gold if answers == gold.review else with_written(replace(gold, review=answers), written)


def _with_labels(gold: Work, draft: Draft) -> Work:
    if not draft.collation.labelled:
        return gold
    labels, remarks, empty = list(gold.sentences), dict(gold.remarks), draft.empty_sentences()
    for position, old in enumerate(gold.sentences):
        if position in draft.verdicts.written:
            continue
        label, origin = draft.verdicts.label(position)
        remark = remarks.get(position, NO_REMARK)
        # With no sentence level there is no label to vouch for, and the remark is the adjudicator's own.
        nothing = (remark.nothing and not old) or position in empty
        origin = replace(origin, digest=label_digest(label, nothing)) if origin and label else None
        labels[position], remarks[position] = label, replace(remark, nothing=nothing, origin=origin)
    remarks = {position: remark for position, remark in remarks.items() if remark != NO_REMARK}
    return replace(gold, sentences=tuple(labels), remarks=remarks)
