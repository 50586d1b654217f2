"""Reviews and annotations as immutable values. Their fields are the keys of the corpus file.

Offsets are Unicode code points, end exclusive. The dictionaries inside a value are never changed in place: make a new
value with `msgspec.structs.replace`.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from corpus.provenance import Decision, Origin
from corpus.scheme.attributes import Answer
from corpus.scheme.definition import Scheme

Range = tuple[int, int]
Kind = Literal["annotator", "gold", "suggestion", "check"]  # a check is a person's work on a hidden check
Stage = Literal["sentence", "expression", "second_pass"]
Gate = Literal["agreed", "gold", "own"]
# By a lead, by a new cut of the sentences, or as more of them opened. `idle` work was withdrawn by an open round.
Reopened = Literal["lead", "cut", "gate", "idle"]

GOLD = "gold"  # the `by` of every gold set
_OWNER = attrgetter("by")


# No value can hold a cycle, so the garbage collector need not walk a corpus.
class Value(Struct, frozen=True, omit_defaults=True, gc=False):
    """The options that all values share."""


class Span(Value, frozen=True):
    id: str
    type: str
    at: tuple[Range, ...]  # in order and apart; an implicit span has one, empty, at the start of its sentence
    attrs: dict[str, Answer] = {}
    links: dict[str, tuple[str, ...]] = {}  # role → ids of spans in the same set
    note: str = ""
    unsure: bool = False
    pinned: bool = False  # an end of a link set or removed by hand, which the editor leaves alone
    origin: Origin | None = None
    score: float | None = None  # how sure the model that suggested it was, from 0 to 1

    @property
    def start(self) -> int:
        return self.at[0][0]

    @property
    def end(self) -> int:
        return self.at[-1][1]

    @property
    def is_implicit(self) -> bool:
        return self.at[0][0] == self.at[0][1]

    def words(self, text: str) -> str:
        if len(self.at) == 1:
            return text[self.at[0][0] : self.at[0][1]]
        return " … ".join([text[start:end] for start, end in self.at])

    def quoted(self, text: str) -> str:
        """For a message."""
        return "(implicit)" if self.is_implicit else f"“{self.words(text)}”"


class Remark(Value, frozen=True):
    """What a person says about a sentence besides its label."""

    note: str = ""
    unsure: bool = False
    miscut: bool = False  # the sentence should be split or merged
    nothing: bool = False  # evaluative, but with nothing to mark
    origin: Origin | None = None
    score: float | None = None  # of a suggested label, as for a span


class Work(Value, frozen=True):
    """One annotation set: a person's work on one review, or the gold, or suggestions."""

    by: str
    kind: Kind = "annotator"
    finished: tuple[Stage, ...] = ()
    sentences: tuple[dict[str, Answer], ...] = ()  # parallel to the review's
    spans: tuple[Span, ...] = ()
    remarks: dict[int, Remark] = {}  # by sentence position
    decisions: dict[str, Decision] = {}  # gold only, by dispute
    withdrawn: bool = False  # taken off the review; the work is kept
    waived: bool = False  # gold was finished with problems that came with an import
    waiting: bool = False  # its labels were finished after the gate had opened for others, and it has yet to open here
    reopened: Reopened | None = None  # why finished work has come back to its annotator
    review: dict[str, Answer] = {}  # its labels of the whole review
    review_remark: Remark | None = None
    aside: bool = False  # withdrawn, and set aside by a lead, so that it counts in no figure either

    @property
    def signature(self) -> str:
        """Its owner's name, for where its kind is not shown."""
        return f"{self.by} (model)" if self.kind == "suggestion" else self.by


class Comment(Value, frozen=True):
    """A contribution to the discussion of a training review."""

    by: str
    text: str
    at: str = ""  # ISO 8601
    sentence: int | None = None


class Review(Value, frozen=True, kw_only=True):
    id: str = ""
    topic: str = ""
    text: str
    meta: dict[str, Any] = {}
    tokens: tuple[Range, ...] = ()
    sentences: tuple[Range, ...] = ()  # by start; imported ones may overlap or leave gaps
    annotations: tuple[Work, ...] = ()
    round: str = ""
    training: bool = False
    excluded: bool = False
    gate: Gate | None = None  # None until the review is handed out
    opened: tuple[int, ...] | None = None  # the sentences that the gate opened; None while it is shut
    opened_early: bool = False
    second_pass: tuple[int, ...] = ()  # sentences sent back after the gate had left them shut
    comments: tuple[Comment, ...] = ()
    language: str = ""  # a code such as `de`; empty if unknown
    wanted: int = 0  # the number of annotators that its open round is to give it

    @property
    def annotators(self) -> list[Work]:
        """The annotators' sets, in name order."""
        return sorted([work for work in self.annotations if work.kind == "annotator"], key=_OWNER)

    @property
    def active(self) -> list[Work]:
        """The sets of those annotators who have not been taken off it."""
        return [work for work in self.annotators if not work.withdrawn]

    @property
    def needs_annotators(self) -> bool:
        return bool(self.wanted) and len(self.active) < self.wanted

    @property
    def counted(self) -> list[Work]:
        """The annotators' sets that have not been set aside."""
        return [work for work in self.annotators if not work.aside]

    @property
    def gold(self) -> Work | None:
        return next((work for work in self.annotations if work.kind == "gold"), None)

    def work_by(self, name: str, kind: Kind = "annotator") -> Work | None:
        return next((work for work in self.annotations if work.by == name and work.kind == kind), None)

    def blank(self, by: str) -> Work:
        """An annotator's set with nothing in it, which is what an assignment is."""
        return Work(by, sentences=({},) * len(self.sentences))

    def with_work(self, new: Work) -> "Review":
        """The review with this set in place of its owner's earlier one, or else added."""
        old = self.work_by(new.by, new.kind)
        works = [new if work is old else work for work in self.annotations]
        return replace(self, annotations=(*works, new) if old is None else tuple(works))


class Corpus(Struct, frozen=True):
    """A scheme and its reviews. `reviews` may be a stream that can be read only once."""

    scheme: Scheme
    reviews: Iterable[Review]
    guidelines: str = ""  # Markdown


def with_spans(work: Work, spans: Sequence[Span]) -> Work:
    """The set with only these of its spans, and without the links to any other."""
    kept = {span.id for span in spans}

    def relinked(span: Span) -> Span:
        links = {role: tuple([end for end in ends if end in kept]) for role, ends in span.links.items()}
        return replace(span, links={role: ends for role, ends in links.items() if ends})

    return replace(work, spans=tuple(map(relinked, spans)))


def sentence_finder(sentences: Sequence[Range]) -> Callable[[int], int | None]:
    """Finds the position of the first sentence that holds a character, to which a span that starts there belongs."""
    # Sentences may overlap. If any holds a character, it is the first that reaches past it.
    reach = list(accumulate([end for _, end in sentences], max))

    def find(offset: int) -> int | None:
        position = bisect_right(reach, offset)
        return position if position < len(reach) and sentences[position][0] <= offset else None

    return find


def sentence_at(sentences: Sequence[Range], offset: int) -> int | None:
    """The same for a single look-up."""
    return sentence_finder(sentences)(offset)
