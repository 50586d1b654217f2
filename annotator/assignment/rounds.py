"""Hands out reviews in named rounds."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotator.accounts.models import Member
from annotator.assignment import assignments, deals, plans, samples, undoing
from annotator.assignment.deals import Deal, Outcome
from annotator.assignment.plans import Plan
from annotator.web.wording import counted, listed
from corpus.errors import Refusal
from corpus.jobs import queue
from corpus.models import AnnotationSet, Project, Review
from corpus.store.locks import project_lock
from corpus.values import Gate

SOURCES = {
    "new": "Reviews that nobody has yet",
    "gold": "Reviews that have only gold",
    "short": "Reviews that have too few annotators",
}
TOO_FEW_FREE = "too many of the chosen people are assigned already or have seen others' work"
HELD = Exists(AnnotationSet.objects.filter(review=OuterRef("pk"), kind="annotator", withdrawn=False))


@dataclass(frozen=True)
class Round:
    """What a lead asks for."""

    people: Sequence[Member]
    name: str = ""  # by default the next "Round N"
    size: int | None = None  # by default all that there are
    per_review: int | None = None  # by default the project's setting
    share: int = 100  # the percentage that gets `per_review` annotators; the rest get one
    gate: Gate = "agreed"
    training: bool = False  # everyone gets every review, and those marked for training come first
    source: str = "new"
    topic: str = ""
    shuffle: bool = False
    least_sure: bool = False  # those that a model is least sure of
    stratify: str = ""  # at random, in proportion to the values of this metadata
    reviews: Sequence[int] = ()  # these very reviews, in place of a source


class Candidate(NamedTuple):
    """What planning needs to know of a review."""

    pk: int
    training: bool
    round: str
    gate: str
    holders: int


def hand_out(lead: Member, asked: Round) -> Outcome:
    """Naming a round that has training reviews gives those to more people."""
    project = lead.project
    with deals.deciding(project):
        people = deals.least_busy_first(project, asked.people)
        asked = _completed(project, asked, people)
        pool = _pool(project, asked)
        barred = deals.barred(project, people, pool)
        candidates = {each.pk: each for each in _candidates(pool)}
        rng = random.Random(f"{project.slug} {asked.name}")
        picked, remarks = _picked(lead, asked, pool, candidates, rng)
        wanted = _wanted(asked, picked, candidates, barred, rng)
        plan = plans.spread(wanted, [person.pk for person in people], barred)
        passed_over = _passed_over(project, asked, candidates, wanted, plan)
        if not plan:
            raise Refusal(" ".join(passed_over) or "There are no such reviews left to hand out.")
        notes = [*_announce(asked, [candidates[pk] for pk in plan], plan), *passed_over, *remarks]
        deal = Deal(list(plan.items()), asked.name, asked.gate, asked.training)
        return deals.deal(lead, f"Hand out {asked.name}", deal, notes)


def start_alone(lead: Member) -> None:
    """Gives the lead all the reviews that nobody has, to do both levels in one pass."""
    project = lead.project
    with project_lock(project):
        if unassigned(project).filter(training=False).exists() and not deals.under_way(project):
            hand_out(lead, Round([lead], per_review=1))


def take_back(lead: Member, name: str) -> int:
    """Undoes a round that nobody has started, even while it is being dealt. Returns how many reviews it had."""
    project = lead.project
    with project_lock(project):
        job = deals.under_way(project)
        if job and job.arguments["rest"]["round"] == name:
            queue.cancel(job)
        with deals.deciding(project):
            return undoing.undo(project, name)


def pick(lead: Member, asked: Round, pool: QuerySet[Review]) -> tuple[list[int], list[str]]:
    """Those of `pool` that a round takes, and what the lead should know of the choice."""
    _check_picking(asked)
    candidates = {each.pk: each for each in _candidates(pool)}
    return _picked(lead, asked, pool, candidates, random.Random(f"{lead.project.slug} {asked.name}"))


def names(project: Project) -> set[str]:
    in_use = project.reviews.values_list("round", flat=True).distinct()
    return {*in_use, *project.open_rounds.values_list("name", flat=True)}


def next_name(project: Project, stem: str = "Round") -> str:
    taken = names(project)
    return next(name for name in (f"{stem} {number}" for number in count(1)) if name not in taken)


def unassigned(project: Project, with_gold: bool = False) -> QuerySet[Review]:
    has_gold = Exists(AnnotationSet.objects.filter(review=OuterRef("pk"), kind="gold", step="done"))
    return project.reviews.filter(~HELD, has_gold if with_gold else ~has_gold, excluded=False, wanted=0)


def marked_for_training(project: Project) -> QuerySet[Review]:
    """The training reviews that nobody has, with gold or without."""
    return project.reviews.filter(~HELD, training=True, excluded=False)


def topics(project: Project, most: int = 200) -> list[str]:
    """The commonest topics, for a list to choose from."""
    counts = project.reviews.exclude(topic="").values_list("topic").annotate(n=Count("pk")).order_by("-n", "topic")
    return sorted(topic for topic, _ in counts[:most])


def _completed(project: Project, asked: Round, people: Sequence[Member]) -> Round:
    """The request with its defaults filled in."""
    if not people:
        raise Refusal("Choose at least one person to annotate.")
    per_review = len(people) if asked.training else asked.per_review or project.annotators_per_review
    if per_review > len(people) and asked.source != "short" and not asked.reviews:
        raise Refusal(f"{per_review} annotators for each review need {per_review} people, and you chose {len(people)}.")
    _check_picking(asked)
    name = asked.name.strip() or next_name(project, "Training" if asked.training else "Round")
    return replace(asked, people=people, per_review=per_review, name=name)


def _check_picking(asked: Round) -> None:
    if asked.least_sure and (asked.shuffle or asked.stratify):
        raise Refusal("Reviews are picked either by the model's doubt or at random, not both.")
    if (asked.least_sure or asked.stratify) and not asked.size:
        raise Refusal("Say how many reviews to pick.")


def _pool(project: Project, asked: Round) -> QuerySet[Review]:
    reviews = project.reviews.filter(excluded=False, wanted=0)
    existing = reviews.filter(HELD, round=asked.name)
    if asked.training and existing.filter(training=True).exists() and not asked.reviews:
        return existing.filter(training=True)
    if existing.exists() or project.open_rounds.filter(name=asked.name).exists():
        raise Refusal(f"There is a round called “{asked.name}” already. Choose another name.")
    if asked.reviews:
        pool = reviews.filter(pk__in=asked.reviews)
    elif asked.source == "short":
        pool = reviews.filter(HELD)
    else:
        pool = unassigned(project, with_gold=asked.source == "gold")
        if asked.training and asked.source == "new":
            marked = marked_for_training(project)
            pool = marked if marked.exists() and not asked.size else marked | pool
    if asked.topic:
        pool = pool.filter(topic=asked.topic)
    # Trainees see each other's work, so handing out never turns a review of the study into a training review.
    return pool.filter(~HELD) if asked.training else pool.filter(training=False)


def _candidates(pool: QuerySet[Review]) -> Iterator[Candidate]:
    holders = Count("sets", filter=Q(sets__kind="annotator", sets__withdrawn=False))
    found = pool.values_list("pk", "training", "round", "gate").annotate(holders=holders)
    return map(Candidate._make, found.order_by("pk"))


def _picked(
    lead: Member, asked: Round, pool: QuerySet[Review], candidates: Mapping[int, Candidate], rng: random.Random
) -> tuple[list[int], list[str]]:
    """The round's reviews, and what the lead should know of the choice. Those marked for training go first."""
    ids = [pk for pk, each in candidates.items() if asked.training or each.holders < (asked.per_review or 1)]
    if asked.shuffle:
        rng.shuffle(ids)
    size, notes = asked.size or len(ids), list[str]()
    marked = [pk for pk in ids if candidates[pk].training]
    others, room = [pk for pk in ids if not candidates[pk].training], size - len(marked)
    if others and room > 0 and asked.least_sure:
        others, notes = samples.least_sure(lead, pool, others, room)
    elif others and room > 0 and asked.stratify:
        others = samples.stratified(lead, pool, others, room, asked.stratify, rng)
    return [*marked, *others][:size], notes


def _wanted(
    asked: Round,
    ids: Sequence[int],
    candidates: Mapping[int, Candidate],
    barred: Mapping[int, set[int]],
    rng: random.Random,
) -> dict[int, int]:
    """How many more annotators each of the round's reviews is to get."""
    per_review = asked.per_review or 1
    if asked.training:
        return {pk: per_review - len(barred.get(pk, ())) for pk in ids}
    totals = plans.overlap(ids, per_review, asked.share, rng)
    missing = {pk: total - candidates[pk].holders for pk, total in totals.items()}
    return {pk: number for pk, number in missing.items() if number > 0}


def _announce(asked: Round, reviews: Sequence[Candidate], plan: Plan) -> list[str]:
    loads = Counter(person for team in plan.values() for person in team)
    people = sorted(asked.people, key=lambda person: person.name)
    shares = ", ".join(f"{person.name} {loads[person.pk]:,}" for person in people)
    kept = [each.round for each in reviews if assignments.keeps_round(each.gate, each.holders)]
    elsewhere = [name for name in kept if name != asked.name]
    homes = listed([name or "no round" for name in sorted(set(elsewhere))])
    staying = f"{counted(len(elsewhere), 'review stays', 'reviews stay')} in {homes}"
    if len(elsewhere) == len(reviews):
        return [f"No new round was made: {staying}, with more annotators ({shares})."]
    handed_out = f"{asked.name}: {counted(len(reviews) - len(elsewhere), 'review')} handed out"
    if elsewhere:
        return [f"{handed_out}, and {staying} with more annotators ({shares})."]
    return [f"{handed_out} ({shares})."]


def _passed_over(
    project: Project, asked: Round, candidates: Mapping[int, Candidate], wanted: Mapping[int, int], plan: Plan
) -> list[str]:
    """Says why reviews were left out. Those that the lead picked are named."""
    if not asked.reviews:
        left = len(wanted) - len(plan)
        return [f"{counted(left, 'review')} left out: {TOO_FEW_FREE}."] if left else []
    missed = set(asked.reviews) - plan.keys()
    keys = defaultdict(list)
    for review in project.reviews.filter(pk__in=missed).order_by("pk"):
        missed.remove(review.pk)
        why = TOO_FEW_FREE if review.pk in wanted else _why_unwanted(asked, review, candidates.get(review.pk))
        keys[why].append(f"“{review.key}”")
    if missed:
        keys["not in this project"] = [f"no. {pk}" for pk in sorted(missed)]
    return [f"{counted(len(each), 'review')} left out ({listed(each, 50)}): {why}." for why, each in keys.items()]


def _why_unwanted(asked: Round, review: Review, candidate: Candidate | None) -> str:
    if review.excluded:
        return "excluded from the study"
    if review.wanted:
        return "in an open round"
    if asked.topic and review.topic != asked.topic:
        return "on another topic"
    if candidate is None:
        return "handed out already" if asked.training else "marked for training"
    if candidate.holders >= (asked.per_review or 1):
        return "enough annotators already"
    return "beyond the number or share that you asked for"
