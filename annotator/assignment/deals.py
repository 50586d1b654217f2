"""Carries out a plan in short transactions, so that annotators' saves get their turn. A large one goes on as a job."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import msgspec
from django.db.models import Count, QuerySet

from annotator.accounts.members import named
from annotator.accounts.models import Member
from annotator.assignment import assignments
from annotator.assignment.plans import Plan
from annotator.web.wording import counted
from annotator.workflow import blindness
from annotator.workflow.models import Seen
from corpus.errors import Conflict
from corpus.jobs import queue
from corpus.jobs.models import Job
from corpus.models import Project, Review
from corpus.stages import PEOPLES_KINDS
from corpus.store.locks import project_lock
from corpus.values import Gate

BATCH = 200  # reviews in one transaction, and before a job takes over
TASK = "annotator.assignment.tasks.deal"


class Deal(msgspec.Struct, frozen=True):
    plan: list[tuple[int, list[int]]]  # a review, and the members who get it
    round: str = ""
    gate: Gate | None = None
    training: bool = False
    withdraw: str = ""  # the annotator who is taken off these reviews


@dataclass(frozen=True)
class Outcome:
    reviews: int
    notes: list[str]
    job: Job | None  # deals the rest of a large plan


@contextmanager
def deciding(project: Project) -> Iterator[None]:
    """The project's lock, for deciding who gets what. A job's reviews look free until it has dealt them."""
    with project_lock(project):
        if job := under_way(project):
            raise Conflict(f"{job.by} is handing out reviews right now. Try again when that has finished.")
        yield


def deal(lead: Member, title: str, whole: Deal, notes: list[str]) -> Outcome:
    """Call it in the `deciding` block in which the plan was made."""
    plan, job = sorted(whole.plan), None
    if given_up := deal_batch(lead.project, lead.name, whole, plan[:BATCH]):
        notes = [*notes, given_up_note(given_up)]
    if plan[BATCH:]:
        rest = msgspec.to_builtins(msgspec.structs.replace(whole, plan=plan[BATCH:]))
        job = queue.start(lead.project, lead.name, title, TASK, rest=rest, notes=notes)
    return Outcome(len(plan) - given_up, notes, job)


def deal_batch(project: Project, by: str, whole: Deal, batch: Sequence[tuple[int, list[int]]]) -> int:
    """Needs the project's lock. Doing a batch again changes nothing. Returns on how many reviews it gave up."""
    plan = _still_possible(project, whole, dict(batch))
    # The newcomer comes first, or the expression stage would open for whoever was left alone.
    given = {pk: team for pk, team in plan.items() if team}
    assignments.assign(project, given, whole.round, whole.gate, whole.training)
    if whole.withdraw:
        assignments.withdraw_from(project, list(plan), whole.withdraw, by)
    return len(batch) - len(plan)


def given_up_note(count: int) -> str:
    why = "a review was finished, excluded or deleted, or someone was removed or saw others' work"
    return f"{counted(count, 'review')} left out after all: in the meantime {why}."


def _still_possible(project: Project, whole: Deal, plan: Plan) -> dict[int, list[Member]]:
    """Locks the reviews, and keeps those on which nothing has crossed the plan since it was made."""
    reviews = project.reviews.filter(pk__in=plan)
    excluded = dict(reviews.order_by("pk").select_for_update(no_key=True).values_list("pk", "excluded"))
    members = {member.pk: member for member in project.members.filter(active=True)}
    seen, finished = blindness.seen_among(list(plan)), set()
    if whole.withdraw:
        leaver = project.sets.filter(review__in=plan, kind="annotator", by=whole.withdraw)
        finished = set(leaver.filter(step="done").values_list("review", flat=True))
    possible = {}
    for pk, team in plan.items():
        if pk not in excluded or pk in finished or (team and excluded[pk]):
            continue
        if all(person in members and (person, pk) not in seen for person in team):
            possible[pk] = [members[person] for person in team]
    return possible


def under_way(project: Project) -> Job | None:
    active = project.jobs.filter(task=TASK, state__in=Job.ACTIVE)
    return active.defer("arguments").first()


def barred(project: Project, people: Sequence[Member], reviews: QuerySet[Review]) -> dict[int, set[int]]:
    """For each review, those of the people who have it already or have seen others' work on it."""
    ids, found = {person.name: person.pk for person in people}, defaultdict(set)
    sets = project.sets.filter(kind__in=PEOPLES_KINDS, by__in=ids, review__in=reviews)
    sets = sets.exclude(kind="annotator", step="withdrawn")
    for review, name in sets.values_list("review", "by"):
        found[review].add(ids[name])
    for review, member in Seen.objects.filter(member__in=people, review__in=reviews).values_list("review", "member"):
        found[review].add(member)
    return found


def least_busy_first(project: Project, people: Sequence[Member]) -> list[Member]:
    """Refuses anyone who has been removed since they were chosen."""
    present = named(project, [person.name for person in people])
    unfinished = project.sets.filter(kind="annotator").exclude(step__in=["done", "withdrawn"])
    loads = dict(unfinished.values_list("by").annotate(Count("pk")))
    return sorted(present, key=lambda person: (loads.get(person.name, 0), person.name))
