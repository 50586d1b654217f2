"""Turns the network's reading of a passage into labels and linked spans."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from statistics import fmean

from corpus.scheme.attributes import Answer
from corpus.scheme.definition import REVIEW, SENTENCE, Role, SpanType
from corpus.suggestions.answers import Odds, likeliest
from corpus.suggestions.builtin.words import Word, words_of
from corpus.suggestions.coverage import Habits, anchors, choices, expected, roles
from corpus.suggestions.encoder.advice import Advice
from corpus.suggestions.encoder.network import BEGINS, CONTINUES, OUTSIDE, Network, Reading
from corpus.suggestions.interface import Query
from corpus.suggestions.passages import IMPLICIT, SAME, Extent, Passage
from corpus.suggestions.sets import End, Found, Labelled, Mention, spans_of

# The least probabilities: of a word in a span, of the span, and of a first and a further end of a link.
WORD, SPAN, LINK, FURTHER_LINK = 0.3, 0.75, 0.1, 0.75
END = 0.35  # of a word at the end of a link
JOIN = 0.25  # of two runs of words being one span


class Anchor(Mention):
    pointers: dict[str, list[float]] = {}  # role → for each word, the probability that it is in an end

    def pointed(self, role: str, pieces: Iterable[Extent]) -> float:
        return fmean([odds for first, after in pieces for odds in self.pointers[role][first:after]])

    def is_one_with(self, other: "Anchor") -> bool:
        mutual = self.pointed(SAME, other.pieces) + other.pointed(SAME, self.pieces)
        return IMPLICIT not in self.pieces and mutual / 2 >= JOIN

    def take_in(self, later: "Anchor") -> None:
        """With the words between them, unless the span is discontinuous."""
        for role, odds in later.pointers.items():
            self.pointers[role] = list(map(fmean, zip(self.pointers[role], odds, strict=True)))
        (first, gap), [(resumed, after)] = self.pieces[-1], later.pieces
        if gap == resumed or self.pointed(SAME, [(gap, resumed)]) >= WORD:
            self.pieces[-1] = (first, after)
        else:
            self.pieces.append((resumed, after))
        self.odds = max(self.odds, later.odds)


class Decoder:
    def __init__(
        self, network: Network, habits: Habits, advice: Advice, query: Query, passage: Passage, reading: Reading
    ) -> None:
        self.network, self.scheme, self.habits, self.advice = network, network.scheme, habits, advice
        self.query, self.passage, self.reading = query, passage, reading
        self.tags = dict(zip(network.types, reading.tags.softmax(-1).transpose(0, 1).tolist(), strict=False))

    @cached_property
    def words(self) -> list[Word]:
        return words_of(self.query.review, self.passage)

    def found(self) -> Found:
        if self.passage.sentence is None:
            return Found(self.passage, self._answers(REVIEW, [IMPLICIT], [], {}))
        given = self.query.label(self.passage.sentence)
        label = Labelled(given) if given else self._answers(SENTENCE, [IMPLICIT], [], {})
        found = [each for kind in anchors(self.scheme) for each in self._anchors(kind, label.answers)]
        ends = [*found, *self._dependents(found)]
        for anchor in found:
            anchor.links = {role.name: _ends(anchor, role, ends) for role in roles(anchor.kind)}

        def values(mention: Mention, linked: list[Extent]) -> Labelled:
            return self._answers(mention.kind.name, mention.pieces, linked, label.answers)

        return Found(self.passage, label, spans_of(self.scheme, self.habits, self.passage, found, values))

    def _anchors(self, kind: SpanType, label: dict[str, Answer]) -> list[Anchor]:
        due = expected(self.scheme, kind.name, label)
        if due is False or kind.name not in self.habits.marked:
            return []
        inside = [1 - each[OUTSIDE] for each in self.tags[kind.name]]
        # Where the label says that there is such a span, the likeliest is taken however unlikely.
        extents = self._runs(kind, inside, min(WORD, max(inside[1:])) if due else WORD)
        if not extents:
            return []
        pointers = self.network.links(self.reading, extents).sigmoid().transpose(1, 2).tolist()
        joined: list[Anchor] = []
        for (first, after), rows in zip(extents, pointers, strict=True):
            own = {role: rows[number] for (owner, role), number in self.network.roles.items() if owner == kind.name}
            run = Anchor(kind, [(first, after)], max(inside[first:after]), pointers=own)
            if earlier := next((each for each in reversed(joined) if each.is_one_with(run)), None):
                earlier.take_in(run)
            else:
                joined.append(run)
        least = min(SPAN, max(each.odds for each in joined)) if due else SPAN
        return [each for each in joined if each.odds >= least]

    def _dependents(self, sources: Sequence[Anchor]) -> Iterator[Mention]:
        """Words count as much for looking like such a span as for being pointed at."""
        for kind in self.scheme.spans:
            pointers = [each.pointers[r.name] for each in sources for r in roles(each.kind) if kind.name in r.to]
            if kind.dependent and pointers and kind.name in self.habits.marked:
                words = zip(self.tags[kind.name], *pointers, strict=True)
                inside = [(1 - tags[OUTSIDE] + max(odds)) / 2 for tags, *odds in words]
                for first, after in self._runs(kind, inside, END):
                    yield Mention(kind, [(first, after)], max(inside[first:after]))

    def _runs(self, kind: SpanType, inside: Sequence[float], least: float) -> list[Extent]:
        extents: list[Extent] = []
        for word, tags in enumerate(self.tags[kind.name]):
            if word and inside[word] >= least:
                continues = extents and extents[-1][1] == word and tags[CONTINUES] >= tags[BEGINS]
                extents.append((extents.pop()[0] if continues else word, word + 1))
        # An implicit end is always on offer, for the link that finds no words.
        implicit = kind.implicit and self.passage.opens and (inside[0] >= least or kind.dependent)
        return [IMPLICIT, *extents] if implicit else extents

    def _answers(self, owner: str, pieces: list[Extent], ends: list[Extent], label: dict[str, Answer]) -> Labelled:
        attributes = [each for each in choices(self.scheme.owners[owner]) if (owner, each.name) in self.habits.answered]
        if not attributes:
            return Labelled({}, 1)
        [logits] = self.network.values(self.reading, [pieces], [ends], label)
        odds: Odds = {each.name: self.network.values.odds(logits, owner, each) for each in attributes}
        if owner in self.scheme.types:
            odds = self.advice.mixed(odds, owner, self.words, pieces, ends, label)
        return Labelled(*likeliest(attributes, odds, self.query.review.topic))


def _ends(source: Anchor, role: Role, mentions: Sequence[Mention]) -> list[End]:
    """The likeliest end for a link, and any other that is likely."""
    fitting = [each for each in mentions if each.kind.name in role.to and each is not source]
    ranked = sorted([(source.pointed(role.name, each.pieces), each) for each in fitting], key=lambda each: -each[0])
    least = 0 if role.required else LINK
    return [(odds, end) for rank, (odds, end) in enumerate(ranked) if odds >= (FURTHER_LINK if rank else least)]
