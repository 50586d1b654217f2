"""A UIMA document, whichever file format it came in, and how its layers become spans and links."""

from collections import defaultdict
from dataclasses import dataclass, field

from corpus.formats.findings import Findings
from corpus.formats.tools import offsets
from corpus.values import Range, Review, Span, Work

TOKEN = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token"
SENTENCE = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence"
OWNER = "@"  # in our exports, it joins the names of a document and of one of its several annotators
NEXT = "next"  # the role of an unlabelled link in a chain
Relations = dict[str, set[str]]  # the features that each relation layer uses


@dataclass(eq=False)
class Mark:
    layer: str
    at: list[Range]  # in code points
    values: dict[str, str] = field(default_factory=dict)
    links: list[tuple[str, "Mark"]] = field(default_factory=list)


@dataclass
class Relation:
    layer: str
    source: Mark
    target: Mark
    values: dict[str, str]


@dataclass
class Layered:
    text: str
    tokens: list[Range]
    sentences: list[Range]
    marks: list[Mark]
    relations: list[Relation]
    title: str = ""


def short(layer: str) -> str:
    return layer.rpartition(".")[2]


def relations_in(document: Layered) -> Relations:
    found: Relations = defaultdict(set)
    for relation in document.relations:
        found[relation.layer].update(relation.values)
    return found


def valued(relations: Relations) -> set[str]:
    """The relation layers that use several features. A link's role can stand for only one, so they become spans."""
    return {layer for layer, names in relations.items() if len(names - {"flavor"}) > 1}


def annotated(document: Layered, as_spans: set[str], place: str, findings: Findings) -> tuple[Review, Work]:
    marks = list(document.marks)
    for each in document.relations:
        if each.layer in as_spans:
            marks.append(Mark(each.layer, each.target.at, each.values, [("from", each.source), ("to", each.target)]))
        else:
            # DKPro marks every ordinary dependency as basic.
            labels = [value for feature, value in each.values.items() if (feature, value) != ("flavor", "basic")]
            each.source.links.append((":".join(labels) or short(each.layer), each.target))
    marks.sort(key=lambda mark: mark.at)
    ids = {mark: f"s{number}" for number, mark in enumerate(marks, 1)}
    spans = []
    for mark in marks:
        links: dict[str, tuple[str, ...]] = {}
        for role, target in mark.links:
            links[role] = tuple(dict.fromkeys((*links.get(role, ()), ids[target])))
        if not (at := offsets.joined(mark.at, document.text)):
            findings.add("repaired", "empty spans, put on the next word", place)
            at = offsets.widened(mark.at[0][0], document.text)
        spans.append(Span(ids[mark], short(mark.layer), at, dict(mark.values), links))
    tokens: list[Range] = []
    reached = 0
    for token in sorted(document.tokens):
        if reached <= token[0] < token[1]:
            tokens.append(token)
            reached = token[1]
    sentences = tuple(sorted({(start, end) for start, end in document.sentences if start < end}))
    return Review(text=document.text, tokens=tuple(tokens), sentences=sentences), Work("", spans=tuple(spans))
