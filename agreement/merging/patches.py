"""Carries a decision over to the gold spans that were edited by hand, which reconciling leaves alone."""

from msgspec.structs import replace

from agreement.merging.drafts import Draft
from agreement.merging.mentions import relinked
from agreement.merging.origins import is_merged, span_digest, vouched
from agreement.merging.points import Point
from agreement.merging.reconciliation import gold_ids, placed
from corpus.problems import SpanFaults
from corpus.provenance import Origin
from corpus.values import Span, Work


def patch(old: Work, old_draft: Draft, new: Work, new_draft: Draft, decided: Point | None) -> tuple[Span, ...]:
    """Gold's spans, in which each written one takes the change between the two drafts and keeps the rest.

    The part that an adjudicator has just `decided` is replaced even where the drafts agree.
    """
    was, now = placed(old, old_draft), placed(new, new_draft)
    origin, taken, rejected = Origin("edited"), None, set()
    if decided:
        decision = new_draft.verdicts.ledger.decisions[decided.key]
        origin = Origin("edited", by=decision.by, reason=decision.reason)
        own = decided.mention.id if decided.mention else ""
        taken = gold_ids(new, new_draft).get(own) if decision.annotators else None
        if decided.is_shape:
            rejected = {gold_ids(old, old_draft).get(own)} - now.keys()
    spans = {span.id: span for span in old.spans}
    spans |= {key: vouched(span, span.origin) for key, span in now.items() if key not in spans and span.origin}
    kept = {key: key for key in spans if key not in rejected}
    for span in [span for span in old.spans if not is_merged(span)]:
        changed = span
        if version := now.get(span.id):
            # A span drawn by hand before the decision gains only the values and links that it lacks.
            shared = {key: value for key, value in version.attrs.items() if key in span.attrs}
            earlier = was.get(span.id) or replace(version, attrs=shared, links={})
            if decided and span.id == taken:
                earlier = _as_written(earlier, span, decided)
            changed = _patched(span, earlier, version)
            # A mix of hand edits and an annotator's version can break the scheme, and then the version stands.
            if span_digest(changed) != span_digest(span):
                checks = SpanFaults(new_draft.collation.scheme, spans | {span.id: changed})
                if any(checks.of(changed)):
                    changed = replace(version, note=span.note, unsure=span.unsure)
        changed = relinked(changed, kept)
        if span_digest(changed) != span_digest(span):
            merged_at = span.origin.at if span.origin and changed.at == span.at else ()
            spans[span.id] = vouched(changed, replace(origin, at=merged_at))
    return tuple(span for key, span in spans.items() if key in kept)


def _patched(span: Span, was: Span, now: Span) -> Span:
    """The span with whatever differs between two drafts of it."""
    attrs = {key: value for key, value in span.attrs.items() if was.attrs.get(key) == now.attrs.get(key)}
    attrs |= {key: value for key, value in now.attrs.items() if was.attrs.get(key) != value}
    links = {}
    for role in span.links | now.links:
        before, after = was.links.get(role, ()), now.links.get(role, ())
        kept = [key for key in span.links.get(role, ()) if key in after or key not in before]
        gained = [key for key in after if key not in before and key not in kept]
        if kept or gained:
            links[role] = (*kept, *gained)
    span_type = span.type if was.type == now.type else now.type
    at = span.at if was.at == now.at else now.at
    return replace(span, type=span_type, at=at, attrs=attrs, links=links)


def _as_written(draft: Span, span: Span, point: Point) -> Span:
    """The draft with the disputed part as it was written, so that patching replaces that part."""
    if point.is_shape:
        return replace(draft, type=span.type, at=span.at)
    attrs = {key: value for key, value in draft.attrs.items() if key not in point.attrs}
    attrs |= {key: span.attrs[key] for key in point.attrs if key in span.attrs}
    return replace(draft, attrs=attrs, links=draft.links | {role: span.links.get(role, ()) for role in point.roles})
