"""Works out the spans that the verdicts put in gold, and which disputes that leaves.

A draft is computed afresh from all the decisions, so their order does not matter and repeating one changes nothing. It
starts from the mentions that stand by themselves, and follows the links that were taken to the rest.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from agreement.merging.mentions import Mention
from agreement.merging.points import Collation, Names, Point
from agreement.merging.verdicts import Verdicts
from corpus.cycles import on_cycles
from corpus.provenance import Decision
from corpus.scheme.attributes import Answer
from corpus.scheme.definition import Role
from corpus.values import Span, Work


class _Placed(Struct, gc=False):
    """One span of the draft. A mention has several when more than one version of its shape was taken."""

    id: str
    mention: Mention
    names: Names
    span: Span  # the first of theirs
    cause: list[Decision]  # the decision, if any, on its shape or on a link that leads to it
    unanimous: bool
    confidence: float  # the lowest of the weighted votes on it
    decisions: list[Decision] = []  # on its details
    attrs: dict[str, Answer] = {}
    links: dict[str, dict[str, set[str]]] = {}  # role → id → whose link it is


class _Link(Struct, frozen=True, gc=False):
    """One annotator's link, which is drawn once all the spans are placed."""

    source: _Placed
    role: str
    end: Mention
    name: str


class Draft:
    def __init__(self, collation: Collation, gold: Work) -> None:
        self.collation, self._scheme = collation, collation.scheme
        self.verdicts = verdicts = Verdicts(collation, gold)
        self.decisions = verdicts.decisions
        self._details: dict[str, list[Point]] = defaultdict(list)  # those at issue, by mention
        for point in verdicts.at_issue.values():
            if point.mention and point.type:
                self._details[point.mention.id].append(point)
        self._live = {key for key, point in verdicts.at_issue.items() if point.mention is None}
        self._placed: dict[str, list[_Placed]] = {mention.id: [] for mention in collation.mentions}
        self._by_id: dict[str, _Placed] = {}
        self._judged = {key for key, each in self.decisions.items() if each.is_personal}
        self._carried = collation.carried - verdicts.reopened - self._judged
        self._links: list[_Link] = []
        self._reached: set[str] = set()
        self._entered: set[str] = set()
        self._linked_with: dict[str, float] = {}  # by mention: the confidence of the first link to it
        self._due: deque[_Placed | Mention] = deque()
        self._place_spans()
        # Disputes about a span that nothing puts in gold are moot.
        self.disputes = [
            verdicts.asked(point)
            for key, point in verdicts.at_issue.items()
            if key in self._live and (key in self.decisions or verdicts.taken(point) is None)
        ]

    @cached_property
    def spans(self) -> dict[str, Span]:
        self._draw_links()
        return {each.id: self._span(each) for placed in self._placed.values() for each in placed}

    def empty_sentences(self) -> set[int]:
        """Those with nothing to mark: all say so, or one does and nothing is marked or disputed there."""
        works = self.collation.works.values() if self.collation.marked else ()
        said = Counter([position for work in works for position, remark in work.remarks.items() if remark.nothing])
        if not said:
            return set()
        busy = {self.collation.sentence_of(span.start) for span in self.spans.values()}
        busy |= {point.sentence for point in self.disputes if point.key not in self.decisions}
        return {position for position, count in said.items() if count == len(works) or position not in busy}

    def _span(self, placed: _Placed) -> Span:
        links = {role: tuple(ids) for role, ids in placed.links.items()} if placed.links else {}
        decisions = placed.cause + placed.decisions
        origin = self.verdicts.origin(decisions, placed.names, placed.unanimous, placed.confidence)
        return Span(placed.id, placed.span.type, placed.span.at, placed.attrs, links, origin=origin)

    def _place_spans(self) -> None:
        collation, verdicts = self.collation, self.verdicts
        # What is reopened is put to the adjudicator, whatever has become of the rest.
        self._live |= verdicts.reopened
        for mention in collation.mentions:
            if mention.id in verdicts.reopened:
                self._enter(mention, [])
            elif mention.id not in collation.leaning and not verdicts.is_ruled_out(mention):
                self._due.append(mention)
        while self._due:
            item = self._due.popleft()
            if isinstance(item, _Placed):
                self._fill(item)
            elif item.id not in self._reached:
                self._reach(item)

    def _reach(self, mention: Mention) -> None:
        """Considers a mention that stands by itself, or that an undecided link may yet lead to."""
        self._reached.add(mention.id)
        if mention.id in self._carried or self.verdicts.is_ruled_out(mention):
            self._expect(mention)
        else:
            self._enter(mention, [])

    def _enter(self, mention: Mention, cause: list[Decision]) -> None:
        """Places the versions of its shape that were taken. `cause` is the decision on a link that leads here."""
        if mention.id in self._entered:
            return
        self._entered.add(mention.id)
        if mention.id in self._carried:
            self._place(mention, tuple(mention.spans), cause)
            return
        shape = self.collation.shapes[mention.id]
        self._live.add(shape.key)
        versions = self.verdicts.taken(shape)
        if versions is None:
            self._expect(mention)
            self._ask_details(mention)
        for version in versions or ():
            if version[0] in mention.spans:
                self._place(mention, version, self.verdicts.decided(shape))

    def _expect(self, mention: Mention) -> None:
        """What all agree on stays in gold for as long as a link to it may still be taken."""
        for name, span in mention.spans.items():
            for ids in span.links.values():
                self._due += [self.collation.mention_of[name, key] for key in ids]

    def _ask_details(self, mention: Mention) -> None:
        """For a mention whose shape is open."""
        for point in self._details[mention.id]:
            self._live.add(point.key)
            # A link that a person took can need a version that they passed over. It comes at once, while they look.
            if point.key in self._judged and (names := self.decisions[point.key].annotators):
                unplaced = _Placed(mention.id, mention, names, mention.spans[names[0]], [], False, 1)
                for link in self._links_from(unplaced, point.roles, names):
                    if link.end.id in self._judged:
                        self._bring(link, self.verdicts.decided(point))

    def _place(self, mention: Mention, names: Names, cause: list[Decision]) -> None:
        siblings = self._placed[mention.id]
        key = f"{mention.id}+{len(siblings)}" if siblings else mention.id
        confidence = self.verdicts.confidence(self.collation.shapes[mention.id])
        if mention.id in self._carried:
            confidence = self._linked_with.get(mention.id, confidence)
        unanimous = self.collation.works.keys() <= set(names)
        placed = _Placed(key, mention, names, mention.spans[names[0]], cause, unanimous, confidence)
        siblings.append(placed)
        self._by_id[key] = placed
        self._due.append(placed)

    def _fill(self, placed: _Placed) -> None:
        """What is not at issue comes with the span."""
        span, mention = placed.span, placed.mention
        disputed = [point for point in self._details.get(mention.id, ()) if point.type == span.type]
        placed.attrs, roles = dict(span.attrs), set(span.links)
        for point in disputed:
            placed.attrs = {key: value for key, value in placed.attrs.items() if key not in point.attrs}
            roles.difference_update(point.roles)
        if roles:
            for link in self._links_from(placed, sorted(roles), self.collation.voting(mention.markers(span.type))):
                self._bring(link, placed.cause)
        for point in disputed:
            self._fill_disputed(placed, point)

    def _fill_disputed(self, placed: _Placed, point: Point) -> None:
        """Gives the span the values and links that were taken or, with none taken, those that all versions share."""
        self._live.add(point.key)
        verdicts, asked = self.verdicts, self.verdicts.asked(point)
        versions, decided = verdicts.taken(point), verdicts.decided(point)
        names = sum(versions, ()) if versions else asked.voters
        links = self._links_from(placed, point.roles, names)
        if versions is None:
            self._due += [link.end for link in links]
        if not versions and asked.is_unanimous:
            return  # the only version is the very thing that is in doubt, or was rejected
        if links and not versions:
            holders = defaultdict(set)
            for link in links:
                holders[link.role, link.end.id].add(link.name)
            links = [link for link in links if len(holders[link.role, link.end.id]) == len(names)]
        if point.attrs:
            placed.attrs |= verdicts.values(point, versions)
        # A link that won a vote is nobody's decision. One that is not in dispute was taken along with its span.
        cause = decided or ([] if versions and not point.is_unanimous else placed.cause)
        placed.decisions += decided
        if versions and not asked.is_unanimous:
            placed.unanimous = False
            placed.confidence = min(placed.confidence, verdicts.confidence(point))
        for link in links:
            self._bring(link, cause)

    def _links_from(self, placed: _Placed, roles: Sequence[str], names: Names) -> list[_Link]:
        spans, mention_of = placed.mention.spans, self.collation.mention_of
        return [
            _Link(placed, role, mention_of[name, key], name)
            for name in names
            for role in roles
            for key in spans[name].links.get(role, ())
        ]

    def _bring(self, link: _Link, cause: list[Decision]) -> None:
        """Sees to it that the far end of a link is in gold, unless it was rejected or nobody has taken it yet."""
        mention = link.end
        self._linked_with.setdefault(mention.id, link.source.confidence)
        self._enter(mention, cause)
        self._links.append(link)
        if self._end(link):
            return
        shape = self.collation.shapes[mention.id]
        taken, decision = self.verdicts.taken(shape) or (), self.decisions.get(shape.key)
        if decision and not any(version[0] in mention.spans for version in taken):
            return
        if decision and decision.is_personal and not any(each.is_personal for each in cause):
            return  # the link needs a version that a person passed over, and only a person can ask for that
        if self._placed[mention.id] and mention.id in self.verdicts.ledger.removals:
            return  # a second version would bring back under another id what was deleted by hand
        if cause or taken:
            self._place(mention, next(version for version in shape.versions if link.name in version), cause)

    def _role(self, link: _Link) -> Role | None:
        """None for a link that the scheme does not have, as in imported work."""
        span_type = self._scheme.types.get(link.source.span.type)
        return span_type.role(link.role) if span_type else None

    def _end(self, link: _Link) -> _Placed | None:
        """The placed span that a link can lead to: the annotator's own version, or else another of a fitting type."""
        placed = self._placed[link.end.id]
        if not placed or link.name in placed[0].names:
            return placed[0] if placed else None
        role = self._role(link)
        types = (link.end.spans[link.name].type, *(role.to if role else ()))
        fitting = [each for each in placed if each.span.type in types]
        return max(fitting, key=lambda each: link.name in each.names, default=None)

    def _draw_links(self) -> None:
        references = defaultdict(list)
        for link in self._links:
            if link.role in self._scheme.reference_roles:
                references[link.source.mention.id].append(link.end.id)
        suspects = on_cycles(references)  # only these can close a cycle, so a long chain is never walked
        for link in self._links:
            if (end := self._end(link)) is None:
                continue
            ends = link.source.links.get(link.role, {})
            if (ends or suspects) and end.id not in ends and (role := self._role(link)):
                if role.single and any(sibling.id in ends for sibling in self._placed[link.end.id]):
                    continue
                if role.reference and link.end.id in suspects and self._closes_cycle(link, end):
                    continue
            link.source.links.setdefault(link.role, ends).setdefault(end.id, set()).add(link.name)

    def _closes_cycle(self, link: _Link, end: _Placed) -> bool:
        """Two annotators' references can form a cycle that neither drew. One that an import holds is kept as it is."""
        due = [(end, True)]  # a span, and whether the way to it is all this annotator's
        seen = set()
        while due:
            placed, own = due.pop()
            if placed is link.source and not own:
                return True
            if placed is link.source or (placed.id, own) in seen:
                continue
            seen.add((placed.id, own))
            for role in self._scheme.reference_roles & placed.links.keys():
                due += [(self._by_id[key], own and link.name in names) for key, names in placed.links[role].items()]
        return False
