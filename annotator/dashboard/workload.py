"""One annotator's workload: what is open to them and, in plain words, what they are waiting for."""

from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, Subquery
from django.utils import timezone

from annotator.accounts import join_links
from annotator.accounts.models import Member, Participant
from annotator.web.wording import counted
from annotator.workflow import blindness, pool, steps
from corpus import stages
from corpus.models import Comment, Project, Review


@dataclass(frozen=True)
class Completion:
    code: str
    return_url: str


@dataclass(frozen=True)
class Workload:
    assigned: int
    to_do: int
    done: int
    steps: dict[str, int]  # the reviews to do, by step
    waiting: list[str]  # one reason for each round
    prospect: pool.Prospect
    returned: int  # reviews that lay idle, and went back to their open round
    completion: Completion | None

    @property
    def expected(self) -> int:
        return self.assigned + self.prospect.places


@dataclass(frozen=True)
class OwnTraining:
    """What leads a trainee on from their overview. It holds no score, since showing one ends their right to reopen."""

    finished: int
    scored: bool
    answered: list[Review]  # where a lead or an adjudicator has the last word


def workload(member: Member) -> Workload:
    # This also opens a gate that is due, so that nobody is left waiting for nothing.
    steps.next_set(member)
    pool.return_abandoned(member.project, besides=member)
    prospect = pool.prospect(member)
    sets = blindness.own_sets(member).exclude(review__in=member.project.reviews.filter(excluded=True))
    by_step = dict(sets.exclude(step="withdrawn").values_list("step").annotate(Count("pk")))
    open_steps: dict[str, int] = {step: by_step[step] for step in stages.FINISHES if step in by_step}
    is_idle = by_step.keys() == {"done"} and not prospect.can_take
    return Workload(
        assigned=sum(by_step.values()),
        to_do=sum(open_steps.values()),
        done=by_step.get("done", 0),
        steps=open_steps,
        waiting=_reasons(member) if "waiting" in by_step else [],
        prospect=prospect,
        returned=sets.filter(step="withdrawn", reopened="idle").count(),
        completion=_completion(member) if is_idle else None,
    )


def _completion(member: Member) -> Completion | None:
    """For someone who has nothing left and can take no more. Training alone does not earn it."""
    participant = Participant.objects.filter(member=member).select_related("link").first()
    finished = blindness.own_sets(member).filter(Q(review__training=False) | Q(take__isnull=False), step="done")
    if participant is None or not finished.exists():
        return None
    if participant.completed is None:
        participant.completed = timezone.now()
        participant.save(update_fields=["completed"])
    return Completion(participant.link.code, join_links.return_address(participant))


def own_training(member: Member) -> OwnTraining | None:
    """None until they have finished a training review."""
    project, done = member.project, blindness.own_sets(member).filter(kind="annotator", step="done")
    training = project.reviews.filter(training=True, excluded=False).order_by("pk")
    finished = training.filter(Exists(done.filter(review=OuterRef("pk"))))
    if not (count := finished.count()):
        return None
    teachers = [each.name for each in project.members.exclude(pk=member.pk) if each.adjudicates]
    latest = Comment.objects.filter(review=OuterRef("pk")).order_by("-pk").values("by")[:1]
    answered = finished.alias(last_word=Subquery(latest)).filter(last_word__in=teachers)
    scored = project.sets.filter(kind="gold", step="done", review__in=finished).exists()
    return OwnTraining(count, scored, list(answered))


def before_the_gate(project: Project, at: tuple[str, ...] = ("sentence", "waiting")) -> dict[str, dict[str, int]]:
    """For each round with reviews before the gate: how many reviews each of its annotators has left to label."""
    sets = project.sets.filter(kind="annotator", step__in=at)
    shut = sets.filter(review__gate__in=stages.SHARED_GATES, review__status__in=["labelling", "labels", "waiting"])
    found: dict[str, dict[str, int]] = {}
    for name, by, left in shut.values_list("review__round", "by").annotate(left=Count("pk", filter=Q(step="sentence"))):
        found.setdefault(name, {})[by] = left
    return found


def _reasons(member: Member) -> list[str]:
    waiting = blindness.own_sets(member).filter(step="waiting", review__excluded=False)
    rounds = waiting.values_list("review__round", "review__gate").annotate(Count("pk")).order_by("review__round")
    labelling, reasons = before_the_gate(member.project, at=("sentence",)), []
    for name, gate, count in rounds:
        people = labelling.get(name, {})
        others = [left for by, left in people.items() if by != member.name]
        if member.name in people:
            until = "you and everyone else have labelled all the round's sentences"
        elif others:
            who = counted(len(others), "other annotator has", "other annotators have")
            until = f"{who} labelled their sentences too ({sum(others):,} to go)"
        elif gate == "gold":
            until = "an adjudicator has settled the sentence labels"
        else:
            until = "the labels have been compared, which takes a moment"
        reviews = counted(count, "review")
        reasons.append(f"{name or 'Unnamed round'}: {reviews} will open for marking expressions once {until}.")
    return reasons
