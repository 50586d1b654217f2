"""All that the editor sends and gets. The OpenAPI schema and the browser's `payloads.js` are derived from these."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from corpus.edits import Change, Label
from corpus.problems import Problem
from corpus.provenance import Decision
from corpus.scheme.attributes import Answer
from corpus.scheme.definition import Scheme
from corpus.stages import Step
from corpus.values import Kind, Range, Span, Stage

Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]


def about(text: str) -> Meta:
    return Meta(description=text)


class Sentence(Struct):
    id: int
    start: int
    end: int


class CurrentScheme(Struct):
    scheme: Scheme
    rule: Annotated[dict[str, str] | None, about("The scheme's evaluation rule, with its defaults filled in.")]


class AnnotationSet(Struct):
    id: int
    review_id: int
    key: Annotated[str, about("The review's id in files.")]
    topic: str
    meta: Annotated[dict[str, Any], about("Unless the project shows it, only for a lead on others' work.")]
    training: bool
    text: str
    language: Annotated[str, about("A code such as `de`; empty if unknown.")]
    direction: Annotated[str, about("For HTML's `dir`.")]
    tokens: Annotated[tuple[Range, ...], about("[start, end] in code points, end exclusive.")]
    sentences: list[Sentence]
    by: str
    kind: Kind
    own: bool
    step: Step
    finished: tuple[Stage, ...]
    editable: bool
    open: Annotated[list[int], about("Positions of the sentences to mark.")]
    review: Annotated[Label, about("The label of the whole review.")]
    labels: Annotated[list[Label], about("One for each sentence.")]
    spans: tuple[Span, ...]
    decisions: dict[str, Decision]
    plugins: list[dict[str, Any]]
    ruled: Annotated[
        dict[int, dict[str, Answer]],
        about("By position, gold's labels where they decide what you mark in place of yours."),
    ]
    locked: Annotated[list[str], about("In a second pass, the ids of the spans that can no longer be changed.")]
    reopened: Annotated[str, about("Why finished work is open again, if someone else reopened it.")]
    last_edit: Annotated[str, about("The `batch` of the newest entry in the set's history.")]
    scheme_version: int
    new_scheme: Annotated[CurrentScheme | UnsetType, about("Sent if you gave another `scheme_version`.")] = UNSET


class SetQuery(Struct):
    scheme_version: Annotated[int | None, about("The version that you have. A later scheme comes with the set.")] = None


class NextQuery(SetQuery):
    after: Annotated[Id | None, about("A set to pass over.")] = None
    with_left: Annotated[bool, about("Count the sets that are left, which takes a little longer.")] = True


class Next(Struct):
    set: AnnotationSet | None
    left: Annotated[int | UnsetType, about("How many of your sets can be worked on now.")] = UNSET


class Batch(Struct, omit_defaults=True, forbid_unknown_fields=True):
    batch: Annotated[
        str, Meta(pattern=r"\A[!-~]{1,64}\Z", description="Your name for the batch. A repeat changes nothing.")
    ]
    changes: list[Change]
    action: Literal["edit", "undo", "redo"] = "edit"
    scheme_version: Annotated[Id | None, about("The version whose names the changes use. By default the latest.")] = (
        None
    )
    seen: Annotated[str | None, about("The `last_edit` that you know. The reply then says if you are behind.")] = None
    if_current: Annotated[bool, about("Store nothing if you are behind.")] = False
    trial: Annotated[bool, about("Answer as usual, but store nothing.")] = False


class Saved(Struct, omit_defaults=True):
    changes: Annotated[list[Change], about("As they took effect, with both states.")]
    behind: Annotated[bool, about("The set or the scheme had changed since `seen`.")] = False


class Edit(Struct):
    batch: str
    by: str
    at: datetime
    action: Annotated[str, about("edit, undo or redo, or a step such as `finish sentence`.")]
    changes: list[Change]


class Problems(Struct):
    problems: list[Problem]


class Finish(SetQuery, omit_defaults=True):
    step: Annotated[Step | None, about("The step that you mean, so that a repeat cannot finish the next.")] = None
    with_next: Annotated[bool, about("Send the next set along.")] = False


class Finished(Problems, omit_defaults=True):
    next: Annotated[int | None, about("The set to open next, once this one is finished.")]
    next_set: AnnotationSet | None = None


class Reopen(Struct, omit_defaults=True):
    stage: Annotated[Stage | None, about("By default the last one finished.")] = None


class OwnFilters(Struct):
    state: Literal["to_do", "waiting", "done", "withdrawn"] | None = None
    flagged: Annotated[bool, about("Only those with a note or a flag.")] = False
    q: Annotated[str, Meta(pattern=r"\A[^\x00]*\Z", description="Part of the review's id or topic.")] = ""


class Flags(Struct):
    """How many sentences and spans have each, with the review itself."""

    unsure: int = 0
    notes: int = 0
    miscut: int = 0


class OwnReview(Struct):
    id: Annotated[int, about("The set's.")]
    review_id: int
    key: str
    topic: str
    opening: Annotated[str, about("The text's first words.")]
    language: str
    round: str
    training: bool
    excluded: bool
    step: Step
    reopened: Annotated[str, about("Why finished work is open again, if someone else reopened it.")]
    worked: Annotated[datetime | None, about("When the set was last changed or finished.")]
    flags: Flags
    label: Annotated[dict[str, Answer], about("Your answers about the whole review.")]
    page: Annotated[str, about("The editor's address for it, at a flagged place if there is one.")]


class Choice(Struct):
    """Values that you gave, from which the editor tells what you are likely to give next."""

    set: int
    owner: Annotated[str, about("A span type, `@review`, or empty for a sentence.")]
    attrs: dict[str, Answer]
    words: Annotated[list[str], about("A span's words, and then those of the spans that it links to.")]


class Addresses(Struct, rename="camel"):
    sets: str
    pages: str
    guidelines: str
    sign_in: str


class Outbox(Struct, rename="camel"):
    """Where a browser keeps one member's edits until they are saved, and where it sends them."""

    outbox: str
    project: str
    csrf_cookie: str
    urls: Addresses


class Start(Outbox):
    """What comes with the editor's page."""

    set: AnnotationSet
    scheme: Scheme
    rule: dict[str, str] | None
    plugins: list[dict[str, Any]]
    name: str
    leads: bool
