"""What becomes of a person's decision when the work that it was about changes.

It is never dropped. It is renewed if no version is new and what it took is still on offer. Otherwise it reopens the
points that have taken its place, even unanimous ones. Where there are none, the span that it took stays in gold.
"""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from agreement.merging.mentions import mention_id, overlap
from agreement.merging.origins import digest, needs_values, shape_digest, values_digest, values_fit
from agreement.merging.points import LABELS, Collation, Point
from corpus.ledger import Ledger, Removal
from corpus.provenance import Decision
from corpus.values import Span, Work


class Lapse(Struct, frozen=True):
    """A person's decision or removal that does not fit the present work."""

    key: str
    record: Decision | Removal
    successors: list[Point]  # the points in its place that a person has yet to settle


def lapses(collation: Collation, ledger: Ledger) -> list[Lapse]:
    def is_settled(point: Point) -> bool:
        decision = ledger.decisions.get(point.key)
        if decision and not decision.rule and collation.holds(point, decision):
            return True
        return point.mention is not None and point.mention.id in ledger.removals

    return [
        Lapse(key, record, [each for each in _successors(collation, key, record) if not is_settled(each)])
        for key, record in _lapsed(collation, ledger)
    ]


def carried_over(collation: Collation, ledger: Ledger, gold: Work) -> Ledger:
    """The ledger for changed work: people's records renewed where they can be, and others dropped where moot."""
    ledger = _completed(ledger, gold)
    decisions = {key: each for key, each in ledger.decisions.items() if _still_matters(collation, key, each)}
    found = [lapse for lapse in lapses(collation, replace(ledger, decisions=decisions)) if len(lapse.successors) == 1]
    removals = dict(ledger.removals)
    renewals = defaultdict(list)  # by successor
    for lapse in found:
        if isinstance(lapse.record, Decision):
            (point,) = lapse.successors
            renewals[point.key].append((lapse.key, _renewed(collation, lapse.record, point)))
    moved: dict[str, str] = {}  # the keys of the renewed decisions, old → new
    for key, rivals in renewals.items():
        old, renewed = rivals[0]
        # Decisions that meet on one point must agree on it.
        if renewed and all(each and each.annotators == renewed.annotators for _, each in rivals):
            if old not in moved.values():
                del decisions[old]
            decisions[key], moved[old] = renewed, key
    for lapse in found:
        (point,), record, mention = lapse.successors, lapse.record, mention_id(lapse.key)
        if isinstance(record, Removal) and (point.key == moved.get(mention) or _rejects_all(record, point)):
            removals[lapse.key.replace(mention, point.key)] = removals.pop(lapse.key)
    return replace(ledger, decisions=decisions, removals=removals)


def superseded(ledger: Ledger, found: list[Lapse], point: Point) -> Ledger:
    """The ledger without the lapsed records that wait only for this point, which a person is now deciding."""
    ended = [lapse for lapse in found if [each.key for each in lapse.successors] == [point.key]]
    decisions = {lapse.key for lapse in ended if isinstance(lapse.record, Decision)}
    return ledger.without(decisions, {lapse.key for lapse in ended if isinstance(lapse.record, Removal)})


def orphans(before: Work, after: Work, asked: list[Point]) -> set[str]:
    """The spans that a person had decided on, that merging would drop, and that none of the `asked` points is about."""
    decided = {mention_id(key) for key, decision in Ledger.of(before).decisions.items() if decision.is_personal}
    ids = {span.id for span in after.spans}
    dropped = [span for span in before.spans if mention_id(span.id) in decided and span.id not in ids]
    offered = [span for point in asked if point.mention for span in point.mention.spans.values()]

    def is_accounted_for(span: Span) -> bool:
        heirs = [each for each in after.spans if (each.type, each.at) == (span.type, span.at)]
        heirs += [each for each in offered if overlap(span.at, each.at)]
        if needs_values(span, before.spans):
            return any(each.type == span.type and values_fit(span, each) for each in heirs)
        return bool(heirs)

    return {span.id for span in dropped if not is_accounted_for(span)}


def _lapsed(collation: Collation, ledger: Ledger) -> Iterator[tuple[str, Decision | Removal]]:
    """Nothing lapses on a level that the annotators are still working on."""
    for key, decision in ledger.decisions.items():
        if decision.is_personal and (collation.labelled if key.startswith(LABELS) else collation.marked):
            point = collation.point(key)
            if point is None or not collation.holds(point, decision):
                yield key, decision
    for key, removal in ledger.removals.items():
        if removal.at and collation.marked and mention_id(key) not in collation.shapes:
            yield key, removal


def _successors(collation: Collation, key: str, record: Decision | Removal) -> list[Point]:
    """The points that stand where the record's own did."""
    if key in collation.points:
        return [collation.points[key]]
    if key.startswith(LABELS):
        return []
    if mention_id(key) in collation.shapes:  # the spans have another type, and so other details
        return [collation.shapes[mention_id(key)]]
    near = [each.id for each in collation.mentions if any(overlap(span.at, record.at) for span in each.spans.values())]
    _, _, part = key.partition(" ")
    details = [point for each in near if (point := collation.points.get(f"{each} {part}"))]
    candidates = details or [collation.shapes[each] for each in near]
    # Spans can nest, and those that hold a version which the person saw are the ones that were meant.
    seen = {*record.rejected, *(record.accepted if isinstance(record, Decision) else ())} - {digest(None)}
    familiar = [point for point in candidates if not seen.isdisjoint(_digests(collation, point))]
    return familiar or candidates


def _digests(collation: Collation, point: Point) -> Iterator[str]:
    """All by which a decision or a removal may know one of its versions."""
    for name in point.voters:
        yield from collation.version_digests(point, name)
    if point.mention and point.is_shape:
        yield from map(values_digest, point.mention.spans.values())


def _renewed(collation: Collation, decision: Decision, point: Point) -> Decision | None:
    """The same decision on the point as it is now, if that leaves nothing to judge."""
    accepted, rejected = set(decision.accepted), set(decision.rejected)
    offered: set[str] = set()
    taken = []
    for version in point.versions:
        digests = [set(collation.version_digests(point, name)) for name in version]
        offered.update(*digests)
        if all(each & accepted and not each & rejected for each in digests):
            taken.append(version[0])
        elif not all(each & rejected and not each & accepted for each in digests):
            return None
    # With no version taken, gold keeps the values and links that they share, so it depends on every one of them.
    shares = point.type or point.attrs or any(each.many for each in collation.attributes(point))
    needed = rejected if shares and not accepted else accepted
    if not needed <= offered or len(taken) > len(accepted):
        return None
    renewed = collation.bound(point, replace(decision, annotators=tuple(taken)))
    return replace(renewed, accepted=decision.accepted, rejected=decision.rejected)


def _rejects_all(removal: Removal, point: Point) -> bool:
    spans = point.mention.spans.values() if point.mention else ()
    return all(shape_digest(span) in removal.rejected or values_digest(span) in removal.rejected for span in spans)


def _still_matters(collation: Collation, key: str, decision: Decision) -> bool:
    if key.startswith(LABELS) and key not in collation.points:
        return False  # the attribute is gone, or a new cut of the sentence asks everyone for its labels again
    if decision.is_personal or not (key.startswith(LABELS) or collation.marked):
        return True
    # A hand edit that settled a reopened point has the lapsed decision's place, and need not face a difference.
    return key in (collation.points if decision.compared else collation.differences)


def _completed(ledger: Ledger, gold: Work) -> Ledger:
    """Fills in the place and the annotators where a person's record lacks them, as in files of version 0.1.0."""
    merged = ledger.merge.annotators if ledger.merge else ()
    places = {span.id: span.at for span in gold.spans}
    decisions, removals = dict(ledger.decisions), dict(ledger.removals)
    for key, decision in decisions.items():
        if decision.is_personal and not decision.compared:
            decisions[key] = replace(decision, at=places.get(mention_id(key), ()), compared=merged)
    for key, removal in removals.items():
        if not removal.imported and not removal.compared:
            removals[key] = replace(removal, compared=merged)
    return replace(ledger, decisions=decisions, removals=removals)
