"""UIMA's type systems, as `TypeSystem.xml` declares them."""

from collections.abc import Iterator
from typing import NamedTuple

from lxml.builder import ElementMaker  # type: ignore[import-not-found]

from corpus.formats.findings import Findings
from corpus.formats.sources import File
from corpus.formats.tools import xmlfiles
from corpus.formats.tools.xmlfiles import Element

TOP, STRING, FS_ARRAY, ANNOTATION = "uima.cas.TOP", "uima.cas.String", "uima.cas.FSArray", "uima.tcas.Annotation"
_NAMESPACE = "http://uima.apache.org/resourceSpecifier"


class Feature(NamedTuple):
    range: str  # the type of its value
    element: str = ""  # that of an array's elements
    shared: bool = False  # its array is a structure of its own, which several may refer to


class Type(NamedTuple):
    supertype: str
    features: dict[str, Feature]  # without those that it inherits


def lineage(name: str, types: dict[str, Type]) -> Iterator[str]:
    """The type and its supertypes, up to the first that is not declared."""
    seen = set()
    while name not in seen:
        yield name
        seen.add(name)
        name = types[name].supertype if name in types else name


def read(file: File, findings: Findings) -> dict[str, Type]:
    types = {}
    for kind in xmlfiles.parse(file, findings).iter("{*}typeDescription"):
        features = {_field(each, "name"): _feature(each) for each in kind.iter("{*}featureDescription")}
        types[_field(kind, "name")] = Type(_field(kind, "supertypeName"), features)
    return types


def _feature(declared: Element) -> Feature:
    shared = _field(declared, "multipleReferencesAllowed") == "true"
    return Feature(_field(declared, "rangeTypeName"), _field(declared, "elementType"), shared)


def _field(element: Element, name: str) -> str:
    return (element.findtext(f"{{*}}{name}") or "").strip()


def serialise(types: dict[str, Type]) -> bytes:
    make = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})
    declared = make.types()
    for name, kind in types.items():
        features = make.features()
        for feature_name, feature in kind.features.items():
            fields = [make.name(feature_name), make.description(), make.rangeTypeName(feature.range)]
            if feature.element:
                fields.append(make.elementType(feature.element))
            features.append(make.featureDescription(*fields))
        fields = [make.name(name), make.description(), make.supertypeName(kind.supertype)]
        declared.append(make.typeDescription(*fields, *([features] if kind.features else [])))
    return xmlfiles.serialise(make.typeSystemDescription(declared))
