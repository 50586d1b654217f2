"""Merges a review's annotators into its gold, lists the disputes, and applies decisions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from msgspec.structs import replace

from agreement.merging import lapses
from agreement.merging.drafts import Draft
from agreement.merging.origins import (
    as_written,
    as_written_span,
    is_merged,
    is_written,
    remark_of,
    review_origin,
    shape_digest,
    values_digest,
    with_written,
    written_answers,
)
from agreement.merging.patches import patch
from agreement.merging.points import Collation, Point
from agreement.merging.reconciliation import gold_ids, is_written_part, placed, reconcile
from agreement.merging.weights import Weights
from corpus import edits
from corpus.errors import Conflict, Refusal
from corpus.ledger import Ledger, Merge, Removal
from corpus.provenance import Choice, Decision, Origin, Policy
from corpus.scheme.attributes import unanswered
from corpus.scheme.definition import Scheme
from corpus.values import GOLD, Review, Span, Work


class Adjudication:
    """One review's disputes against one state of its gold. The methods return the next state and change nothing."""

    def __init__(
        self, scheme: Scheme, review: Review, gold: Work | None = None, collation: Collation | None = None
    ) -> None:
        self.scheme, self.review = scheme, review
        self.gold = gold or review.gold or Work(GOLD, "gold", sentences=({},) * len(review.sentences))
        self.collation = collation or Collation(scheme, review, self.ledger.judged())

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger.of(self.gold)

    @cached_property
    def draft(self) -> Draft:
        return Draft(self.collation, self.gold)

    @cached_property
    def disputes(self) -> list[Point]:
        """Settled and open ones, in the order of adjudication. The details of a deleted span are in no dispute."""
        if self.is_foreign:
            return []
        deleted = self.ledger.removals.keys() - {span.id for span in self.gold.spans}
        return [each for each in self.draft.disputes if not (each.type and each.mention and each.mention.id in deleted)]

    @cached_property
    def open(self) -> list[Point]:
        return [each for each in self.disputes if each.key not in self.draft.decisions]

    @cached_property
    def reopened(self) -> set[str]:
        """The keys of the open disputes that were settled before the annotators or their work changed."""
        settled_before = self.draft.verdicts.reopened | self.ledger.decisions.keys()
        return {each.key for each in self.open} & settled_before

    @property
    def confidence(self) -> float | None:
        """Under weighted gold: that of the least sure open dispute or, with none, of the least sure vote taken."""
        if self.ledger.policy != "weighted" or self.is_foreign:
            return None
        votes = self.ledger.votes
        if self.open:
            return min((votes[each.key].confidence or 0) if each.key in votes else 0 for each in self.open)
        undecided = [vote for key, vote in votes.items() if vote.annotators and key not in self.draft.decisions]
        return min((vote.confidence or 0 for vote in undecided), default=1)

    @property
    def is_final(self) -> bool:
        return "expression" in self.gold.finished

    @property
    def is_foreign(self) -> bool:
        """Whether this is finished gold that was made elsewhere, or from work that is absent or has been withdrawn.

        Work that is set aside was at fault, so gold that was made from it has to follow.
        """
        merge = self.ledger.merge
        if not self.is_final:
            return False
        present = {work.by for work in self.review.annotators if work.aside or not work.withdrawn}
        return merge is None or not set(merge.annotators) <= present

    def with_gold(self, gold: Work) -> "Adjudication":
        return self if gold == self.gold else Adjudication(self.scheme, self.review, gold, self.collation)

    def merged(self, majority: bool | None = None, weights: Weights | None = None) -> "Adjudication":
        """Puts in gold what the annotators agree on, and follows whatever they have changed since.

        Finished gold that was made elsewhere is left as it is. Our own is reopened if a change touches it.
        """
        collation, ledger, merge = self.collation, self.ledger, self.ledger.merge
        if not collation.labelled or self.is_foreign:
            return self
        work_changed = merge is None or merge.basis != collation.basis
        if self.is_final and not (collation.marked and work_changed):
            return self
        policy: Policy = "weighted" if weights else "majority" if majority else "unanimous"
        if merge and (self.is_final or (majority is None and weights is None)):
            policy = merge.policy  # finished gold keeps its policy, and so does imported gold until another is chosen
        if work_changed:
            ledger = lapses.carried_over(collation, ledger, self.gold)
        ledger = replace(ledger, merge=self._merge(policy), votes=self._votes(weights) if policy == "weighted" else {})
        after = self.with_gold(ledger.written_to(self.gold))._reconciled()._settled_by_hand()
        if work_changed and merge:
            after = after._with_orphans_of(self.gold)
        if after.gold.finished and not after.open and _content(after.gold) == _content(self.gold):
            return after
        return after._unfinished()

    def adopted(self) -> "Adjudication":
        """Opens finished gold from elsewhere for editing. It has settled every dispute, and nothing is added to it."""
        collation, merge = self.collation, self.ledger.merge
        if merge and set(merge.annotators) <= collation.compared.keys():
            return self  # its annotators were only withdrawn, and people's decisions on their work still stand
        gold = as_written(self.gold)
        if not collation.labelled:
            return self.with_gold(gold)
        decisions = {key: self.decision(each, "imported") for key, each in collation.differences.items()}
        ledger = Ledger(self._merge("unanimous"), decisions)
        held, removals = set(map(shape_digest, gold.spans)), {}
        for key, span in Draft(collation, ledger.written_to(gold)).spans.items():
            left_out = Removal(at=span.at, rejected=(shape_digest(span),), imported=True)
            removals[key] = Removal(imported=True) if shape_digest(span) in held else left_out
        return self.with_gold(replace(ledger, removals=removals).written_to(gold))

    def decision(self, point: Point, choice: Choice, taken: Sequence[str] = (), **details: str) -> Decision:
        """`details` are who made it, why, and by which rule."""
        return self.collation.bound(point, replace(Decision(choice, tuple(taken)), **details))

    def allows_several(self, point: Point) -> bool:
        """Whether gold can hold more than one version: two spans, two sets of links, or two lists of values."""
        if self.collation.mixes(point):
            return True
        if point.mention is None or point.attrs or point.is_unanimous:
            return False
        if point.is_shape:
            return point.kind != "only one annotator"
        span_type = self.scheme.types.get(point.type)
        roles = span_type.links if span_type else ()
        return not any(role.single for role in roles if role.name in point.roles)

    def decide(self, key: str, taken: Sequence[str], by: str, reason: str = "") -> "Adjudication":
        """Takes these annotators' versions, or with none of them neither. Spans edited by hand take just the change."""
        point = next((each for each in self.disputes if each.key == key), None)
        if point is None:
            raise Conflict("This dispute no longer exists, because the work or an earlier decision has changed.")
        if len(reason) > edits.MAX_NOTE_LENGTH:
            raise Refusal(f"A reason can have at most {edits.MAX_NOTE_LENGTH:,} characters.")
        taken = [name for name in taken if name in point.voters]
        decision = self.decision(point, "take" if taken else "neither", taken, by=by, reason=reason)
        versions = [each for each in point.versions if each[0] in decision.annotators]
        if point.mention and point.is_shape:
            versions = [each for each in versions if each[0] in point.mention.spans]
        if len(versions) > 1 and not self.allows_several(point):
            raise Refusal("Gold can hold only one of these versions.")
        ledger = lapses.superseded(self.ledger, self.draft.verdicts.lapses, point)
        ledger = replace(ledger, decisions=ledger.decisions | {key: decision})
        if versions:
            ledger = self._revived(ledger, point, decision)
        return self._overruling(point, decision)._patched(ledger, point)

    def decide_span(self, key: str, taken: Sequence[str], by: str, reason: str = "") -> "Adjudication":
        """Decides a dispute, and the other open ones about the same span in the same way."""
        result = self.decide(key, taken, by, reason)
        while others := [each for each in result.siblings(key) if not set(taken).isdisjoint(each.voters)]:
            result = result.decide(others[0].key, taken, by, reason)
        return result

    def siblings(self, key: str) -> list[Point]:
        """The other open disputes about the same span."""
        mention = self.collation.points[key].mention
        return [each for each in self._open_by_mention.get(mention.id if mention else "", ()) if each.key != key]

    def with_decisions(self, decisions: Mapping[str, Decision]) -> "Adjudication":
        """Adds a rule's decisions."""
        return self._patched(replace(self.ledger, decisions={**self.ledger.decisions, **decisions}))

    def without_decisions(self, keys: set[str]) -> "Adjudication":
        """Withdraws a rule's decisions, and leaves whatever a person wrote exactly as it is."""
        gold = self.ledger.without(keys, set()).written_to(self.gold)
        return self.with_gold(gold)._reconciled()._settled_by_hand()._unfinished()

    @cached_property
    def _open_by_mention(self) -> dict[str, list[Point]]:
        found = defaultdict(list)
        for point in self.open:
            if point.mention:
                found[point.mention.id].append(point)
        return found

    def _merge(self, policy: Policy) -> Merge:
        return Merge(policy, tuple(self.collation.works), self.collation.basis)

    def _votes(self, weights: Weights | None) -> dict[str, Decision]:
        """New weights move nothing under a person's hands: not a finished stage, nor gold that they have begun on."""
        collation, ledger, votes = self.collation, self.ledger, {}
        is_begun = ledger.removals or any(not each.rule for each in ledger.decisions.values())
        for key, point in collation.differences.items():
            earlier = ledger.votes.get(key)
            is_fixed = is_begun or ("expression" if point.mention else "sentence") in self.gold.finished
            # On files, what was not sure enough for a project is taken after all.
            is_due = weights and earlier and not earlier.annotators and not weights.needed
            if earlier and (is_fixed or not weights) and not is_due and collation.holds(point, earlier):
                votes[key] = earlier
            elif weights and not collation.as_voted(point).is_unanimous:
                votes[key] = weights.vote(collation, point)
        return votes

    def _unfinished(self) -> "Adjudication":
        """Reopens gold's spans, and its labels too if one is in dispute."""
        labels_stand = "sentence" in self.gold.finished and all(each.mention for each in self.open)
        if self.gold.finished == (("sentence",) if labels_stand else ()):
            return self
        return self._same_draft(replace(self.gold, finished=("sentence",) if labels_stand else (), waived=False))

    def _with_orphans_of(self, earlier: Work) -> "Adjudication":
        """Keeps the decided spans that the changed work has no place for, as if they were written by hand."""
        asked = [each for each in self.open if each.is_shape or each.key in self.reopened]
        if not (orphans := lapses.orphans(earlier, self.gold, asked)):
            return self
        spans = tuple(as_written_span(span) if span.id in orphans else span for span in earlier.spans)
        return self._same_draft(replace(self.gold, spans=spans))._reconciled()._settled_by_hand()

    def _patched(self, ledger: Ledger, decided: Point | None = None) -> "Adjudication":
        after = self.with_gold(ledger.written_to(self.gold))
        if all(map(is_merged, self.gold.spans)):
            return after._reconciled()
        spans = patch(self.gold, self.draft, after.gold, after.draft, decided)
        return after._same_draft(replace(after.gold, spans=spans))._reconciled(self.gold)

    def _reconciled(self, earlier: Work | None = None) -> "Adjudication":
        return self._same_draft(reconcile(self.gold, self.draft, earlier or self.gold))

    def _same_draft(self, gold: Work) -> "Adjudication":
        """For gold with the same ledger and written labels, which are all that a draft takes from it."""
        after = self.with_gold(gold)
        after.draft = self.draft
        return after

    def _revived(self, ledger: Ledger, point: Point, decision: Decision) -> Ledger:
        """The latest word counts: what is taken comes with its linked spans, even if they were dropped before."""
        if (mention := point.mention) is None:
            return ledger
        collation, decisions, revived = self.collation, dict(ledger.decisions), {mention.id}
        undisputed = [each for each in collation.details(mention) if each.is_unanimous]
        for detail in undisputed if point.is_shape else [point]:
            for name in [name for name in detail.voters if name in decision.annotators]:
                for _, end in collation.linked(name, mention.spans[name], detail.roles):
                    revived.add(end.id)
                    earlier = self.draft.decisions.get(end.id)
                    if earlier and end.spans.keys().isdisjoint(earlier.annotators):
                        decisions[end.id] = self.decision(collation.shapes[end.id], "take", [name], by=decision.by)
        return replace(ledger, decisions=decisions).without(set(), revived)

    def _overruling(self, point: Point, decision: Decision) -> "Adjudication":
        """Clears a label written by hand, when an annotator's is taken after all."""
        if point.mention or not decision.annotators:
            return self
        if point.sentence is None:
            return self.with_gold(with_written(self.gold, written_answers(self.gold) - set(point.attrs)))
        labels = list(self.gold.sentences)
        labels[point.sentence] = {}
        return self.with_gold(replace(self.gold, sentences=tuple(labels)))

    def _settled_by_hand(self) -> "Adjudication":
        """Writing a disputed label, value or link by hand settles that dispute, and undoing it opens it again."""
        decisions, edited = dict(self.ledger.decisions), self._edited()
        for point in self.disputes:
            stored = decisions.get(point.key)
            if point.key not in edited:
                if stored and stored.choice == "edited" and stored.compared:
                    decisions[point.key] = replace(stored, choice="take", basis="")  # lapsed, as it was
                elif stored and stored.choice == "edited":
                    del decisions[point.key]
            elif stored is None or (stored.is_personal and point.key not in self.draft.decisions):
                # In place of a lapsed decision it keeps that one's record, in case the edit is undone.
                by_hand = replace(stored or Decision("edited"), choice="edited", annotators=(), reason="")
                decisions[point.key] = self.collation.bound(point, replace(by_hand, by=edited[point.key].by))
        if decisions == self.ledger.decisions:
            return self
        return self.with_gold(replace(self.ledger, decisions=decisions).written_to(self.gold))._reconciled()

    def _edited(self) -> dict[str, Origin]:
        """The disputes whose label, value or link a person has written, each with the origin of what they wrote."""
        gold, found = self.gold, {}
        for point in self.disputes:
            if point.is_review_label:
                attributes = self.collation.attributes(point)
                if is_written_part(self.collation, gold, point) and not unanswered(attributes, gold.review):
                    found[point.key] = review_origin(gold)
            elif point.mention is None:
                position = point.sentence or 0
                if is_written(gold, position) and not unanswered(self.scheme.sentence, gold.sentences[position]):
                    found[point.key] = remark_of(gold, position).origin
        details = [(point, point.mention.id) for point in self.disputes if point.mention and point.type]
        ids, spans = gold_ids(gold, self.draft) if details else {}, {span.id: span for span in gold.spans}
        written = [
            (point, span) for point, key in details if (span := spans.get(ids.get(key, ""))) and not is_merged(span)
        ]
        drafted = placed(gold, self.draft) if written else {}
        for point, span in written:
            if _part(span, point) != _part(drafted[span.id], point):
                found[point.key] = span.origin
        return {key: origin or Origin("edited") for key, origin in found.items()}


def _content(gold: Work) -> object:
    """Without the spans' ids, which change with who marked them."""
    known_by = {span.id: values_digest(span) for span in gold.spans}
    links = [
        (known_by[span.id], role, known_by[end])
        for span in gold.spans
        for role, ends in span.links.items()
        for end in ends
    ]
    return gold.review, gold.sentences, sorted(known_by.values()), sorted(links)


def _part(span: Span, point: Point) -> object:
    return [span.attrs.get(key) for key in point.attrs], [set(span.links.get(role, ())) for role in point.roles]
