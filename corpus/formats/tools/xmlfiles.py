"""Parses and writes XML. No DTD or entity is ever loaded."""

import html
import re
from typing import TYPE_CHECKING, Any

from lxml import etree

from corpus.errors import Refusal
from corpus.formats.findings import Findings
from corpus.formats.sources import File

if TYPE_CHECKING:
    from lxml.etree import _Element as Element
else:
    Element = etree._Element

__all__ = ["Element", "legal", "parse", "parse_bytes", "quoted", "serialise"]

_BARE_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")
_ILLEGAL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# XML 1.1, which UIMA writes, may refer to control characters. The parser knows only XML 1.0.
_CONTROL_REFERENCE = re.compile(rb"&#(?:[1-8]|1[124-9]|2\d|3[01]|x0*(?:[1-8bcefBCEF]|1[\da-fA-F]));")


def parse(file: File, findings: Findings) -> Element:
    return parse_bytes(file.name, file.read(), findings)


def parse_bytes(name: str, source: bytes, findings: Findings) -> Element:
    source, controls = _CONTROL_REFERENCE.subn(b" ", source)
    basename = name.rpartition("/")[2]
    findings.add("repaired", "control characters, read as spaces", name, controls)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(source, parser)
    except etree.XMLSyntaxError as error:
        try:
            root = etree.fromstring(_BARE_AMPERSAND.sub(b"&amp;", source), parser)
        except etree.XMLSyntaxError:
            raise Refusal(f"{basename} is not well-formed XML: {error.msg}") from None
        findings.add("repaired", "files with a bare & in their XML", name)
    declarations: Any = root.getroottree().docinfo.internalDTD
    if (declarations and declarations.entities()) or any(True for _ in root.iter(etree.Entity)):
        raise Refusal(f"{basename} uses XML entities, which are never loaded; write the characters themselves")
    return root


def legal(text: str, findings: Findings) -> str:
    """The text with a space for each character that XML cannot hold, so that offsets stay true."""
    text, count = _ILLEGAL.subn(" ", text)
    findings.add("lost", "control characters, written as spaces", count=count)
    return text


def quoted(text: str) -> str:
    """Legal text as an attribute's value. A parser would read a bare tab or line break there as a space."""
    return '"' + html.escape(text).replace("\n", "&#10;").replace("\r", "&#13;").replace("\t", "&#9;") + '"'


def serialise(root: Element, doctype: str = "") -> bytes:
    body = etree.tostring(root, encoding="unicode", pretty_print=True)
    return "\n".join(filter(None, ['<?xml version="1.0" encoding="UTF-8"?>', doctype, body])).encode()
