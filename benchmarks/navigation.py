"""How soon a browser with an empty cache shows a review, takes keys and shows the next, and what it loads for that.

A page of one line is timed in the same way. That is the share of the browser and its driver, which no page can shorten.
"""

import gzip
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import requests
from msgspec.structs import replace
from playwright.sync_api import Browser, Page, Response, sync_playwright

from benchmarks import corpora, installation
from tests.serving import Program, free_port

if TYPE_CHECKING:
    from corpus.models import Project

LOADS, STEPS = 5, 10
# When a review's marker, other than the old one, is first visible.
SEEN = """old => {
  const sheet = document.querySelector("#sheet");
  const marker = sheet?.checkVisibility() && sheet.innerText.match(/RV\\d{5}X/);
  return marker && marker[0] !== old && [marker[0], Date.now()];
}"""
CURSOR = """() => {
  const row = document.querySelector(".sentence[aria-current]");
  return row && [row.dataset.row, Date.now()];
}"""
LABELLED = """row => document.querySelector(`[data-row="${row}"] .label`).textContent === "Neither" && Date.now()"""
PAINTED = """() => performance.getEntriesByName("first-contentful-paint")[0].startTime"""
INLINE = """() => [...document.querySelectorAll("style, script:not([src], [type])")].map((each) => each.textContent)"""
ONE_LINE = """<!doctype html><p id="sheet">RV10000X</p>
<script>let n = 10000; onkeydown = ({ code }) => code === "KeyN" && (sheet.textContent = `RV${++n}X`)</script>"""


def measure() -> dict[str, object]:
    with installation.throwaway() as home, installation.server(home) as url:
        return browse(url, open_project(LOADS + STEPS + 1))


def open_project(reviews: int) -> "Project":
    """One in which `a` has labelled and marked every review, and finished none."""
    unfinished = (
        replace(review, annotations=(replace(review.annotations[0], finished=()),))
        for review in corpora.annotated(reviews)
    )
    return installation.project("open", unfinished)


def browse(url: str, project: "Project") -> dict[str, object]:
    addresses = [f"{url}/p/{project.slug}/annotate/{each.pk}/" for each in project.sets.order_by("pk")[:LOADS]]
    http = installation.session("a")
    times: dict[str, list[float]] = defaultdict(list)
    sizes = []
    responses: list[Response] = []
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=installation.chromium()) as browser,
        _one_line() as plain,
    ):
        for _ in range(LOADS):
            page = _fresh_page(browser, http, url)
            began, marker, seen = _go(page, plain)
            times["a page of one line: navigation to visible text"].append(seen - began)
            page.wait_for_timeout(1000)
            times["a page of one line: first paint, by the browser's clock"].append(page.evaluate(PAINTED))
        times["a page of one line: a key to other text"] = _steps(page, marker)

        for address in addresses:
            page = _fresh_page(browser, http, url)
            responses.clear()
            page.on("response", lambda response: responses.append(response))
            began, marker, seen = _go(page, address)
            row, ready = page.wait_for_function(CURSOR).json_value()
            page.keyboard.press("6")
            labelled = page.wait_for_function(LABELLED, arg=row).json_value()
            times["navigation to visible text"].append(seen - began)
            times["navigation to a working editor"].append(ready - began)
            times["navigation to a label, from a key pressed then"].append(labelled - began)
            page.wait_for_timeout(1000)
            times["first paint, by the browser's clock"].append(page.evaluate(PAINTED))
            sizes.append(_gzipped(page, responses))
        times["next review to visible text"] = _steps(page, marker)
    medians: dict[str, object] = {f"{name}, median (ms)": round(statistics.median(ms)) for name, ms in times.items()}
    # The first load is the largest, as it brings the guide.
    return medians | {"scripts and styles, gzipped (kB)": round(max(sizes) / 1000)}


@contextmanager
def _one_line() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "index.html").write_text(ONE_LINE, encoding="utf-8")
        port, log = free_port(), Path(folder, "log")
        command = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder, port]
        with Program(command, log, ready=lambda: log.stat().st_size):
            yield f"http://127.0.0.1:{port}/"


def _fresh_page(browser: Browser, http: requests.Session, url: str) -> Page:
    """In a new context, so that nothing is cached."""
    for context in browser.contexts:
        context.close()
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.add_cookies([{"name": each.name, "value": each.value or "", "url": url} for each in http.cookies])
    return context.new_page()


def _go(page: Page, address: str) -> tuple[float, str, float]:
    """When the navigation began, the review's marker, and when that was seen."""
    began = time.time() * 1000
    page.goto(address, wait_until="commit")
    marker, seen = page.wait_for_function(SEEN, arg="").json_value()
    return began, marker, seen


def _steps(page: Page, marker: str) -> list[float]:
    taken = []
    for _ in range(STEPS):
        began = time.time() * 1000
        page.keyboard.press("Alt+n")
        marker, seen = page.wait_for_function(SEEN, arg=marker).json_value()
        taken.append(seen - began)
        page.wait_for_timeout(900)
    return taken


def _gzipped(page: Page, responses: list[Response]) -> int:
    """All scripts and styles: those that were fetched, and those that came in the page."""
    fetched = {each.url: each.body() for each in responses if each.request.resource_type in ("script", "stylesheet")}
    inline = [text.encode() for text in page.evaluate(INLINE)]
    return sum(len(gzip.compress(body, 6)) for body in [*fetched.values(), *inline])
