"""Writes UIMA XMI with a type system, in a folder for each annotator. Links are slots of link features."""

import re
from collections.abc import Sequence
from functools import cache
from typing import BinaryIO

from msgspec.structs import replace

from corpus.formats.findings import Findings
from corpus.formats.inception import type_system
from corpus.formats.inception.layers import OWNER, SENTENCE, TOKEN
from corpus.formats.inception.type_system import ANNOTATION, FS_ARRAY, STRING, TOP, Feature, Type
from corpus.formats.tools import offsets
from corpus.formats.tools.manifest import Bundle, Names
from corpus.formats.tools.vocabulary import Vocabulary
from corpus.formats.tools.words import Words, sentences_apart
from corpus.formats.tools.xmlfiles import legal, quoted
from corpus.markup import as_seen
from corpus.scheme.attributes import Answer, Answers
from corpus.values import Corpus, Range, Review, Span, Work

# UIMA, dkpro-cassis and our reader give these features a meaning of their own.
_RESERVED = (
    *("sofa", "begin", "end", "self", "type", "xmiID", "get", "set", "value", "next", "elements", "pos"),
    *("Governor", "Dependent", "referenceRelation", "get_covered_text"),
)
_CUSTOM = "webanno.custom."
_OPENING = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"'
    ' xmlns:type="http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type.ecore"'
    ' xmlns:custom="http:///webanno/custom.ecore" xmi:version="2.0"><cas:NULL xmi:id="0"/>'
)
_FIRST_ID = 2  # 0 is null, and 1 is the text, which UIMA calls the sofa


def write(corpus: Corpus, out: BinaryIO, findings: Findings) -> None:
    with Bundle(out, corpus.scheme, findings) as bundle:
        values = Names(lambda value: legal(value, findings) or "_")
        words = Vocabulary(bundle, corpus.scheme, Names(_feature, _RESERVED), values)
        words.types = Names(_type, ("Token", "Sentence"))
        words.preferred["own", "sentence"] = "SentenceLabel"
        for kind in corpus.scheme.spans:
            words.preferred |= {("role", role.name): f"{role.name}_links" for role in kind.links}
        layers = _Layers(words, findings)
        for review in corpus.reviews:
            stem, works = bundle.enter(review)
            shown = _as_inception_takes_it(review, findings)
            if shown.sentences != review.sentences:
                bundle.recut(stem, review.sentences)
            document = _Document(shown, review.sentences, layers)
            for folder, work in works.items():
                words.learn(work)
                # INCEpTION names a document after its file, and takes each name once.
                name = f"{stem}{OWNER}{folder}" if len(works) > 1 else stem
                bundle.add(f"{folder}/{name}.xmi", document.xmi(work))
        bundle.add("TypeSystem.xml", type_system.serialise(layers.types()))


def _as_inception_takes_it(review: Review, findings: Findings) -> Review:
    """It refuses sentences that overlap, and a token that is not inside one."""
    shown = replace(review, text=legal(review.text, findings))
    shown = replace(shown, sentences=sentences_apart(shown, findings))
    return replace(shown, tokens=tuple(Words(shown, (), findings, as_seen(shown.text)).extents))


def _feature(name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_]+", "_", name)
    return name if name[:1].isalpha() and not name.lower().startswith("xml") else f"f{name}"


def _type(name: str) -> str:
    name = _feature(name)
    return name[0].upper() + name[1:]


class _Layers:
    """The layers and features that stand for the scheme, and for whatever the annotations use beyond it."""

    def __init__(self, words: Vocabulary, findings: Findings) -> None:
        self._words, self._findings = words, findings
        self.name, self.slot, self._value = cache(words.name), cache(self._slot), cache(self._attribute)
        self.types()  # The scheme has the first choice of names.

    def types(self) -> dict[str, Type]:
        words, name = self._words, self.name
        types = {TOKEN: Type(ANNOTATION, {}), SENTENCE: Type(ANNOTATION, {})}
        if words.labels:
            labels = {name("attribute", each): Feature(STRING) for each in words.labels}
            types[_CUSTOM + name("own", "sentence")] = Type(ANNOTATION, labels)
        for kind, attributes in words.attributes.items():
            strings = [*(name("attribute", each) for each in attributes), name("own", "note"), name("own", "pieces")]
            features = dict.fromkeys(strings, Feature(STRING))
            types[_CUSTOM + name("type", kind)] = Type(ANNOTATION, features)
            for role in words.roles[kind]:
                slot = _CUSTOM + self.slot(kind, role)
                types[slot] = Type(TOP, {"role": Feature(STRING), "target": Feature(ANNOTATION)})
                features[name("role", role)] = Feature(FS_ARRAY, slot)
        return types

    def _slot(self, kind: str, role: str) -> str:
        return self._words.types(f"{self.name('type', kind)}{_type(self.name('role', role))}Link", (kind, role))

    def values(self, attrs: Answers) -> str:
        return "".join(map(self._value, attrs, attrs.values()))

    def extras(self, span: Span) -> str:
        """The features for what UIMA has no place for."""
        found = f" {self.name('own', 'note')}={quoted(legal(span.note, self._findings))}" if span.note else ""
        if len(span.at) > 1:
            name = self.name("own", "pieces")
            pieces = " ".join(f"{start - span.start}-{end - span.start}" for start, end in span.at)
            found += f' {name}="{pieces}"'
            what = f"discontinuous spans, which other tools show whole; “{name}” lists their pieces"
            self._findings.add("note", what)
        return found

    def _attribute(self, name: str, answer: Answer) -> str:
        return f" {self.name('attribute', name)}={quoted(self._words.value(answer))}"


class _Document:
    """A review's text, tokens and sentences, which the files of all its annotators share.

    The XML is written as text, since a tree with an element for each token is slow to build.
    """

    def __init__(self, shown: Review, labelled: Sequence[Range], layers: _Layers) -> None:
        self._layers, self._in_utf16 = layers, offsets.in_utf16(shown.text)
        self._labelled = self._in_utf16(labelled)
        tokens = _segments("Token", self._in_utf16(shown.tokens), _FIRST_ID)
        sentences = _segments("Sentence", self._in_utf16(shown.sentences), _FIRST_ID + len(shown.tokens))
        self._segments = tokens + sentences
        self._free_id = _FIRST_ID + len(shown.tokens) + len(shown.sentences)
        self._members = " ".join(map(str, range(_FIRST_ID, self._free_id)))
        self._sofa = (
            '<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" mimeType="text/plain"'
            f" sofaString={quoted(shown.text)}/>"
        )

    def xmi(self, work: Work) -> str:
        layers = self._layers
        marks = [  # the layer, extent and features of each
            (layers.name("own", "sentence"), extent, layers.values(label))
            for extent, label in zip(self._labelled, work.sentences, strict=True)
            if label
        ]
        ids = {span.id: number for number, span in enumerate(work.spans, self._free_id + len(marks))}
        first_slot = self._free_id + len(marks) + len(ids)
        slots: list[str] = []
        for span, extent in zip(work.spans, self._in_utf16([(s.start, s.end) for s in work.spans]), strict=True):
            features = layers.values(span.attrs) + layers.extras(span)
            for role, targets in span.links.items():
                name, slot = layers.name("role", role), layers.slot(span.type, role)
                numbers = range(first_slot + len(slots), first_slot + len(slots) + len(targets))
                for number, target in zip(numbers, targets, strict=True):
                    slots.append(f'<custom:{slot} xmi:id="{number}" role="{name}" target="{ids[target]}"/>')
                features += f' {name}="{" ".join(map(str, numbers))}"'
            marks.append((layers.name("type", span.type), extent, features))
        elements = [
            f'<custom:{layer} xmi:id="{number}" sofa="1" begin="{start}" end="{end}"{features}/>'
            for number, (layer, (start, end), features) in enumerate(marks, self._free_id)
        ]
        members = " ".join([self._members, *map(str, range(self._free_id, first_slot))]).strip()
        view = f'<cas:View sofa="1" members="{members}"/>'
        return "".join([_OPENING, self._segments, *elements, *slots, self._sofa, view, "</xmi:XMI>"])


def _segments(kind: str, extents: Sequence[Range], first_id: int) -> str:
    return "".join(
        [
            f'<type:{kind} xmi:id="{number}" sofa="1" begin="{start}" end="{end}"/>'
            for number, (start, end) in enumerate(extents, first_id)
        ]
    )
