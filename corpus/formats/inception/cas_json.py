"""Reads a UIMA CAS in JSON, whose keys say what each feature is: `@` begins a reference and `%` is the format's own."""

from functools import cache
from typing import Any

import msgspec
from msgspec import Struct, field

from corpus.errors import Refusal
from corpus.formats.findings import Findings
from corpus.formats.inception.cas import VIEW, Cas, Structure, layer_of, layered
from corpus.formats.inception.layers import TOKEN, Layered
from corpus.formats.inception.type_system import Type

Fields = dict[str, Any]


class _Type(Struct):
    supertype: str = field(name="%SUPER_TYPE", default="")


class _View(Struct):
    members: list[int] = field(name="%MEMBERS", default=[])


class _File(Struct):
    structures: list[Fields] | dict[str, Fields] = field(name="%FEATURE_STRUCTURES")
    views: dict[str, _View] = field(name="%VIEWS")
    types: dict[str, _Type] = field(name="%TYPES", default={})


class _Head(Struct):
    type: str = field(name="%TYPE")
    elements: list[Any] | str | None = field(name="%ELEMENTS", default=None)  # of an array; bytes are a string
    begin: int = 0
    end: int | None = None


def read(name: str, source: str, findings: Findings) -> Layered:
    return layered(_cas(source), name, findings)


def _cas(source: str) -> Cas:
    try:
        whole = msgspec.json.decode(source, type=_File)
        listed = whole.structures
        by_id = listed if isinstance(listed, dict) else {str(each.get("%ID")): each for each in listed}
        heads = msgspec.convert(by_id, dict[str, _Head])
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(f"it cannot be read as a UIMA CAS ({error})") from None
    types = {name: Type(each.supertype, {}) for name, each in whole.types.items()}

    def head_of(key: object) -> _Head:
        if str(key) not in heads:
            raise Refusal(f"it refers to the feature structure with the %ID {key}, which is absent")
        return heads[str(key)]

    @cache
    def find(key: str) -> Structure:
        head, fields = head_of(key), by_id[key]
        at = None if head.end is None else (head.begin, head.end)
        found = Structure(head.type, layer_of(head.type, types), "@sofa" in fields, at, {}, {})
        for name, value in fields.items():
            if value is None or name.startswith("%") or name in ("@sofa", "begin", "end"):
                continue
            items, refers = [value], name.startswith("@")
            if refers and (array := head_of(value)).type.endswith(("Array", "[]")):
                items = [item for item in array.elements or () if item is not None]
                refers = array.type == "uima.cas.FSArray" or not array.type.startswith("uima.cas.")
            words = [str(item).lower() if isinstance(item, bool) else str(item) for item in items]
            if refers:
                found.references[name[1:]] = words
            elif any(words):
                found.values[name.lstrip("@#")] = "; ".join(words)
        return found

    texts = [each.get("sofaString") for each in by_id.values() if each.get("sofaID") == VIEW]
    if not texts or not isinstance(texts[0], str | None):
        raise Refusal("it holds no text: UIMA's Sofa is absent")
    members = [find(str(key)) for key in whole.views.get(VIEW, _View()).members]
    tokens = [each.at for each in members if each.type == TOKEN and each.at]
    return Cas(texts[0] or "", tokens, [each for each in members if each.type != TOKEN], find)
