"""A row of figures for each annotator. A job works them out for one lead, from the reviews that are open to them."""

import math
from collections.abc import Callable
from datetime import timedelta
from statistics import median
from typing import Any

import msgspec
from django.db.models import Count, Max, Q
from django.utils import timezone
from msgspec import Struct

from agreement.reports import store
from agreement.reports.layout import Layout
from agreement.reports.settings import Settings
from annotator.accounts.models import Member
from annotator.dashboard import active_time, outliers
from annotator.workflow import aside, blindness, checks, gateway
from corpus.jobs import queue
from corpus.jobs.models import Job

TASK = "annotator.dashboard.tasks.people_figures"
FRESH = timedelta(minutes=1)  # how long figures serve while people are at work
FEWEST_REVIEWS = 3  # before someone can stand out
FLAGS = {
    "reliability": "Low reliability",
    "agreement": "Low agreement",
    "checks": "Low on checks",
    "fast": "Very fast",
    "few_spans": "Few spans",
    "many_spans": "Many spans",
}


class Row(Struct):
    name: str
    reviews: int  # finished, outside training
    seconds: float | None = None  # the median of active time over those
    agreement: float | None = None
    checks: float | None = None  # per cent
    spans: float | None = None  # per sentence
    reliability: float | None = None
    reliability_interval: tuple[float, float] | None = None
    flags: list[str] = []
    aside: bool = False


class Figures(Struct):
    people: list[Row] = []
    hidden: set[int] = set()  # the reviews that the lead had yet to annotate


def latest(lead: Member) -> tuple[Figures, Job | None, Job | None]:
    """The last figures and the job that made them, and any job that is making newer ones."""
    project, state = lead.project, _state(lead)
    made = project.jobs.filter(task=TASK, by=lead.name, state=Job.State.DONE).order_by("pk").last()
    figures = msgspec.convert(made.result, Figures) if made else Figures()
    closed = blindness.closed_ids(lead)
    if made is None or not closed <= figures.hidden:
        figures, made = Figures(), None
    elif made.arguments["aside_job"] == state["aside_job"]:
        is_recent = made.ended is not None and timezone.now() - made.ended < FRESH
        if is_recent or (made.arguments == state and closed == figures.hidden):
            return figures, made, None
    return figures, made, queue.start_once(project, lead.name, "Working out the figures", TASK, **state)


def _state(lead: Member) -> dict[str, Any]:
    """What tells that the figures may have changed."""
    project = lead.project
    sets = project.sets.exclude(kind="suggestion")
    work = sets.aggregate(Max("pk"), Count("sentence_finished"), Count("expression_finished"), Max("edited"))
    left_out = project.reviews.filter(Q(excluded=True) | Q(training=True)).count()
    last_aside = aside.jobs(project).filter(ended__isnull=False).aggregate(last=Max("pk"))["last"]
    return {"work": str([*work.values(), left_out, project.structure_version]), "aside_job": last_aside}


def work_out(lead: Member, progress: Callable[[int, int], None]) -> Figures:
    from agreement.reports.people import People

    project, hidden = lead.project, blindness.closed_ids(lead)
    counts = store.all_counts(project, Settings(), hidden, progress)
    gateway.admit_to_all(lead, counts, "You were given reviews while this ran. Open the page again.")
    sets = project.sets.filter(kind="annotator", review__training=False, review__excluded=False)
    last_stage = "expression_finished" if project.scheme.spans else "sentence_finished"
    finished = sets.filter(**{f"{last_stage}__isnull": False})
    set_aside = project.names_aside()
    rows = {name: Row(name, 0, aside=name in set_aside) for name in sets.values_list("by", flat=True).distinct()}
    for at, row in enumerate(rows.values()):
        progress(at, len(rows))
        own = list(finished.filter(by=row.name).values_list("pk", "review"))
        seconds = active_time.seconds_by_set(project, row.name)
        timed = [seconds[pk] for pk, review in own if pk in seconds and review not in hidden]
        row.reviews, row.seconds = len(own), round(median(timed), 1) if timed else None
    if project.scheme.spans:
        by_name = gateway.open_sets(lead, finished).values_list("by")
        spans = dict(by_name.annotate(Count("spans")))
        for name, sentences in by_name.annotate(Count("review__sentences")):
            if name in rows and sentences:
                rows[name].spans = spans.get(name, 0) / sentences
    names = {name for own in counts.values() for tally in own.tallies for name in tally.annotators[tally.gold :]}
    for person in People(Layout(project.scheme), sorted(names), list(counts.values())).listed():
        row = rows.setdefault(person.name, Row(person.name, 0))
        row.agreement, row.reliability = person.agreement, person.reliability
        row.reliability_interval = person.reliability_interval
    for name, score in checks.scores(lead).items():
        rows.setdefault(name, Row(name, 0)).checks = score.counts.percent
    people = sorted(rows.values(), key=lambda row: row.name)
    flag(people)
    return Figures(people, hidden)


def flag(people: list[Row]) -> None:
    def of(figure: str) -> dict[str, float]:
        enough = [row for row in people if row.reviews >= FEWEST_REVIEWS]
        return {row.name: value for row in enough if (value := getattr(row, figure)) is not None}

    reliabilities, double = of("reliability"), math.log(2)
    usual = median(reliabilities.values() or [0])
    surely_lower = {row.name for row in people if row.reliability_interval and row.reliability_interval[1] < usual}
    spans = outliers.logarithms(of("spans"), floor=0.01)
    found = {
        "reliability": outliers.below(reliabilities, 0.2) & surely_lower,
        "agreement": outliers.below(of("agreement"), 0.15),
        "checks": outliers.below(of("checks"), 20),
        "fast": outliers.below(outliers.logarithms(of("seconds"), floor=0.1), double),
        "few_spans": outliers.below(spans, double),
        "many_spans": outliers.above(spans, double),
    }
    for row in people:
        row.flags = [kind for kind, names in found.items() if row.name in names]
