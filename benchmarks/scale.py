"""Times every page and API route that can be read, the long changes, the commands and the formats at one corpus size.

`python -m benchmarks.scale 5000` prints one line for each. Compare sizes to find what grows faster than its job.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterator
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks import corpora, installation
from corpus.formats import corpus_file
from corpus.formats.registry import FORMATS, WRITERS
from corpus.scheme.definition import default_scheme
from corpus.values import Corpus
from tests.annotator.routes.table import ROWS

if TYPE_CHECKING:
    from corpus.models import Project

JOBS = {"report": "reports/", "export": "exports/", "release": "releases/", "training": "suggestions/train/"}
LONG_JOBS = ("import", "merge", "index", "report", "export", "release", "rule")
ONE_SET = ("semeval", "semeval14", "semeval16", "aste", "acos", "asqp", "conll")
READABLE = ("mmax2", "brat", "xmi", "semeval")


def show(name: str, seconds: float, more: str = "") -> None:
    print(f"{seconds * 1000:>10,.0f} ms  {name}  {more}", flush=True)


def command(*arguments: object) -> None:
    """Runs `opinionate`, and shows its wall time, CPU time and peak memory, which is never below this process's."""
    words, began = [str(word) for word in arguments], time.perf_counter()
    quiet = subprocess.DEVNULL
    _, status, usage = os.wait4(
        subprocess.Popen([sys.executable, "-m", "annotator", *words], stdout=quiet, stderr=quiet).pid, 0
    )
    outcome = f"({usage.ru_utime + usage.ru_stime:.1f} s CPU, {usage.ru_maxrss // 1024} MB)" if not status else "FAILED"
    show(f"opinionate {' '.join(Path(word).name for word in words)}", time.perf_counter() - began, outcome)


def files(source: Path, formats: list[str]) -> None:
    command("--help")
    command("agree", source)
    command("stats", source)
    command("merge", source, "-o", source.with_stem("merged"))
    for name in formats:
        out = source.with_name(name + FORMATS[name].suffixes[0])
        command("convert", source, "--to", name, "-o", out, *(["--who", "a"] if name in ONE_SET else []))
        if name in READABLE:
            command("convert", out, "-o", source.with_stem("back"))


def site(project: "Project", url: str, chosen: Collection[str]) -> None:
    http, api = installation.session("lead"), f"{url}/api/projects/{project.slug}"

    def job(name: str, start: Callable[[], object], kind: str = "") -> None:
        if chosen and kind not in chosen:
            return
        began = time.perf_counter()
        start()
        while project.jobs.filter(ended=None).exists():
            time.sleep(0.05)
        failed = project.jobs.filter(state="failed")
        show(f"job: {name}", time.perf_counter() - began, " ".join(f"FAILED: {each.message}" for each in failed))
        failed.delete()

    job("first merge into gold", lambda: http.get(f"{url}/p/{project.slug}/adjudication/"), "merge")
    job("first search index", lambda: http.get(f"{url}/p/{project.slug}/search/?q=room"), "index")
    job("finish all settled gold", lambda: http.post(f"{url}/p/{project.slug}/adjudication/finish-settled/"))
    for name, route in JOBS.items():
        job(name, lambda: http.post(f"{api}/{route}", json={"name": "1"} if name == "release" else {}), name)  # noqa: B023
    job("search index again", lambda: http.get(f"{url}/p/{project.slug}/search/?q=room"))
    for address in () if chosen else addresses(project):
        times: list[float] = []
        while len(times) < 3 and sum(times) < 2:
            began = time.perf_counter()
            reply = http.get(url + address)
            times.append(time.perf_counter() - began)
        if reply.status_code != 405:
            show(address, sorted(times)[(len(times) - 1) // 2], "" if reply.ok else str(reply.status_code))
    rule = {"dispute": "boundary", "take": "shorter"}
    job("apply a rule", lambda: http.post(f"{api}/adjudication/rules/", json=rule).raise_for_status(), "rule")
    if chosen:
        return
    value = {"type": "opinionexpression", "attribute": "strength", "value": "average"}
    began = time.perf_counter()
    http.patch(f"{api}/scheme/", json={"renames": [value | {"to": "medium"}]}).raise_for_status()
    show("rename a value", time.perf_counter() - began)
    job("store the reviews under the new name", lambda: None)
    job("count a value's uses", lambda: http.patch(f"{api}/scheme/", json={"delete": [value | {"value": "weak"}]}))


def addresses(project: "Project") -> Iterator[str]:
    """The routes in the tests' table, but for those that need something which this project lacks."""
    from django.urls import NoReverseMatch, reverse

    review = project.reviews.latest("pk")
    ids = {
        "review": review.pk,
        "set": review.sets.get(by="a").pk,
        "report": project.reports.get().pk,
        "export_job": project.jobs.get(task__contains="export").pk,
    }
    for row in ROWS:
        choices = [[ids.get(word, word) for word in words.split()] for words in row.parts.values()]
        for values, query in product(product(*choices), row.queries):
            parts = dict(zip(row.parts, values, strict=True))
            for slug in ({"slug": project.slug}, {}):
                try:
                    address = reverse(row.name, kwargs=slug | parts)
                except NoReverseMatch:
                    continue
                if not query.startswith("to="):  # the formats are timed on files
                    yield f"{address}?{query}" if query else address


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=int)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--formats", nargs="*", default=list(WRITERS), choices=WRITERS)
    parser.add_argument("--only", choices=["files", "site"])
    parser.add_argument(
        "--jobs", nargs="*", choices=LONG_JOBS, help="time only these long jobs, or with none all seven"
    )
    arguments = parser.parse_args()
    jobs = arguments.jobs or (LONG_JOBS if arguments.jobs == [] else ())
    with installation.throwaway() as home:
        source = home / "source.jsonl"
        with source.open("wb") as out:
            reviews = map(corpora.partly_adjudicated, corpora.paired(arguments.reviews, arguments.seed))
            corpus_file.write(Corpus(default_scheme(), reviews), out)
        if arguments.only != "site" and not jobs:
            files(source, arguments.formats)
        if arguments.only != "files":
            project = installation.project("scale")
            command("import", "scale", source)
            if not jobs or "export" in jobs:
                command("export", "scale", "-o", home / "export.jsonl")
            if not jobs:
                command("backup", "-o", home / "backup.zip")
            with installation.server(home) as url:
                site(project, url, jobs)
            if not jobs:
                command("restore", home / "backup.zip", "--replace")


if __name__ == "__main__":
    main()
