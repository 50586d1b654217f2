"""`opinionate.json`, which goes into exported zips. Other tools ignore it; we use it to undo what their formats force.

It holds the scheme, each review's id, topic, language and metadata, whose work each folder is, and the names that had
to change. The labels of whole reviews are held only here.
"""

import hashlib
import re
import time
import unicodedata
import zipfile
from bisect import bisect_right
from collections.abc import Callable
from types import TracebackType
from typing import Any, BinaryIO, Literal, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from corpus.errors import Refusal
from corpus.formats import losses
from corpus.formats.findings import Finding, Findings, Unreadable
from corpus.formats.sources import File
from corpus.scheme import definition as schemes
from corpus.scheme.attributes import Answer, as_text, tidied
from corpus.scheme.definition import SENTENCE, Scheme
from corpus.values import Kind, Range, Review, Span, Stage, Work

NAME = "opinionate.json"
UNANNOTATED = "unannotated"  # the folder for reviews that nobody has worked on
IMPLICIT = "@implicit"  # the attribute that tells an implicit span, which is written over its whole sentence
Sort = Literal["type", "attribute", "role", "value", "own"]  # `own` names are the format's, such as that for notes


class Entry(Struct, omit_defaults=True):
    id: str
    topic: str = ""
    meta: dict[str, Any] = {}
    finished: dict[str, tuple[Stage, ...]] = {}  # by folder
    labels: dict[str, dict[str, Answer]] = {}  # of the review, by folder
    language: str = ""
    sentences: tuple[Range, ...] = ()  # if the documents have others


class Manifest(Struct, omit_defaults=True):
    scheme: Scheme
    names: dict[Sort, dict[str, str]] = {}  # as written → as in the scheme
    sets: dict[str, tuple[str, Kind]] = {}  # by folder
    reviews: dict[str, Entry] = {}  # by file name
    lists: dict[str, tuple[str, ...]] = {}  # several values, by the one that stands for them

    def own(self, name: str) -> str | None:
        return next((written for written, each in self.names.get("own", {}).items() if each == name), None)

    def restore(self, work: Work, sentences: tuple[Range, ...]) -> Work:
        """The work under the scheme's own names, with its lists and its implicit spans."""
        types, attributes, roles, values = (self.names.get(s, {}) for s in ("type", "attribute", "role", "value"))
        note = self.own("note")
        starts = [start for start, _ in sentences]

        def answer(written: Answer) -> Answer:
            return self.lists.get(written) or values.get(written, written) if isinstance(written, str) else written

        def answers(found: dict[str, Answer], owner: str = SENTENCE) -> dict[str, Answer]:
            restored = {attributes.get(name, name): answer(value) for name, value in found.items() if name != note}
            return tidied(restored, self.scheme.owners.get(owner, ()))

        def span(found: Span) -> Span:
            kind, at = types.get(found.type, found.type), found.at
            attrs = answers(found.attrs, kind)
            if attrs.pop(IMPLICIT, None) and (position := bisect_right(starts, found.start)):
                at = ((starts[position - 1],) * 2,)
            return replace(
                found,
                type=kind,
                at=at,
                attrs=attrs,
                links={roles.get(role, role): targets for role, targets in found.links.items()},
                note=as_text(found.attrs.get(note or "", found.note)),
            )

        return replace(work, sentences=tuple(map(answers, work.sentences)), spans=tuple(map(span, work.spans)))


def read(file: File) -> Manifest:
    try:
        manifest = msgspec.json.decode(file.read(), type=Manifest)
        schemes.check(manifest.scheme)
    except (msgspec.DecodeError, UnicodeError, Refusal) as error:
        # This ends the reading, so that the sound documents which look it up are not blamed.
        raise Unreadable([Finding("error", f"{file.name} is damaged: {error}")]) from None
    return manifest


class Names:
    """Gives each name a distinct one that a format allows. Case does not tell two apart."""

    def __init__(self, allowed: Callable[[str], str], taken: tuple[str, ...] = ()) -> None:
        self._allowed, self._taken = allowed, {name.lower() for name in taken}
        self.given: dict[Any, str] = {}

    def __call__(self, name: str, key: Any = None) -> str:
        key = name if key is None else key
        if key not in self.given:
            written = base = self._allowed(name)
            number = 1
            while written.lower() in self._taken:
                number += 1
                written = f"{base}_{number}"
            self._taken.add(written.lower())
            self.given[key] = written
        return self.given[key]


def file_name(name: str) -> str:
    """A name that is safe on every system, and is not taken for a hidden file."""
    name = re.sub(r"[^\w.-]+", "_", name).strip(".").encode()[:120].decode(errors="ignore") or "_"
    return f"_{name}" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?|__MACOSX", name) else name


def ascii_name(name: str) -> str:
    """A file name in ASCII. A digest keeps apart the names that lose letters."""
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        name = f"{letters[:100]}_{hashlib.blake2s(name.encode(errors='replace'), digest_size=3).hexdigest()}"
    return file_name(name)


class Bundle:
    """A zip that is written as the reviews pass, and ends with its manifest."""

    def __init__(
        self, out: BinaryIO, scheme: Scheme, findings: Findings, allowed: Callable[[str], str] = file_name
    ) -> None:
        self._findings = findings
        self._zip = zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED)
        self._manifest = Manifest(scheme)
        self._stems, self._folders = Names(allowed), Names(allowed, (UNANNOTATED,))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        if error is None:
            self.add(NAME, msgspec.json.encode(self._manifest))
        self._zip.close()

    def add(self, path: str, content: bytes | str) -> None:
        member = zipfile.ZipInfo(path, time.localtime()[:6])
        member.external_attr = 0o644 << 16
        self._zip.writestr(member, content, zipfile.ZIP_DEFLATED, 3)

    def enter(self, review: Review) -> tuple[str, dict[str, Work]]:
        """Records a review. Gives its file name, and its sets by folder name, in which every span covers words."""
        losses.count(review, review.annotations, self._findings, losses.IN_BUNDLES)
        stem = self._stems(review.id)
        works = {
            self._folders(work.signature, (work.by, work.kind)): self._on_words(review, work)
            for work in review.annotations
        }
        self._manifest.sets |= {folder: (work.by, work.kind) for folder, work in works.items()}
        finished = {folder: work.finished for folder, work in works.items()}
        labels = {folder: work.review for folder, work in works.items() if work.review}
        what = f"{losses.REVIEW_LABELS}, which are in {NAME}, where other tools do not see them"
        self._findings.add("note", what, count=sum(map(len, labels.values())))
        self._manifest.reviews[stem] = Entry(review.id, review.topic, review.meta, finished, labels, review.language)
        return stem, works or {UNANNOTATED: review.blank("")}

    def _on_words(self, review: Review, work: Work) -> Work:
        if not (implicit := sum([span.is_implicit for span in work.spans])):
            return work
        self._findings.add("note", "implicit spans, which other tools show on their whole sentence", count=implicit)
        ends = dict(review.sentences)

        def widened(span: Span) -> Span:
            return replace(span, at=((span.start, ends[span.start]),), attrs=span.attrs | {IMPLICIT: "true"})

        return replace(work, spans=tuple([widened(span) if span.is_implicit else span for span in work.spans]))

    def recut(self, stem: str, sentences: tuple[Range, ...]) -> None:
        """Records the sentences of a review that is written with others."""
        self._manifest.reviews[stem].sentences = sentences

    def listed(self, written: str, values: tuple[str, ...]) -> str:
        self._manifest.lists[written] = values
        return written

    def renamed(self, sort: Sort, written: str, name: str) -> str:
        if written != name or sort == "own":
            self._manifest.names.setdefault(sort, {})[written] = name
        return written
