"""A UIMA CAS, whether it came as XMI or as JSON, and the layers in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from corpus.formats.findings import Findings
from corpus.formats.inception.layers import NEXT, SENTENCE, TOKEN, Layered, Mark, Relation, short
from corpus.formats.inception.type_system import Type, lineage
from corpus.formats.tools import offsets
from corpus.values import Range

VIEW = "_InitialView"  # the one that holds the document's text
_DKPRO = "de.tudarmstadt.ukp.dkpro.core.api."
# Types that describe the document or the tool.
_BOOKKEEPING = ("uima.", f"{_DKPRO}metadata.", "de.tudarmstadt.ukp.clarin.", "org.dkpro.core.api.")
# The layer of the tags in each of DKPro's packages, for a file that leaves their types undeclared.
_TAG_LAYERS = {
    f"{_DKPRO}{layer.rpartition('.')[0]}.": _DKPRO + layer
    for layer in (
        "lexmorph.type.pos.POS",
        "ner.type.NamedEntity",
        "syntax.type.chunk.Chunk",
        "syntax.type.constituent.Constituent",
        "syntax.type.dependency.Dependency",
    )
}


@dataclass(slots=True, eq=False)
class Structure:
    """What UIMA calls a feature structure: an annotation, or a part of one such as a slot."""

    type: str
    layer: str
    in_view: bool  # it belongs to a text, as a whole or at some words
    at: Range | None  # in UTF-16 units
    values: dict[str, str]
    references: dict[str, list[str]]  # the ids of other structures


@dataclass
class Cas:
    text: str
    tokens: list[Range]  # in UTF-16 units
    members: list[Structure]  # the view's other structures
    find: Callable[[str], Structure]  # by id; it gives the same object each time


def layer_of(name: str, types: dict[str, Type]) -> str:
    """DKPro has a subtype for each tag, which the annotation's features repeat."""
    if not name.startswith("de.tudarmstadt.ukp.dkpro."):
        return name
    top = [each for each in lineage(name, types) if each.startswith("de.tudarmstadt.")][-1]
    return top if top in types else next((layer for at, layer in _TAG_LAYERS.items() if top.startswith(at)), top)


def layered(cas: Cas, place: str, findings: Findings) -> Layered:
    in_code_points = offsets.in_code_points(cas.text)
    found = Layered(cas.text, in_code_points(cas.tokens), [], [], [])
    marks: dict[Structure, Mark] = {}
    waiting, arcs = [], []

    def mark(annotation: Structure) -> Mark:
        if annotation not in marks:
            marks[annotation] = Mark(annotation.layer, in_code_points([annotation.at or (0, 0)]))
            if annotation.type != TOKEN:
                waiting.append(annotation)
        return marks[annotation]

    for each in sorted(cas.members, key=lambda member: member.at or (0, 0)):
        if each.type == SENTENCE and each.at:
            found.sentences += in_code_points([each.at])
        elif each.type.endswith(".DocumentMetaData"):
            found.title = each.values.get("documentTitle", "")
        elif each.type.startswith(_BOOKKEEPING):
            continue
        elif not each.at:
            # The head of a chain only points to its first link.
            if each.in_view and "first" not in each.references:
                findings.add("skipped", f"annotations of a whole document ({short(each.type)})", place)
        elif each.references.get("Governor") and each.references.get("Dependent"):
            arcs.append(each)
        else:
            mark(each)
    for each in arcs:
        source, target = (mark(_end(cas, each, name)) for name in ("Governor", "Dependent"))
        found.relations.append(Relation(each.layer, source, target, each.values))
    for each in waiting:
        if each.references:
            marks[each].links = [(role, mark(target)) for role, target in _links(cas, each)]
        marks[each].values = each.values.copy()
        marks[each].values.pop("referenceRelation", None)
    found.marks = list(marks.values())
    return found


def _end(cas: Cas, arc: Structure, name: str) -> Structure:
    """A dependency joins tokens, which are shown as their part-of-speech tags."""
    end = cas.find(arc.references[name][0])
    return cas.find(end.references["pos"][0]) if end.references.get("pos") else end


def _links(cas: Cas, annotation: Structure) -> Iterator[tuple[str, Structure]]:
    """Features that point at annotations: directly, through the slots of a link feature, or along a chain."""
    for name, ids in annotation.references.items():
        for item in map(cas.find, ids):
            if item.at:
                yield (name == NEXT and annotation.values.get("referenceRelation")) or name, item
                continue
            for target in map(cas.find, item.references.get("target", ())):
                if target.at:
                    yield item.values.get("role") or name, target
