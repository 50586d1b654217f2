"""Counts the CPU time and queries of the features beyond the basic study, through page, API, command and Python.

`python -m benchmarks.features 100 1000` prints a row for each, with a cell for each size. Everything runs in this
process on one core, after a small run that loads the code, so that the figures of two sizes can be compared on a busy
machine. A request and the jobs that it starts have a row each.
"""

import argparse
import io
import logging
import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import connection
from msgspec.structs import replace

import opinionate
from annotator import cli
from benchmarks import corpora, feature_files, installation
from corpus.formats import corpus_file
from corpus.scheme.definition import default_scheme
from corpus.values import GOLD, Corpus, Review

WARM_UP = 20  # reviews
TAUGHT = 15  # finished reviews from which a model learns
STRENGTH = {"type": "opinionexpression", "attribute": "strength"}


class Bench:
    """One size. Addresses are those of the project in hand, as its lead."""

    def __init__(self, size: int, seed: int, folder: Path) -> None:
        self.size, self.seed, self.folder = size, seed, folder
        self.rows: dict[str, tuple[float, int]] = {}  # CPU seconds and queries

    def study(self, reviews: Iterable[Review] = ()) -> None:
        from django.test import Client

        from annotator.accounts.models import User

        self.project = installation.project(f"study {time.monotonic_ns()}", reviews)
        self.client = Client(headers={"host": "localhost"})
        self.client.force_login(User.objects.get(username="lead"))

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        queries = 0

        def count(execute: Callable[..., Any], *arguments: Any) -> Any:
            nonlocal queries
            queries += 1
            return execute(*arguments)

        began = time.process_time()
        with connection.execute_wrapper(count):
            yield
        self.rows[name] = time.process_time() - began, queries

    def api(self, name: str, method: str, route: str, data: object = None, refused: bool = False) -> Any:
        """Returns the reply's JSON, or the result of the job that it started."""
        address = f"/api/projects/{self.project.slug}/{route}"
        return self._send(f"{name}: API", method, address, refused, data=data, content_type="application/json")

    def upload(self, name: str, path: Path, **options: object) -> Any:
        with path.open("rb") as file:
            address = f"/api/projects/{self.project.slug}/imports/"
            return self._send(f"{name}: API", "post", address, data={"files": file, **options})

    def page(self, name: str, route: str, form: dict[str, object] | None = None) -> None:
        self._send(f"{name}: page", "get" if form is None else "post", f"/p/{self.project.slug}/{route}", data=form)

    def command(self, name: str, *arguments: object) -> None:
        with self.timed(f"{name}: command"), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            cli.main([str(each) for each in arguments])

    def python(self, name: str, function: Callable[..., Any], *arguments: object, **options: object) -> Any:
        with self.timed(f"{name}: Python"):
            return function(*arguments, **options)

    def _send(self, name: str, method: str, address: str, refused: bool = False, **options: Any) -> Any:
        from corpus.jobs import queue, runner

        with self.timed(name):
            reply = getattr(self.client, method)(address, **options)
            body = reply.getvalue()
        assert reply.status_code < 400 or refused, (name, body[:500])
        answer = reply.json() if body and reply.get("Content-Type") == "application/json" else None
        if job := queue.due().first():
            with self.timed(f"{name}, its job"):
                runner.run_due()
            job.refresh_from_db()
            assert job.state == "done", (name, job.message)
            return job.result if reply.status_code == 202 else answer
        return answer

    def paired(self) -> Iterator[Review]:
        """A tenth have gold."""
        for number, review in enumerate(corpora.paired(self.size, self.seed)):
            yield review if number % 10 else review.with_work(replace(review.annotations[0], by=GOLD, kind="gold"))

    def corpus_file(self, name: str, reviews: Iterable[Review]) -> Path:
        with (path := self.folder / f"{name}.jsonl").open("wb") as out:
            corpus_file.write(Corpus(default_scheme(), reviews), out)
        return path


def corrections(bench: Bench) -> None:
    bench.study()
    bench.upload("import, to undo it", bench.corpus_file("paired", bench.paired()))
    review = bench.project.reviews.latest("pk")
    bench.api("correct a review", "patch", f"reviews/{review.pk}/", {"topic": "Inn", "meta": {"stars": "1"}})
    bench.page("correct a review", f"reviews/{review.pk}/details/")
    sentence = review.sentences.earliest("start").pk
    bench.api("merge two sentences", "post", f"reviews/{review.pk}/sentences/{sentence}/merge/")
    bench.page("cut sentences", f"reviews/{review.pk}/sentences/")
    bench.page("the scheme", "scheme/")
    bench.api("rename a value", "patch", "scheme/", {"renames": [STRENGTH | {"value": "average", "to": "medium"}]})
    deletion = {"delete": [STRENGTH | {"value": "weak"}]}
    (stranded,) = bench.api("count a value's uses", "patch", "scheme/", deletion, refused=True)["stranded"]
    bench.api("drop the value", "patch", "scheme/", deletion | {"drop": [stranded["place"] | {"count": 10**9}]})
    bench.page("ask to delete all reviews", "reviews/deletions/", {"filtered": "1"})
    proposal = bench.api("ask to undo the import", "post", "deletions/", {"receipt": bench.project.receipts.get().pk})
    bench.api("undo the import", "post", f"deletions/{proposal['id']}/")


def rounds(bench: Bench) -> None:
    bench.study(corpora.plain(bench.size, bench.seed))
    bench.api("hand out", "post", "rounds/", {"people": ["a", "b", "judge"], "name": "All"})
    bench.page("assignments", "work/")
    bench.page("undo a round", "work/undo/", {"name": "All"})
    bench.api("a stratified round", "post", "rounds/", {"people": ["a", "b"], "size": 10, "stratify": "stars"})
    bench.api("hand out the rest", "post", "rounds/", {"people": ["a", "b"]})
    bench.api("reassign a drop-out's work", "post", "assignments/hand-over/", {"name": "b", "people": ["judge"]})


def aspects(bench: Bench) -> None:
    first, second = (feature_files.acos(bench.folder, bench.size, bench.seed + step) for step in (0, 1))
    corpus = bench.python("read ACOS", opinionate.read, first)
    for name, suffix in {"acos": "tsv", "asqp": "txt", "aste": "txt", "semeval16": "xml", "semeval": "json"}.items():
        bench.python(f"write {name}", opinionate.write, corpus, path := bench.folder / f"{name}.{suffix}", name)
        bench.command(f"read {name}", "convert", path, "-o", bench.folder / "back.jsonl")
    bench.command("quad F of two files", "agree", first, second, "-o", bench.folder / "quads.html")
    bench.study()
    bench.page("templates", "scheme/templates/")
    bench.api("choose a template", "patch", "scheme/", {"template": "acos"})
    bench.upload("import ACOS", first)
    bench.page("categories, first", "statistics/categories/")
    bench.page("categories", "statistics/categories/")
    bench.api("export ACOS", "get", "download/?to=acos")
    languages = feature_files.languages(bench.folder, bench.size, bench.seed)
    bench.command("detect four languages", "convert", languages, "-o", bench.folder / "languages.jsonl")


def predictions(bench: Bench) -> None:
    reviews = list(bench.paired())
    bench.study(reviews)

    def quoted(review: Review) -> dict[str, object]:
        spans = review.annotations[1].spans
        return {
            "id": review.id,
            "spans": [{"type": s.type, "quote": s.words(review.text), "score": 0.5} for s in spans],
        }

    delivery = {"model": "quoter", "reviews": list(map(quoted, reviews[:1000]))}
    bench.api("send up to 1,000 reviews' quotes", "post", "predictions/", delivery)
    file = bench.corpus_file("predicted", (replace(each, annotations=each.annotations[1:2]) for each in reviews))
    bench.upload("import predictions", file, model="mine")
    bench.page("models", "suggestions/")
    bench.api("models", "get", "predictions/")
    bench.api("a report with two models", "post", "reports/", {})
    bench.page("a report with two models", f"agreement/{bench.project.reports.get().pk}/")
    bench.api("delete a model's predictions", "delete", "predictions/?model=quoter")


def models(bench: Bench) -> None:
    reviews = list(corpora.paired(TAUGHT + bench.size, bench.seed))
    rest = [replace(review, annotations=()) for review in reviews[TAUGHT:]]
    bench.study([*reviews[:TAUGHT], *rest])
    bench.api(f"train on {TAUGHT} reviews", "post", "suggestions/train/", {})
    bench.api("learning curve", "post", "reports/curve/", {})
    bench.page("learning curve", "agreement/curve/")
    bench.api("label the rest", "post", "suggestions/rest/", {})
    bench.page("suggestions", "suggestions/")
    bench.page("what the reviews say, first", "statistics/targets/")
    bench.page("what the reviews say", "statistics/targets/")
    bench.page("quotations", "statistics/targets/quotations/?name=room")
    bench.api("what the reviews say", "get", "statistics/features.csv")
    bench.api("a round by uncertainty", "post", "rounds/", {"people": ["a", "b"], "size": 10, "least_sure": True})
    taught = Corpus(default_scheme(), reviews[:TAUGHT])
    bench.python("suggest", opinionate.suggest, Corpus(default_scheme(), rest), taught)


def ratings(bench: Bench) -> None:
    table = feature_files.ratings(bench.folder, bench.size, bench.seed)
    bench.command("agreement of ratings", "agree", table, "--format", "ratings", "-o", bench.folder / "ratings.html")
    bench.python("weighted gold", opinionate.merge, opinionate.read(table, format="ratings"), weighted=True)
    bench.study()
    bench.upload("import ratings", table, format="ratings")
    bench.api("weighted gold", "put", "adjudication/", {"weighted": True})
    bench.page("the least sure first", "adjudication/")
    bench.page("people's figures, first", "people/work/")
    bench.page("people's figures", "people/work/")
    bench.api("one person's reviews", "get", "annotators/reviews/?name=w1")
    bench.api("a report on the crowd", "post", "reports/", {})
    bench.page("a report on the crowd", f"agreement/{bench.project.reports.get().pk}/")
    bench.api("set work aside", "post", "annotators/aside/", {"name": "w1", "aside": True})


def crowds(bench: Bench) -> None:
    golden = (each.with_work(replace(each.annotations[0], by=GOLD, kind="gold")) for each in corpora.annotated(6))
    bench.study([*golden, *islice(corpora.plain(bench.size + 6, bench.seed), 6, None)])
    bench.api("open a round with checks", "post", "rounds/open/", {"name": "Crowd", "quota": 20, "checks": 2})
    link = bench.api("make a join link", "post", "join-links/", {"cap": 100})["link"]
    lead, bench.client = bench.client, type(bench.client)(headers={"host": "localhost"})
    with bench.timed("join: page"):
        assert bench.client.post(f"{link}?participant=p1", {"participant": "p1"}).status_code == 302
    bench.page("take a review", "annotate/")
    bench.page("a participant's overview", "")
    bench.client = lead
    bench.page("the lead's overview", "")
    bench.page("join links", "people/links/")
    bench.page("close the round", "work/close/", {"name": "Crowd"})


def tools(bench: Bench) -> None:
    for make in (feature_files.doccano, feature_files.labelstudio, feature_files.prodigy, feature_files.booking):
        path = make(bench.folder, bench.size, bench.seed)
        bench.command(f"read {path.name}", "convert", path, "-o", bench.folder / "back.jsonl")
    bench.study()
    bench.upload("preview booking.csv", path, preview=True)
    bench.upload("import booking.csv", path)
    bench.upload("match a second upload", path, preview=True)


def data_sets(bench: Bench) -> None:
    file = bench.corpus_file("paired", bench.paired())
    corpus = bench.python("read", opinionate.read, file)
    bench.python("statistics", opinionate.statistics, corpus)
    bench.python("the table of opinions", opinionate.records, corpus, "opinions")
    report = bench.python("agree", opinionate.agree, corpus)
    bench.python("a report as HTML", report._repr_html_)
    bench.python("a review as HTML", lambda: corpus[corpus.reviews[-1].id]._repr_html_())
    bench.command("a data set", "convert", file, "--to", "dataset", "--who", "a", "-o", bench.folder / "data.zip")
    bench.study(corpus.reviews)
    bench.api("a data set", "post", "exports/", {"to": "dataset", "who": "a"})


AREAS = {
    area.__name__: area
    for area in (corrections, rounds, aspects, predictions, models, ratings, crowds, tools, data_sets)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", metavar="REVIEWS", type=int, nargs="+")
    parser.add_argument("--seed", type=int, default=23)
    parser.add_argument("--only", nargs="+", default=list(AREAS), choices=AREAS)
    arguments = parser.parse_args()
    os.environ["OPINIONATE_CORES"] = "1"
    with installation.throwaway() as home:
        logging.disable(logging.WARNING)
        print(f"{'':52}", *(f"{f'{size:,} reviews: ms':>20} {'queries':>7}" for size in arguments.sizes))
        for name in arguments.only:
            _show(name, arguments.sizes, arguments.seed, home)


def _show(area: str, sizes: list[int], seed: int, home: Path) -> None:
    benches = [Bench(size, seed, Path(tempfile.mkdtemp(dir=home))) for size in (WARM_UP, *sizes)]
    for bench in benches:
        AREAS[area](bench)
    for row in benches[-1].rows:
        # A job may start only at the larger sizes.
        cells = [bench.rows.get(row, (0, 0)) for bench in benches[1:]]
        print(f"{row:52}", *(f"{seconds * 1000:>20,.0f} {queries:>7,}" for seconds, queries in cells), flush=True)


if __name__ == "__main__":
    main()
