"""Gathers the annotators' spans into mentions: at most one span from each, all meant for the same words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from agreement.alignment import Alignment
from agreement.merging.origins import digest, span_digest
from corpus.scheme.definition import Scheme
from corpus.values import Range, Span, Work


class Mention(Struct, frozen=True, gc=False):
    # Also the id of its span in gold. It depends on no annotator's name, scheme name or sentence cut.
    id: str
    spans: dict[str, Span]  # by annotator

    def markers(self, span_type: str) -> tuple[str, ...]:
        """Those whose span is of this type."""
        return tuple([name for name, span in self.spans.items() if span.type == span_type])


def find_mentions(scheme: Scheme, text: str, works: Sequence[Work]) -> list[Mention]:
    """In text order. Spans are paired as for the agreement figures, and then the leftovers across types."""
    # Annotators and their spans go by position here. Each span starts in a group of its own: annotator → span.
    groups = [[{who: span} for span in range(len(work.spans))] for who, work in enumerate(works)]
    alignments = {
        (first, second): Alignment(text, works[first].spans, works[second].spans, scheme.implicit_types)
        for first, second in combinations(range(len(works)), 2)
    }
    for across_types in (False, True):
        pairs = []
        for (first, second), alignment in alignments.items():
            free = alignment.overlaps if across_types else alignment.of_one_type()
            if across_types:  # an implicit opinion and an implicit aspect have only their sentence in common
                free = [each for each in free if groups[first][each.a].keys().isdisjoint(groups[second][each.b])]
                free = [each for each in free if not (scheme.implicit_types and alignment.a[each.a].is_implicit)]
            paired = alignment.pair(free)
            pairs += [(-each.jaccard, first, second, each.a, each.b) for each in free if paired.get(each.a) == each.b]
        # With three annotators the pairings can contradict each other, and the better overlap wins.
        for _, first, second, a, b in sorted(pairs):
            one, other = groups[first][a], groups[second][b]
            if one.keys().isdisjoint(other):
                one |= other
                for who, span in other.items():
                    groups[who][span] = one
    found = []
    for group in {id(group): group for own in groups for group in own}.values():
        spans, places = {}, []
        for who in sorted(group):
            marked = spans[works[who].by] = works[who].spans[group[who]]
            places.append((marked.id, marked.at))
        found.append((min(map(itemgetter(1), places)), "g" + digest(sorted(places)), spans))
    found.sort(key=itemgetter(0))
    mentions, used = [], defaultdict[str, int](int)
    for _, key, spans in found:
        used[key] += 1
        mentions.append(Mention(key if used[key] == 1 else f"{key}-{used[key]}", spans))
    return mentions


def without_repeats(scheme: Scheme, work: Work) -> Work:
    """The set with one span in place of each group of equal implicit aspects.

    Whether a sentence's opinions share an implicit aspect or have one each says nothing, and must not be a dispute.
    """
    dependent = {name for name in scheme.implicit_types if scheme.types[name].dependent}
    firsts: dict[str, str] = {}
    repeats = {}
    for span in work.spans if dependent else ():
        if span.is_implicit and span.type in dependent and not span.note and not span.unsure:
            first = firsts.setdefault(span_digest(span), span.id)
            if first != span.id:
                repeats[span.id] = first
    if not repeats:
        return work
    ids = {span.id: span.id for span in work.spans} | repeats
    return replace(work, spans=tuple(relinked(span, ids) for span in work.spans if span.id not in repeats))


def relinked(span: Span, ids: Mapping[str, str]) -> Span:
    """With its links led to the spans that `ids` names in place of their ends, and without those to any other."""
    links = {role: tuple(dict.fromkeys([ids[key] for key in ends if key in ids])) for role, ends in span.links.items()}
    return replace(span, links={role: ends for role, ends in links.items() if ends})


def extent(text: str, span: Span) -> tuple[Range, ...]:
    """The span's runs of characters other than spaces. Two spans have the same boundary when these are equal."""
    runs: list[Range] = []
    for start, end in span.at:
        for word in text[start:end].split():
            start = text.index(word, start)
            first = runs.pop()[0] if runs and runs[-1][1] == start else start
            start += len(word)
            runs.append((first, start))
    return tuple(runs)


def mention_id(key: str) -> str:
    """The mention behind a point's key or a gold span's id. A mention's second span in gold ends in `+1`."""
    return key.partition(" ")[0].partition("+")[0]


def overlap(one: Sequence[Range], other: Sequence[Range]) -> bool:
    """An implicit span overlaps those of its sentence that are implicit too."""
    if one and one == other:
        return True
    return any(start < other_end and other_start < end for start, end in one for other_start, other_end in other)
