"""Changes to work that has been handed out: moving it to someone else, and excluding reviews."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotator.accounts.members import named
from annotator.accounts.models import Member
from annotator.assignment import assignments, deals, plans
from annotator.assignment.deals import Deal, Outcome
from annotator.web.wording import counted
from annotator.workflow import changes, gates
from corpus.errors import Conflict, Refusal
from corpus.models import AnnotationSet, Project, Review
from corpus.parts import batches
from corpus.store.locks import project_lock
from corpus.store.stored import CHUNK


def add_annotator(project: Project, review: Review, member: Member) -> AnnotationSet:
    with deals.deciding(project):
        [member] = named(project, [member.name])  # they may have been removed since they were chosen
        if not assignments.assign(project, {review.pk: [member]}):
            raise Refusal(f"{member.name} has “{review.key}” already.")
        return review.sets.get(kind="annotator", by=member.name)


def reassign(lead: Member, old: AnnotationSet, member: Member) -> AnnotationSet:
    """The newcomer starts afresh, and the work done so far is kept under its own name."""
    with project_lock(lead.project):
        if not lead.project.sets.filter(pk=old.pk, withdrawn=False).exists():
            raise Conflict(f"{old.by} has been taken off this review already.")
        new = add_annotator(lead.project, old.review, member)
        assignments.withdraw(lead, old)
        return new


def hand_over(lead: Member, name: str, people: Sequence[Member]) -> Outcome:
    """After a drop-out, spreads an annotator's unfinished reviews over `people`. With none, the others go on alone."""
    project = lead.project
    with deals.deciding(project):
        people = deals.least_busy_first(project, [person for person in people if person.name != name])
        unfinished = project.sets.filter(kind="annotator", by=name).exclude(step__in=["done", "withdrawn"])
        reviews = project.reviews.filter(pk__in=unfinished.values("review")).order_by("pk")
        ids = list(reviews.values_list("pk", flat=True))
        if not ids:
            raise Refusal(f"{name} has no unfinished reviews.")
        # Nobody needs to stand in on a training review or an excluded one.
        in_study = reviews.filter(training=False, excluded=False).values_list("pk", flat=True)
        wanted = dict.fromkeys(in_study if people else (), 1)
        moved = plans.spread(wanted, [person.pk for person in people], deals.barred(project, people, reviews))
        kept = wanted.keys() - moved.keys()
        plan = [(pk, moved.get(pk, [])) for pk in ids if pk not in kept]
        why = "the chosen people are assigned already or have seen others' work"
        if not plan:
            raise Refusal(f"None of these reviews can be moved: {why}.")
        where = f"{len(moved):,} went to someone else" if moved else "nobody takes their place"
        notes = [f"{name} is taken off {counted(len(plan), 'review')}, and {where}."]
        if kept:
            notes.append(f"{name} keeps {counted(len(kept), 'review')}: {why}.")
        return deals.deal(lead, f"Reassign the reviews of {name}", Deal(plan, withdraw=name), notes)


def exclude(project: Project, review_ids: Sequence[int], excluded: bool) -> int:
    """Takes reviews out of the study, or back in, with all their work. Returns how many changed."""
    changed = 0
    for chunk in batches(review_ids, CHUNK):
        with project_lock(project):
            due = project.reviews.filter(pk__in=chunk).exclude(excluded=excluded)
            ids = list(due.values_list("pk", flat=True))
            changes.change(project, ids, lambda stored: replace(stored.review, excluded=excluded), "", "")
        changed += len(ids)
    return changed


def open_early(project: Project, name: str) -> int:
    """Opens the round's gate on the reviews whose sentences are finished, and returns on how many."""
    if opened := gates.open_round(project, name, early=True):
        return opened
    raise Refusal("No review of this round is ready: all its annotators must have finished its sentences.")
