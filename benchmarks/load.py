"""Fifty annotators each save once a second, on SQLite and on PostgreSQL: during each long job, and then while imports
and reports run at once. `python -m benchmarks.load 50000` does the first with jobs of that size.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

from tests.team import long_jobs, services
from tests.team.annotators import Annotator
from tests.team.lab import Lab, table

DATABASES = ("SQLite", "PostgreSQL")
ANNOTATORS = 50
REVIEWS = 5000  # imported for the long jobs
SECONDS = 30
FINISHED = 2000  # reviews in each report
IMPORTED = 5000  # reviews in each import


def measure() -> dict[str, object]:
    figures: dict[str, object] = {}
    for database in DATABASES:
        with _working(database) as (lab, annotators):
            found = _at_once(lab, annotators) | dict(_each_job(lab, annotators, REVIEWS))
        figures |= {f"{database}: {key}": value for key, value in found.items()}
    return figures


@contextmanager
def _working(database: str, finished: int = FINISHED) -> Iterator[tuple[Lab, list[Annotator]]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="opinionate-bench-")))
        servers = [services.postgresql(durable=True), services.redis_server()] if database == "PostgreSQL" else []
        lab = Lab(folder, *(stack.enter_context(server).url for server in servers)).seed(ANNOTATORS, finished)
        stack.enter_context(lab.server())
        if servers:
            stack.enter_context(lab.worker(processes=2))
        yield lab, [Annotator(lab, name) for name in lab.people if name != "lead"]


def _each_job(lab: Lab, annotators: list[Annotator], reviews: int) -> Iterator[tuple[str, str]]:
    """The jobs run in the annotators' own project."""
    api = lab.api()
    lab.sql("DELETE FROM agreement_storedcounts")
    for name, start in long_jobs.starters(api, long_jobs.study_file(reviews, prefix="new-")).items():
        end, began = Future[float](), time.monotonic()
        with ThreadPoolExecutor(ANNOTATORS) as pool:
            saving = [pool.submit(_annotate, each, began, end) for each in annotators]
            try:
                api.result(long_jobs.job_of(start()), seconds=3600)
            finally:
                end.set_result(time.monotonic())
        times = [each for own in saving for each in own.result()]
        spread = f"{statistics.median(times):.0f} / {statistics.quantiles(times, n=20)[-1]:.0f} / {max(times):.0f}"
        yield (
            f"save during {name}: median / 95th percentile / slowest (ms)",
            f"{spread} in {end.result() - began:.1f} s",
        )
    for each in annotators:
        assert each.verify() and not each.failures


def _at_once(lab: Lab, annotators: list[Annotator]) -> dict[str, object]:
    start, end = time.monotonic() + 0.5, Future[float]()
    end.set_result(start + SECONDS)
    with ThreadPoolExecutor(ANNOTATORS + 2) as pool:
        imports, reports = (pool.submit(work, lab, start + SECONDS) for work in (_import, _report))
        times = list(chain.from_iterable(pool.map(lambda each: _annotate(each, start, end), annotators)))
    percentiles = statistics.quantiles(times, n=100)
    return {
        "saves confirmed and found stored": sum(each.verify() for each in annotators),
        "errors": sum(each.failures.total() for each in annotators),
        "save, median (ms)": round(percentiles[49], 1),
        "save, 95th percentile (ms)": round(percentiles[94], 1),
        "save, slowest (ms)": round(max(times), 1),
        f"imports of {IMPORTED:,} reviews meanwhile": imports.result(),
        f"reports on {FINISHED:,} reviews meanwhile": reports.result(),
    }


def _annotate(annotator: Annotator, start: float, end: Future[float]) -> list[float]:
    """Each time counts from when the save was due, so that a stall is charged to every save that it holds up."""
    times: list[float] = []
    due = start + random.Random(annotator.name).random()
    while True:
        time.sleep(max(0, due - time.monotonic()))
        if end.done() and due > end.result():
            return times
        annotator.edit(patience=60)
        times.append((time.monotonic() - due) * 1000)
        due += 1


def _import(lab: Lab, end: float) -> int:
    api, count = lab.api(), 0
    while time.monotonic() < end:
        count += 1
        assert api.result(api.start_import(table(f"Import {count}", IMPORTED)))["reviews"] == IMPORTED
    return count


def _report(lab: Lab, end: float) -> int:
    api, count = lab.api(), 0
    while time.monotonic() < end:
        count += 1
        lab.sql("DELETE FROM agreement_storedcounts")  # so that each report compares every review
        api.result(api.start_report())
    return count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=int)
    parser.add_argument("--database", choices=DATABASES)
    arguments = parser.parse_args()
    for database in [arguments.database] if arguments.database else DATABASES:
        with _working(database, finished=0) as (lab, annotators):
            for key, value in _each_job(lab, annotators, arguments.reviews):
                print(f"{database}: {key}  {value}", flush=True)
