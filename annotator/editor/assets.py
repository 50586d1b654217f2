"""The editor's scripts and styles as they are sent: joined, and without their comments.

A browser spends longer on a request than on the module that it brings. So a module's address answers with all that
it imports as well. Whichever address brings a module, it runs once in a page, so a plug-in shares the editor's.
"""

import base64
import gzip
import hashlib
import posixpath
import re
from collections.abc import Callable
from functools import cache
from graphlib import TopologicalSorter

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString

EDITOR = "editor/main.js"
# The editor loads these, so its own modules are there already.
ON_DEMAND = ("adjudication/main.js", "guide/guide.js", "levels/levels.js", "suggestions/plugin.js")
ENTRIES = (EDITOR, *ON_DEMAND)
SHEETS = ("site.css", "editor/editor.css", "editor/controls.css", "editor/text.css")

IMPORT = re.compile(r'^import \{([\w\s,]+)\} from "(\.[^"]+)";$', re.MULTILINE)
LATE_IMPORT = re.compile(r'\bimport\("(\.[^"]+)"\)')
EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
COMMENT = re.compile(r"^ *//.*|/\*(?s:.*?)\*/", re.MULTILINE)


def joined_scripts(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        entry = request.path.removeprefix(settings.STATIC_URL)
        if request.method != "GET" or not entry.endswith(".js") or entry not in _joined():
            return respond(request)
        headers = {
            "Content-Type": "text/javascript; charset=utf-8",
            "Cache-Control": "max-age=315360000, public, immutable",
            "Vary": "Accept-Encoding",
        }
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return HttpResponse(_compressed(entry), headers=headers | {"Content-Encoding": "gzip"})
        return HttpResponse(script(entry), headers=headers)

    return middleware


def script(entry: str) -> str:
    """A module, after those that it needs. Each of these runs once, in a scope of its own."""
    loaded = modules(EDITOR) if entry in ON_DEMAND else []
    # With the hint, Chromium compiles beside the page's thread, and not in it as each function is first called.
    parts = ["//# allFunctionsCalledOnLoad", "const modules = (globalThis.editorModules ??= {});"]
    for name in modules(entry):
        if name in ENTRIES:
            parts.append(_linked(name, entry))
        elif name not in loaded:
            source = _linked(name, entry)
            exported = ", ".join(found[2] for found in EXPORT.finditer(source))
            body = EXPORT.sub(r"\1", source)
            parts.append(f'modules["{name}"] ??= (() => {{\n{body}\nreturn {{ {exported} }};\n}})();')
            if name == entry:
                parts.append(f'export const {{ {exported} }} = modules["{name}"];')
    return "\n".join(parts)


def modules(entry: str) -> list[str]:
    """The module and all that it imports, each after its own imports."""
    imports: dict[str, list[str]] = {}
    waiting = [entry]
    for name in waiting:
        if name not in imports:
            imports[name] = [_resolved(name, path) for _, path in IMPORT.findall(bare(name))]
            waiting += imports[name]
    return list(TopologicalSorter(imports).static_order())


@cache
def bare(name: str) -> str:
    """A static file without comments and empty lines, so none of its strings may hold what looks like one."""
    source = (settings.FRONTEND / "static" / name).read_text(encoding="utf-8")
    return "\n".join(line for line in COMMENT.sub("", source).split("\n") if line.strip())


@cache
def inline() -> tuple[dict[str, SafeString], str]:
    """What the page carries, so that its text waits for no request, and the policy that allows just that."""
    parts = {"style": "\n".join(map(bare, SHEETS)), "script": bare("editor/early.js")}
    digests = {kind: base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for kind, text in parts.items()}
    policy = "; ".join(f"{kind}-src 'self' 'sha256-{digest}'" for kind, digest in digests.items())
    return {kind: SafeString(text) for kind, text in parts.items()}, policy


@cache
def _joined() -> set[str]:
    return {name for entry in ENTRIES for name in modules(entry)}


@cache
def _compressed(entry: str) -> bytes:
    return gzip.compress(script(entry).encode(), 6)


def _linked(name: str, entry: str) -> str:
    """A module's source, with its imports rewritten for its place in the entry's script."""
    source = IMPORT.sub(lambda found: f'const {{{found[1]}}} = modules["{_resolved(name, found[2])}"];', bare(name))
    root = "../" * entry.count("/")
    return LATE_IMPORT.sub(lambda found: f'import("{root}{_resolved(name, found[1])}")', source)


def _resolved(importer: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), path))
