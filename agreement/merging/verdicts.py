"""Says for each point which versions go to gold: those that a decision took, or else those that won the vote."""

from agreement.merging.lapses import lapses
from agreement.merging.many_values import is_tied, mixed
from agreement.merging.mentions import Mention
from agreement.merging.origins import is_written
from agreement.merging.points import Collation, Names, Point
from corpus.ledger import Ledger
from corpus.provenance import Decision, Origin, Source
from corpus.scheme.attributes import Answer
from corpus.scheme.definition import SENTENCE
from corpus.values import Work


class Verdicts:
    def __init__(self, collation: Collation, gold: Work) -> None:
        self.collation, self.ledger = collation, Ledger.of(gold)
        self.lapses = lapses(collation, self.ledger)
        # Points that only a person may settle, because anything else would overturn what a person chose.
        self.reopened = {point.key for lapse in self.lapses for point in lapse.successors}
        self.decisions = {
            key: decision
            for key, decision in self.ledger.decisions.items()
            if key not in self.reopened and (point := collation.point(key)) and collation.holds(point, decision)
        }
        self.labels: dict[int, dict[str, Answer]] = {}  # the settled ones
        for position, label in enumerate(collation.labels):
            if versions := self.taken(label):
                self.labels[position] = self.values(label, versions)
        self.written = {position: label for position, label in enumerate(gold.sentences) if is_written(gold, position)}
        self._reopen_what_overrules_a_person()
        # In the order of adjudication. Any other point has one version, which stands.
        self.at_issue = collation.differences
        if unanimous := (self.decisions.keys() | self.reopened) - collation.differences.keys():
            keys = unanimous | collation.differences.keys()
            self.at_issue = {key: each for key, each in collation.points.items() if key in keys}
        self._agreed = self.origin([], collation.names, True, 1)

    def asked(self, point: Point) -> Point:
        """The point as an adjudicator meets it: with withdrawn annotators only where a person has judged it."""
        if not self.collation.has_withdrawn:
            return point
        decision = self.decisions.get(point.key)
        if point.key in self.reopened or (decision and decision.is_personal):
            return point
        return self.collation.as_voted(point)

    def taken(self, point: Point) -> list[Names] | None:
        """The versions that go to gold; None while the point is open."""
        if point.key in self.reopened:
            return None
        point = self.asked(point)
        if decision := self.decisions.get(point.key):
            return [version for version in point.versions if version[0] in decision.annotators]
        if point.is_unanimous:
            return list(point.versions)
        if vote := self.ledger.votes.get(point.key):
            return [version for version in point.versions if version[0] in vote.annotators][:1] or None
        if not self._by_majority:
            return None
        largest = max(point.versions, key=len)
        if 2 * len(largest) > len(point.voters):
            return [largest]
        if self.collation.mixes(point) and not is_tied([self.collation.answers(point, name) for name in point.voters]):
            return list(point.versions)  # each value has won or lost by itself
        return None

    def confidence(self, point: Point) -> float:
        """That of the weighted vote which settled the point, or else 1."""
        vote = self.ledger.votes.get(point.key)
        return vote.confidence if vote and vote.annotators and vote.confidence is not None else 1.0

    def values(self, point: Point, taken: list[Names] | None) -> dict[str, Answer]:
        """What a label or detail gives to gold: the values of the `taken` versions, or else those that all share."""
        collation = self.collation
        if taken and len(taken) == 1:
            return collation.answers(point, taken[0][0])
        point, decision = self.asked(point), self.decisions.get(point.key)
        if point.is_unanimous:
            return {}  # the only version is the very thing that is in doubt, or was rejected
        mixes = collation.mixes(point)
        if not taken and not (mixes or point.attrs):
            return {}
        if decision and decision.choice == "imported" and not point.mention:
            return {}
        names, needed = point.voters, len(point.voters)
        if decision and taken:
            names, needed = tuple([version[0] for version in taken]), 1
        elif mixes and self._by_majority and not decision and point.key not in self.reopened:
            needed = len(names) // 2 + 1
        return mixed(collation.attributes(point), [collation.answers(point, name) for name in names], needed)

    def label(self, position: int) -> tuple[dict[str, Answer], Origin | None]:
        """A sentence's label for gold, which may be the values that the versions of an open dispute share."""
        point = self.collation.labels[position]
        if point.key not in self.at_issue:
            return self.labels[position], self._agreed
        label = self.labels[position] if position in self.labels else self.values(point, None)
        return label, self._label_origin([point]) if label else None

    def review_label(self, points: list[Point]) -> tuple[dict[str, Answer], Origin | None]:
        """What these of the review's labels give to gold, with one origin for all."""
        given = [(point, values) for point in points if (values := self.values(point, self.taken(point)))]
        answers = {key: value for _, values in given for key, value in values.items()}
        return answers, self._label_origin([point for point, _ in given]) if given else None

    @property
    def _by_majority(self) -> bool:
        return self.ledger.policy == "majority"

    def _label_origin(self, points: list[Point]) -> Origin:
        names, decisions, unanimous = set[str](), [], True
        for point in points:
            asked, taken = self.asked(point), self.taken(point)
            names.update(*(taken or asked.versions))
            decisions += self.decided(point)
            unanimous &= asked.is_unanimous or not (taken or self._by_majority)
        return self.origin(decisions, tuple(sorted(names)), unanimous, min(map(self.confidence, points)))

    def decided(self, point: Point) -> list[Decision]:
        return [self.decisions[point.key]] if point.key in self.decisions else []

    def origin(self, decisions: list[Decision], names: Names, unanimous: bool, confidence: float) -> Origin:
        """The origin of an item that is these annotators' version. A person's decision counts above a rule's."""
        if not decisions:
            voters = self.collation.voting(names)
            if not unanimous and self.ledger.policy == "weighted":
                return Origin("weighted", voters, confidence=confidence)
            source: Source = "majority" if not unanimous else "agreed" if len(voters) > 1 else "unopposed"
            return Origin(source, voters)
        last = next((each for each in reversed(decisions) if not each.rule), decisions[-1])
        reason = "; ".join(dict.fromkeys(each.reason for each in decisions if each.reason))
        taken = tuple(name for name in names if name in last.annotators)
        return Origin("rule" if last.rule else "decision", taken or names, last.by, reason)

    def is_ruled_out(self, mention: Mention) -> bool:
        """Whether everyone who marked it did so under a sentence label that gold has rejected."""
        scheme, position = self.collation.scheme, self.collation.shapes[mention.id].sentence
        if position is None or not scheme.evaluative or self.collation.review.gate == "gold":
            return False
        label, own = self.written.get(position) or self.labels.get(position, {}), {}
        for name in mention.spans:
            own[name] = self.collation.compared[name].sentences[position]
            if own[name] == label:
                return False
        if scheme.consequences(SENTENCE, label).unanswered:
            return False
        needs = {each.name: each.needs for each in scheme.evaluative}
        ruling = scheme.evaluative_class(label)
        for name, answers in own.items():
            own_class = scheme.evaluative_class(answers)
            if not own_class or own_class == ruling:
                return False
            # Between two evaluative classes, only the span that the rejected class calls for drops out.
            if ruling and not needs[own_class] == mention.spans[name].type != needs[ruling]:
                return False
        return True

    def _reopen_what_overrules_a_person(self) -> None:
        """No label or type that was not a person's choice may rule out what a person took."""
        for key, decision in list(self.decisions.items()):
            point = self.collation.point(key)
            if not (decision.is_personal and point and (mention := point.mention)):
                continue
            shape = self.collation.shapes[mention.id]
            types = {mention.spans[names[0]].type for names in self.taken(shape) or () if names[0] in mention.spans}
            if point.type and types and point.type not in types:
                self._reopen(shape)
            position = point.sentence or 0
            is_taken = not mention.spans.keys().isdisjoint(decision.annotators)
            is_merged = position in self.labels and position not in self.written
            if is_taken and is_merged and self.is_ruled_out(mention) and self._reopen(self.collation.labels[position]):
                del self.labels[position]

    def _reopen(self, point: Point) -> bool:
        """Unless a person settled it."""
        if point.key in self.decisions and not self.decisions[point.key].rule:
            return False
        self.reopened.add(point.key)
        self.decisions.pop(point.key, None)
        return True
