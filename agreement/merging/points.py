"""Lays the annotators' work on one review side by side, as points on which they agree or differ."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from agreement import support
from agreement.alignment import first_character
from agreement.merging.many_values import can_mix
from agreement.merging.mentions import Mention, extent, find_mentions, without_repeats
from agreement.merging.origins import digest, label_digest, shape_digest, span_digest
from corpus import stages
from corpus.provenance import Decision
from corpus.scheme.attributes import Answer, Answers, Attribute, visible
from corpus.scheme.definition import REVIEW, SENTENCE, Bundle, Scheme
from corpus.values import Range, Review, Span, sentence_finder

Kind = Literal[
    "review label", "sentence label", "only one annotator", "boundary", "type", "attribute", "link", "referent"
]
Names = tuple[str, ...]

# These begin the keys of labels. A shape's key is its mention's id, and a detail's begins with that.
LABELS = REVIEW_LABEL, SENTENCE_LABEL = "review ", "sentence "


class Point(Struct, frozen=True, gc=False):
    """One of the review's labels, a sentence's label, a mention's shape (presence, type, boundary), or a detail."""

    key: str
    kind: Kind
    versions: tuple[Names, ...]  # the annotators, grouped by their answer
    sentence: int | None  # position
    mention: Mention | None = None
    type: str = ""  # for a detail: the span type
    attrs: Names = ()  # for a detail or a review label: the attributes and links that stand or fall together
    roles: Names = ()

    @property
    def is_review_label(self) -> bool:
        return self.kind == "review label"

    @property
    def is_shape(self) -> bool:
        return self.mention is not None and not self.type

    @property
    def is_unanimous(self) -> bool:
        return len(self.versions) == 1

    @property
    def voters(self) -> Names:
        return sum(self.versions, ())


class Collation:
    """All the points of a review. A level counts only once every annotator has finished it.

    Withdrawn work is left out, unless a person has `judged` it. It then keeps its place among the versions, so that
    their decisions still fit, but has no vote.
    """

    def __init__(self, scheme: Scheme, review: Review, judged: Collection[str] = ()) -> None:
        self.scheme, self.review = scheme, review
        self.sentence_of = sentence_finder(review.sentences)
        compared = [work for work in review.annotators if not work.withdrawn or work.by in judged]
        self.compared = {work.by: without_repeats(scheme, work) for work in compared}
        self.names = tuple(self.compared)
        self.works = {name: work for name, work in self.compared.items() if not work.withdrawn}
        self.has_withdrawn = len(self.works) < len(self.compared)
        steps = {stages.step(scheme, review, work) for work in self.works.values()}
        if review.needs_annotators and not (review.gold and "expression" in review.gold.finished):
            steps.add("both")  # of those who have yet to take it
        self.marked = steps == {"done"}
        self.labelled = self.marked or bool(scheme.has_labels and steps and steps.isdisjoint(["sentence", "both"]))
        self._details: dict[str, list[Point]] = {}  # by mention

    @cached_property
    def basis(self) -> str:
        """A digest of all that is compared."""
        contents = []
        for work in self.compared.values():
            empty = {position for position, remark in work.remarks.items() if remark.nothing}
            labels = [label_digest(label, position in empty) for position, label in enumerate(work.sentences)]
            if work.review:
                labels.append(digest(work.review))
            spans = sorted(map(span_digest, work.spans)) if self.marked else []
            contents.append((labels, spans, ["withdrawn"]) if work.withdrawn else (labels, spans))
        return digest((self.review.sentences, self.marked, sorted(contents)))

    @cached_property
    def review_labels(self) -> list[Point]:
        if not self.labelled:
            return []
        given = {key for work in self.compared.values() for key in work.review}
        strays = sorted(given - {each.name for each in self.scheme.review})
        parts = [attrs for attrs, _ in self.scheme.bundles[REVIEW]] + [(key,) for key in strays]
        return [self._review_label(attrs) for attrs in parts]

    @cached_property
    def labels(self) -> list[Point]:
        if not self.labelled:
            return []
        by_sentence = zip(*[work.sentences for work in self.compared.values()], strict=True)
        return [self._label(position, labels) for position, labels in enumerate(by_sentence)]

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_mentions(self.scheme, self.review.text, list(self.compared.values())) if self.marked else []

    @cached_property
    def mention_of(self) -> dict[tuple[str, str], Mention]:
        """By annotator and span id."""
        return {(name, span.id): mention for mention in self.mentions for name, span in mention.spans.items()}

    @cached_property
    def shapes(self) -> dict[str, Point]:
        return {mention.id: self._shape(mention, self.names) for mention in self.mentions}

    @cached_property
    def points(self) -> dict[str, Point]:
        """All of them by key, in the order of adjudication: labels first, and an opinion before its parts."""
        return {point.key: point for point in self._in_order(self.mentions)}

    @cached_property
    def differences(self) -> dict[str, Point]:
        """Those with several versions. Most mentions have none, and their details are never laid out."""
        points = self._in_order(filter(self._differs, self.mentions))
        return {point.key: point for point in points if len(point.versions) > 1}

    @cached_property
    def leaning(self) -> set[str]:
        """The mentions that every annotator marked only to link to them, such as targets and antecedents."""
        if not self.mentions:
            return set()
        standing = set()
        for name, work in self.compared.items():
            supported = support.supported(self.scheme, work)
            standing |= {self.mention_of[name, span.id].id for span in work.spans if span.id not in supported}
        return self.shapes.keys() - standing

    @cached_property
    def carried(self) -> set[str]:
        """The mentions that come and go with the links to them, and so need no decision of their own."""
        # Those that have one shape, and an annotator who did not mark them.
        some_marked = [each.id for each in self.mentions if len(each.spans) < len(self.names)]
        return {key for key in some_marked if key in self.leaning and len(self.shapes[key].versions) == 2}

    def point(self, key: str) -> Point | None:
        return self.differences.get(key) or self.points.get(key)

    def details(self, mention: Mention) -> list[Point]:
        if mention.id not in self._details:
            found = self._details[mention.id] = []
            for span_type in dict.fromkeys([span.type for span in mention.spans.values()]):
                names = mention.markers(span_type)
                found += self._compare_details(mention, names, self._bundles(span_type, mention, names))
        return self._details[mention.id]

    def voting(self, names: Names) -> Names:
        """These annotators without the withdrawn ones, unless that leaves none."""
        if not self.has_withdrawn:
            return names
        return tuple([name for name in names if name in self.works]) or names

    def as_voted(self, point: Point) -> Point:
        """The point without the withdrawn annotators, unless only they answered it."""
        if not self.has_withdrawn or self.works.keys().isdisjoint(point.voters):
            return point
        names = self.voting(tuple(sorted(point.voters)))
        if point.mention is None:
            versions = [tuple(name for name in version if name in names) for version in point.versions]
            return replace(point, versions=tuple(filter(None, versions)))
        if point.is_shape:
            return self._shape(point.mention, names)
        return self._compare_details(point.mention, names, [(point.attrs, point.roles)])[0]

    def subject(self, point: Point) -> tuple[Range, ...]:
        """The text that the point is about: the review, the sentence, or the longest of the spans."""
        if point.is_review_label:
            return ((0, len(self.review.text)),)
        if point.mention is None:
            return (self.review.sentences[point.sentence or 0],)
        places = [span.at for span in point.mention.spans.values()]
        return max(places, key=lambda at: sum(end - start for start, end in at))

    def label(self, name: str, position: int) -> dict[str, Answer]:
        """An annotator's label, without the answers that the hierarchy hides."""
        answers = self.compared[name].sentences[position]
        if not self.scheme.consequences(SENTENCE, answers).faults:
            return answers
        known = {attribute.name for attribute in self.scheme.sentence}
        return visible(self.scheme.sentence, answers) | {
            key: value for key, value in answers.items() if key not in known
        }

    def answers(self, point: Point, name: str) -> dict[str, Answer]:
        """An annotator's values for a label or a detail."""
        if point.kind == "sentence label":
            return self.label(name, point.sentence or 0)
        given = point.mention.spans[name].attrs if point.mention else self.compared[name].review
        return {key: given[key] for key in point.attrs if key in given}

    def attributes(self, point: Point) -> tuple[Attribute, ...]:
        """Those that a label or a detail is about."""
        if point.kind == "sentence label":
            return self.scheme.owners[SENTENCE]
        owner = REVIEW if point.is_review_label else point.type
        return tuple([each for each in self.scheme.owners.get(owner, ()) if each.name in point.attrs])

    def mixes(self, point: Point) -> bool:
        """Whether its versions can be combined value by value."""
        if point.is_unanimous or point.is_shape or point.roles:
            return False
        attributes = self.attributes(point)
        if not any(each.many for each in attributes):
            return False
        return can_mix(attributes, [self.answers(point, version[0]) for version in point.versions])

    def linked(self, name: str, span: Span, roles: Iterable[str]) -> list[tuple[str, Mention]]:
        return [(role, self.mention_of[name, key]) for role in roles for key in span.links.get(role, ())]

    def bound(self, point: Point, decision: Decision) -> Decision:
        """The decision, tied to the versions that the point has now."""
        point = self._as_offered(point, decision)
        taken = set(decision.annotators)
        names = tuple(name for version in point.versions if not taken.isdisjoint(version) for name in version)
        decision = replace(decision, annotators=names, basis=self._basis_of(point, names))
        if not decision.is_personal:
            return decision
        digests = {name: self.version_digests(point, name)[0] for name in point.voters}
        return replace(
            decision,
            at=self.subject(point),
            compared=self.names,
            accepted=tuple(sorted({each for name, each in digests.items() if name in names})),
            rejected=tuple(sorted({each for name, each in digests.items() if name not in names})),
        )

    def holds(self, point: Point, decision: Decision) -> bool:
        """Whether the versions are still those on which the decision was made."""
        return decision.basis == self._basis_of(self._as_offered(point, decision), decision.annotators)

    def version_digests(self, point: Point, name: str) -> list[str]:
        """The digests by which a decision knows one annotator's version. It records the first.

        Taking a boundary takes nothing else, while taking a span takes its values and links too.
        """
        if point.mention is None:
            return [digest(self.answers(point, name))]
        if (span := point.mention.spans.get(name)) is None:
            return [digest(None)]
        attrs, roles = (span.attrs, span.links) if point.is_shape else (point.attrs, point.roles)
        ends = [(role, end.spans[name].at, end.spans[name].attrs) for role, end in self.linked(name, span, roles)]
        content = {key: span.attrs.get(key) for key in attrs}, sorted(map(digest, ends))
        if not point.is_shape:
            return [digest(content)]
        shape, whole = shape_digest(span), digest((span.type, span.at, content))
        return [shape, whole] if point.kind == "boundary" else [whole, shape]

    def _as_offered(self, point: Point, decision: Decision) -> Point:
        whole = self.point(point.key) or point
        return whole if decision.is_personal else self.as_voted(whole)

    def _basis_of(self, point: Point, taken: Sequence[str]) -> str:
        """A digest of the answers to one point, and of which were taken. It holds no names."""
        return digest(sorted(digest((self._answer(point, name), name in taken)) for name in point.voters))

    def _answer(self, point: Point, name: str) -> object:
        if point.mention is None:
            return self.answers(point, name)
        if (span := point.mention.spans.get(name)) is None:
            return None
        if point.kind == "boundary":
            return span.type, span.at
        attrs, roles = (span.attrs, span.links) if point.is_shape else (point.attrs, point.roles)
        ends = []
        for role, end in self.linked(name, span, roles):
            # A carried span is taken along with its link, so a change to its values touches the decision too.
            ends.append(digest((role, end.spans[name].at, end.id in self.carried and end.spans[name].attrs)))
        return span.type, span.at, {key: span.attrs.get(key) for key in attrs}, sorted(ends)

    def _in_order(self, mentions: Iterable[Mention]) -> list[Point]:
        def place(mention: Mention) -> tuple[int, bool]:
            is_part = all(support.means_nothing_alone(self.scheme, span) for span in mention.spans.values())
            return self.shapes[mention.id].sentence or 0, is_part

        found = self.review_labels + self.labels
        for mention in sorted(mentions, key=place):
            found += [self.shapes[mention.id], *self.details(mention)]
        return found

    def _differs(self, mention: Mention) -> bool:
        if len(self.shapes[mention.id].versions) > 1:
            return True
        contents = self._contents(mention, self.names)
        return contents.count(contents[0]) < len(contents)

    def _contents(self, mention: Mention, names: Names) -> list[tuple[Answers, dict[str, set[str]]]]:
        """The values of each one's span, and the mentions that it links to."""
        contents: list[tuple[Answers, dict[str, set[str]]]] = []
        for name in names:
            span, ends = mention.spans[name], {}
            for role, ids in span.links.items():
                ends[role] = {self.mention_of[name, key].id for key in ids}
            contents.append((span.attrs, ends))
        return contents

    def _review_label(self, attrs: Names) -> Point:
        versions = _grouped(self.names, [tuple(map(work.review.get, attrs)) for work in self.compared.values()])
        return Point(REVIEW_LABEL + attrs[0], "review label", versions, None, attrs=attrs)

    def _label(self, position: int, labels: Sequence[object]) -> Point:
        versions = _grouped(self.names, labels)
        if len(versions) > 1:  # perhaps only in answers that the hierarchy hides
            versions = _grouped(self.names, [self.label(name, position) for name in self.names])
        start, end = self.review.sentences[position]
        return Point(f"{SENTENCE_LABEL}{start}-{end}", "sentence label", versions, position)

    def _shape(self, mention: Mention, names: Names) -> Point:
        text, spans = self.review.text, mention.spans
        shapes: dict[str, tuple[str, tuple[Range, ...]]] = {}
        for name in spans.keys() & names:
            shapes[name] = spans[name].type, spans[name].at
        if len(marked := set(shapes.values())) > 1:  # perhaps only in spaces
            shapes = {name: (spans[name].type, extent(text, spans[name])) for name in shapes}
            marked = set(shapes.values())
        kind: Kind = "only one annotator"
        if len(marked) > 1:
            kind = "type" if len(dict(marked)) > 1 else "boundary"
        sentence = self.sentence_of(min([first_character(text, span) for span in spans.values()]))
        return Point(mention.id, kind, _grouped(names, list(map(shapes.get, names))), sentence, mention)

    def _compare_details(self, mention: Mention, names: Names, bundles: Iterable[Bundle]) -> list[Point]:
        """A point for each bundle of these annotators' spans, which are of one type."""
        contents, span_type = self._contents(mention, names), mention.spans[names[0]].type
        differ = contents.count(contents[0]) < len(contents)
        sentence, points = self.shapes[mention.id].sentence, []
        for attrs, roles in bundles:
            kind: Kind = "attribute"
            versions: tuple[Names, ...] = (names,)
            if differ:
                links = [[ends.get(role) or None for role in roles] for _, ends in contents]
                values = [list(map(given.get, attrs)) for given, _ in contents]
                versions = _grouped(names, list(zip(values, links, strict=True)))
                if links.count(links[0]) < len(links):
                    kind = "link" if self.scheme.reference_roles.isdisjoint(roles) else "referent"
            key = f"{mention.id} {span_type} {attrs[0] if attrs else '→' + roles[0]}"
            points.append(Point(key, kind, versions, sentence, mention, span_type, attrs, roles))
        return points

    def _bundles(self, span_type: str, mention: Mention, names: Names) -> list[Bundle]:
        """The scheme's for this type, and one for each attribute or link that imported work has besides."""
        known, attrs, roles = self.scheme.bundles.get(span_type, []), set[str](), set[str]()
        for name in names:
            attrs.update(mention.spans[name].attrs)
            roles.update(mention.spans[name].links)
        for known_attrs, known_roles in known:
            attrs.difference_update(known_attrs)
            roles.difference_update(known_roles)
        return known + [((), (key,)) for key in sorted(roles)] + [((key,), ()) for key in sorted(attrs)]


def _grouped(names: Names, answers: Sequence[object]) -> tuple[Names, ...]:
    """Those who gave equal answers. `answers` are parallel to the names."""
    if answers.count(answers[0]) == len(answers):
        return (names,)
    groups: dict[int, Names] = {}
    for name, first in zip(names, map(answers.index, answers), strict=True):
        groups[first] = (*groups.get(first, ()), name)
    return tuple(groups.values())
