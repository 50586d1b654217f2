"""Reads INCEpTION and WebAnno project exports, and loose documents in their formats."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from corpus import parts
from corpus.errors import Refusal
from corpus.formats import derived
from corpus.formats.encodings import decode, start
from corpus.formats.findings import Finding, Findings, Unreadable
from corpus.formats.inception import cas_json, layers, tsv, xmi
from corpus.formats.inception.layers import Layered, Relations
from corpus.formats.options import Options, Parsed
from corpus.formats.sources import File, in_turn
from corpus.formats.tools import documents
from corpus.formats.tools.documents import Document
from corpus.formats.tools.manifest import NAME as MANIFEST
from corpus.scheme.attributes import Attribute, as_text
from corpus.scheme.definition import Scheme, SpanType
from corpus.values import GOLD, Review, Span, Work

Loaded = Callable[[Findings], Layered]  # a file's content with its reader, which another process can call
PART_SIZE = 1024**2  # bytes
_PLACE = re.compile(r"(.*/|)(annotation|curation|source)/([^/]+)(/.*|)")
_UNANNOTATED = "INITIAL_CAS"
_WORKED_ON = ("IN_PROGRESS", "FINISHED", "CURATION_IN_PROGRESS", "CURATION_FINISHED")


class _State(Struct):
    name: str
    state: str | None = None
    user: str = ""
    format: str | None = None


class _Feature(Struct):
    name: str
    type: str = ""
    uiName: str | None = None
    description: str | None = None
    enabled: bool = True
    tag_set: dict[str, Any] | None = None


class _Layer(Struct):
    name: str
    type: str = "span"
    uiName: str | None = None
    description: str | None = None
    enabled: bool = True
    built_in: bool = False
    features: list[_Feature] = []


class _Export(Struct):
    name: str = ""
    source_documents: list[_State] = []
    annotation_documents: list[_State] = []
    layers: list[_Layer] = []
    tag_sets: list[dict[str, Any]] = []


class _Read(NamedTuple):
    """A document as a part hands it back."""

    title: str
    review: Review
    work: Work
    relations: Relations
    as_spans: set[str]  # the relation layers that were taken for spans


def parse_xmi(files: list[File], options: Options, findings: Findings) -> Parsed:
    def load(file: File, told: Findings) -> Loaded:
        if start(file).startswith("<"):
            return partial(xmi.read, file.name, file.read(), xmi.types_for(file, told))
        return partial(cas_json.read, file.name, decode(file, "utf-8", told))

    return _parse(files, load, findings)


def parse_tsv(files: list[File], options: Options, findings: Findings) -> Parsed:
    def load(file: File, told: Findings) -> Loaded:
        return partial(tsv.read, file.name, decode(file, options.encoding, told))

    return _parse(files, load, findings)


def _parse(files: list[File], load: Callable[[File, Findings], Loaded], findings: Findings) -> Parsed:
    exports: dict[str, _Export] = {}  # by folder
    for file in files[0].source.files:
        if re.fullmatch(r"exportedproject.*\.json", file.basename):
            exports[file.name.removesuffix(file.basename)] = _export(file)
    found = _documents(files, load, findings)
    for folder, export in exports.items():
        found += _with_states(folder, export, found, files[0], findings)
    used = {span.type for work in documents.works(found if exports else ()) for span in work.spans}
    declared = derived.union([_scheme(export, used) for export in exports.values()] or [Scheme()])
    return documents.assemble(found, declared, findings)


def _documents(files: list[File], load: Callable[[File, Findings], Loaded], findings: Findings) -> list[Document]:
    by_name = {file.name: file for file in files}
    relations: Relations = defaultdict(set)

    def loaded() -> Iterator[tuple[dict[str, Loaded], set[str]]]:
        batch, size = {}, 0
        for file in in_turn(files):
            with findings.at(file.name):
                batch[file.name] = load(file, findings)
                size += file.size
            if size >= PART_SIZE or file is files[-1]:
                yield batch, layers.valued(relations)
                batch, size = {}, 0

    found: list[Document] = []
    taken_for_links = []  # the relation layers of each document
    for results, told in parts.share(_read_part, loaded()):
        findings.extend(told)
        for name, read in results.items():
            with findings.at(name):
                found.append(_document(by_name[name], read))
                taken_for_links.append(read.relations.keys() - read.as_spans)
            for layer, features in read.relations.items():
                relations[layer] |= features
    valued = layers.valued(relations)
    for position, taken in enumerate(taken_for_links):
        if taken & valued:
            # Only another document showed that these relations have values. Its findings have been told.
            file = found[position].file
            found[position] = _document(file, _read(file.name, load(file, Findings()), valued, Findings()))
    return found


def _read_part(batch: dict[str, Loaded], valued: set[str]) -> tuple[dict[str, _Read], list[Finding]]:
    findings, results = Findings(), {}
    with suppress(Unreadable):  # too many errors, which whoever takes them in will say
        for name, loaded in batch.items():
            with findings.at(name):
                results[name] = _read(name, loaded, valued, findings)
    return results, list(findings)


def _read(name: str, loaded: Loaded, valued: set[str], findings: Findings) -> _Read:
    layered = loaded(findings)
    relations = layers.relations_in(layered)
    valued = valued | layers.valued(relations)
    return _Read(layered.title, *layers.annotated(layered, valued, name, findings), relations, valued)


def _export(file: File) -> _Export:
    try:
        return msgspec.json.decode(decode(file, "utf-8", Findings()), type=_Export)
    except msgspec.DecodeError as error:
        raise Refusal(f"{file.name} does not describe a project: {error}") from None


def _document(file: File, read: _Read) -> Document:
    manifest = documents.manifest_of(file)
    # In our own exports, a folder is an annotator's, whatever it is called.
    place = None if file.near("..", MANIFEST) else _PLACE.fullmatch(file.name)
    stem = file.stem.removesuffix(layers.OWNER + posixpath.basename(file.folder))
    name = place[3] if place and place[4] else read.title or stem
    name = re.sub(r"\.(txt|xmi|tsv|json|conllu?|xml|html|pdf)$", "", name) if not manifest else name
    review, work = replace(read.review, id=name), read.work
    if manifest:
        if (entry := manifest.reviews.get(name)) and entry.sentences:
            review = replace(review, sentences=entry.sentences)
        pieces = manifest.own("pieces") or ""
        spans = [_in_pieces(span, pieces) if pieces in span.attrs else span for span in work.spans]
        work = replace(work, spans=tuple(spans))
        review, work = documents.with_sentences(review, work, manifest.own("sentence"))
    if not place or not (place[4] or place[2] == "source"):
        return documents.shelved(file, review, work, file.folder)
    by = GOLD if place[2] == "curation" else file.stem
    work = replace(work, by=by, kind="gold" if by == GOLD else "annotator")
    # What a document held when it was uploaded is in each annotator's copy too.
    return documents.shelved(file, review, work, file.stem, opened=by != _UNANNOTATED and place[2] != "source")


def _in_pieces(span: Span, feature: str) -> Span:
    """UIMA has no discontinuous spans, so our exports list the pieces, counted from the span's start."""
    attrs = dict(span.attrs)
    listed = re.findall(r"(\d{1,9})-(\d{1,9})", as_text(attrs.pop(feature)))
    at = tuple([(span.start + int(start), span.start + int(end)) for start, end in listed])
    return replace(span, attrs=attrs, at=at if at and at[-1][1] == span.end else span.at)


def _with_states(
    folder: str, export: _Export, found: list[Document], any_file: File, findings: Findings
) -> list[Document]:
    """Marks what is finished. Gives the project's texts that nobody has opened."""
    states = {(each.name, each.user): each.state for each in export.annotation_documents}
    states |= {(each.name, GOLD): each.state for each in export.source_documents}
    present, read = set(), set()
    for document in found:
        if (place := _PLACE.fullmatch(document.file.name)) and place[1] == folder:
            present.add(place[3])
            read.add((place[3], document.by))
            state = states.get((place[3], document.by))
            document.finished = state == ("CURATION_FINISHED" if document.kind == "gold" else "FINISHED")
            if state in (None, "NEW", "IGNORE") and not document.marked:
                document.opened = False
    for (name, by), state in states.items():
        if state in _WORKED_ON and (name, by) not in read:
            what = "work that is only in INCEpTION's own .ser files; export the project with UIMA CAS XMI"
            findings.add("skipped", what, f"{by} on {name}")
    unopened = []
    for each in export.source_documents:
        if each.name not in present:
            source = any_file.source.find(posixpath.join(folder, "source", each.name))
            if source and (each.format or "").startswith("text"):
                with findings.at(source.name):
                    review = Review(id=each.name.removesuffix(".txt"), text=decode(source, "", findings))
                    unopened.append(documents.shelved(source, review, Work(_UNANNOTATED), folder, opened=False))
            else:
                findings.add("skipped", "documents that nobody opened and that are not plain text", each.name)
    return unopened


def _scheme(export: _Export, used: set[str]) -> Scheme:
    """The layers that are in use, and those that the project added itself."""
    tags = {each.get("name"): [tag.get("tag_name") for tag in each.get("tags") or ()] for each in export.tag_sets}
    kinds = {}
    for layer in export.layers:
        name = layers.short(layer.name) + "Link" * (layer.type == "chain")
        if name in used or (layer.enabled and layer.type == "span" and not layer.built_in):
            attributes = [
                Attribute(
                    each.name,
                    ("true", "false")
                    if each.type == "uima.cas.Boolean"
                    else tuple(dict.fromkeys(filter(None, tags.get((each.tag_set or {}).get("name"), ())))),
                    title=each.uiName or "",
                    guidance=each.description or "",
                )
                for each in layer.features
                if each.enabled
                and each.name != "referenceRelation"
                and (each.tag_set or each.type == "uima.cas.Boolean")
            ]
            kinds[name] = SpanType(
                name, layer.uiName or "", guidance=layer.description or "", attributes=tuple(attributes)
            )
    return Scheme(export.name, spans=tuple(kinds.values()))
