"""The work on which Opinionate is compared with other annotation tools, through HTTP and a real browser.

5,000 reviews of about 320 words, 1,000 of them with 30 spans; one client.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import msgspec
import requests

from benchmarks import corpora, installation, navigation
from tests.serving import Server

REVIEWS, ANNOTATED, REQUESTS = 5000, 1000, 200


def measure() -> dict[str, object]:
    figures = _first_start()
    with installation.throwaway() as home, installation.server(home) as url:
        figures |= _transfer(url)
        figures |= _annotate(url)
    return figures


def _first_start() -> dict[str, object]:
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        with Server(Path(home, "server.log"), {"OPINIONATE_HOME": home}) as server:
            taken = time.perf_counter() - began
            time.sleep(5)
            memory = sum(process.memory_full_info().pss for process in server.family())
    return {"first start on empty storage (s)": round(taken, 2), "idle memory, PSS (MB)": round(memory / 2**20)}


def _transfer(url: str) -> dict[str, object]:
    projects = [installation.project(name) for name in ("bare", "mixed", "marked")]
    bare, mixed, marked = (f"{url}/api/projects/{project.slug}" for project in projects)
    http = installation.session("lead")
    # As for a lead who opens the page and then chooses a file, the job runner has started by the first upload.
    http.get(f"{bare}/imports/").raise_for_status()

    def upload(api: str, rows: list[dict[str, object]]) -> float:
        file = ("reviews.jsonl", msgspec.json.Encoder().encode_lines(rows))
        return round(_job(http, url, lambda: http.post(f"{api}/imports/", files={"files": file}))[0], 2)

    # Like the other tools, Opinionate gets raw text: it cuts the sentences itself, and the tokens under spans.
    reviews = list(corpora.annotated(REVIEWS))
    texts: list[dict[str, object]] = [{"text": review.text, "topic": review.topic} for review in reviews]
    with_spans = [
        row | {"annotations": [{"by": "a", "spans": review.annotations[0].spans}]}
        for row, review in zip(texts[:ANNOTATED], reviews, strict=False)
    ]
    figures: dict[str, object] = {
        "import 5,000 reviews (s)": upload(bare, texts),
        "import 30,000 spans with those 5,000 reviews (s)": upload(mixed, with_spans + texts[ANNOTATED:]),
        "import 30,000 spans with their 1,000 reviews alone (s)": upload(marked, with_spans),
    }
    began = time.perf_counter()
    _, job = _job(http, url, lambda: http.post(f"{marked}/exports/", json={}))
    exported = http.get(f"{job}file/").content
    figures["export 30,000 spans (s)"] = round(time.perf_counter() - began, 2)
    assert [project.reviews.count() for project in projects] == [REVIEWS, REVIEWS, ANNOTATED]
    assert exported.count(b'"at":') == ANNOTATED * 30
    return figures


def _job(http: requests.Session, url: str, start: Callable[[], requests.Response]) -> tuple[float, str]:
    """The seconds from the request that starts a job to its end, and the job's address."""
    began = time.perf_counter()
    address = url + start().headers["Location"]
    while (job := http.get(address).json())["state"] in ("queued", "running"):
        time.sleep(0.03)
    assert job["state"] == "done", job
    return time.perf_counter() - began, address


def _annotate(url: str) -> dict[str, object]:
    project = navigation.open_project(ANNOTATED)
    ids = list(project.sets.order_by("pk").values_list("pk", flat=True))
    http, sets = installation.session("a"), f"{url}/api/projects/{project.slug}/sets"
    span = {"id": "new", "type": "target", "at": [[0, 6]], "attrs": {"isReference": "false"}}
    batch = {"batch": "one", "changes": [{"item": "span", "id": "new", "before": None, "after": span}]}
    return {
        "open a review, median (ms)": installation.median_ms(lambda n: http.get(f"{sets}/{ids[n]}/"), REQUESTS),
        "save a span, median (ms)": installation.median_ms(
            lambda n: http.post(f"{sets}/{ids[n]}/edits/", json=batch), REQUESTS
        ),
    } | navigation.browse(url, project)
