"""Reads a UIMA CAS in XMI."""

from functools import cached_property
from typing import Any, cast

from lxml import etree

from corpus.errors import Refusal
from corpus.formats.findings import Findings
from corpus.formats.inception import type_system
from corpus.formats.inception.cas import VIEW, Cas, Structure, layer_of, layered
from corpus.formats.inception.layers import Layered
from corpus.formats.inception.type_system import STRING, Feature, lineage
from corpus.formats.sources import File
from corpus.formats.tools import xmlfiles
from corpus.formats.tools.xmlfiles import Element

_ID = "{http://www.omg.org/XMI}id"
_SOFA, _VIEW = "{http:///uima/cas.ecore}Sofa", "{http:///uima/cas.ecore}View"
_PRIMITIVES = ("String", "Boolean", "Byte", "Short", "Integer", "Long", "Float", "Double")
_WORDED = {f"uima.cas.{name}{form}" for name in _PRIMITIVES for form in ("", "Array", "List")}
_DECIMAL = ("uima.cas.Float", "uima.cas.Double")
_NULL = "0"
_TOKEN = "{http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type.ecore}Token"
_ALL_BUT_TOKENS: Any = etree.ETXPath(f"*[not(self::{_TOKEN})]")
_TOKEN_COLUMNS: Any = [etree.ETXPath(f"{_TOKEN}/@{name}", smart_strings=False) for name in ("begin", "end")]


class Types:
    """A type system, by the tags of its elements."""

    def __init__(self, file: File, findings: Findings) -> None:
        self._declared = type_system.read(file, findings)
        self._by_tag: dict[str, tuple[str, str, dict[str, Feature]]] = {}

    def of(self, tag: str) -> tuple[str, str, dict[str, Feature]]:
        """The name, layer and features of a type. `{http:///a/b.ecore}C` is the tag of `a.b.C`."""
        if tag in self._by_tag:
            return self._by_tag[tag]
        name = tag.removeprefix("{http:///").replace(".ecore}", "/").replace("/", ".").removeprefix("uima.noNamespace.")
        if name not in self._declared and not name.startswith("uima."):
            raise Refusal(f"its type {name} is not in its TypeSystem.xml")
        features = {}
        for each in filter(None, map(self._declared.get, lineage(name, self._declared))):
            for feature_name, feature in each.features.items():
                # A string with a list of allowed values has a type of its own.
                is_string = STRING in lineage(feature.range, self._declared)
                features[feature_name] = Feature(STRING) if is_string else feature
        return self._by_tag.setdefault(tag, (name, layer_of(name, self._declared), features))


def types_for(file: File, findings: Findings) -> Types:
    if (declared := file.above("TypeSystem.xml")) is None:
        raise Refusal("its TypeSystem.xml is not among the files")
    return declared.parsed(Types, findings)


def read(name: str, source: bytes, types: Types, findings: Findings) -> Layered:
    document = _Document(xmlfiles.parse_bytes(name, source, findings), types)
    try:
        return layered(document.cas(), name, findings)
    except ValueError as error:
        raise Refusal(f"a number in it cannot be read ({str(error)[:200]})") from None


class _Document:
    """Nearly all its elements are tokens. Unless something refers to one, only their extents are looked at."""

    def __init__(self, root: Element, types: Types) -> None:
        self._root, self._types = root, types
        self._others = {element.get(_ID): element for element in _ALL_BUT_TOKENS(root)}
        self._structures: dict[str, Structure] = {}

    def cas(self) -> Cas:
        sofa = next((each for each in self._root.iterchildren(_SOFA) if each.get("sofaID") == VIEW), None)
        if sofa is None:
            raise Refusal("it holds no text: UIMA's Sofa element is absent")
        views = [view for view in self._root.iterchildren(_VIEW) if view.get("sofa") == sofa.get(_ID)]
        members = " ".join([view.get("members", "") for view in views]).split()
        others = [self.find(key) for key in filter(self._others.__contains__, members)]
        starts, ends = (column(self._root) for column in _TOKEN_COLUMNS)
        if len(starts) == len(ends) == len(members) - len(others):
            tokens = list(zip(map(int, starts), map(int, ends), strict=True))
        else:  # some belong to another view
            tokens = [at for key in members if key not in self._others and (at := self.find(key).at)]
        return Cas(sofa.get("sofaString", ""), tokens, others, self.find)

    def find(self, key: str) -> Structure:
        if key not in self._structures:
            self._structures[key] = self._structure(self._element(key))
        return self._structures[key]

    def _element(self, key: str) -> Element:
        if (element := (self._others if key in self._others else self._tokens).get(key)) is None:
            raise Refusal(f"it refers to the element with the xmi:id {key}, which is absent")
        return element

    @cached_property
    def _tokens(self) -> dict[str | None, Element]:
        return {element.get(_ID): element for element in self._root.iterchildren(_TOKEN)}

    def _structure(self, element: Element) -> Structure:
        name, layer, features = self._types.of(element.tag)
        given = cast(dict[str, str], dict(element.items()))
        given.pop(_ID, None)
        begin, end, sofa = given.pop("begin", 0), given.pop("end", None), given.pop("sofa", None)
        found = Structure(name, layer, bool(sofa), None if end is None else (int(begin), int(end)), {}, {})
        if len(element):
            given |= dict.fromkeys([child.tag for child in element], "")
        for feature_name, value in given.items():
            if (feature := features.get(feature_name)) is None:
                if name.startswith("uima.") or feature_name == "language":  # UIMA declares these itself
                    continue
                raise Refusal(f"the feature {feature_name} of {name} is not in its TypeSystem.xml")
            items = [value] if feature.range == STRING else self._items(element, feature_name, feature)
            if feature.range not in _WORDED:
                found.references[feature_name] = [key for key in items if key != _NULL]
            elif any(items):
                found.values[feature_name] = "; ".join(items)
        return found

    def _items(self, element: Element, name: str, feature: Feature) -> list[str]:
        """An array is an attribute with spaces, or an element for each item, or a structure of its own."""
        if feature.shared and feature.range.endswith(("Array", "List")):
            element, name = self._element(element.get(name, _NULL)), "elements"
        items = element.get(name, "").split() or [child.text or "" for child in element.iterchildren(name)]
        return [str(float(item)) for item in items] if feature.range.startswith(_DECIMAL) else items
