"""Gives reviews to annotators, and takes them back."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from annotator.accounts.models import Member
from annotator.assignment import undoing
from annotator.workflow import blindness, changes
from corpus import models, stages
from corpus.errors import Refusal
from corpus.parts import batches
from corpus.scheme.definition import Scheme
from corpus.store.locks import lock_reviews, project_lock
from corpus.store.stored import CHUNK, Stored
from corpus.values import Gate, Review


def assign(
    project: models.Project,
    plan: Mapping[int, Sequence[Member]],
    round_name: str = "",
    gate: Gate | None = None,
    training: bool = False,
) -> int:
    """Gives each review id in `plan` to its members, all or nothing, and returns the number of new assignments.

    A review that nobody has joins the round and takes the gate: by default `agreed` for several annotators and `own`
    for one. Training always uses `own`.
    """
    joined: list[Stored] = []
    count = 0

    def given(stored: Stored) -> Review:
        nonlocal count
        review, members = stored.review, plan[stored.pk]
        if not (review.wanted or keeps_round(review.gate, len(review.active))):
            joined.append(stored)
            chosen = _gate_for(project.scheme, review, "own" if training or len(members) < 2 else gate or "agreed")
            name = round_name or review.round
            review = replace(review, gate=chosen, round=name, training=training or review.training)
        for member in members:
            work = review.work_by(member.name)
            if work is None or work.withdrawn:
                _check_member(member, review, (member.pk, stored.pk) in seen)
                review = review.with_work(stages.restored(review, work) if work else review.blank(member.name))
                count += 1
        if review.gate == "gold":
            _check_judge(review, judges)
        return review

    with project_lock(project):
        judges = {member.name for member in project.members.filter(active=True) if member.adjudicates}
        if set_aside := project.names_aside({member.name for members in plan.values() for member in members}):
            raise Refusal(f"The work of {min(set_aside)} is set aside, so they get no reviews until it is taken back.")
        for ids in batches(sorted(plan), CHUNK):
            # Locked first, or someone's first look at a review could be recorded just after this has read the record.
            if len(lock_reviews(project.reviews.filter(pk__in=ids))) < len(ids):
                raise Refusal("Some of these reviews are not in this project.")
            seen = blindness.seen_among(ids)
            changes.change(project, ids, given, "", "assign")
            if round_name:
                undoing.remember(joined, training)
            joined.clear()
    return count


def keeps_round(gate: str | None, holders: int) -> bool:
    """A review belongs to one round, so one that only gets more annotators stays where it is."""
    return bool(gate and holders)


def withdraw(lead: Member, annotation_set: models.AnnotationSet) -> None:
    """Takes an annotator off a review and keeps their work. The others go on without them."""
    with project_lock(lead.project):
        withdraw_from(lead.project, [annotation_set.review_id], annotation_set.by, lead.name)


def withdraw_from(project: models.Project, review_ids: Sequence[int], name: str, by: str) -> None:
    """The same for a few reviews, at most `CHUNK`."""

    def without(stored: Stored) -> Review:
        work = stored.review.work_by(name)
        return stored.review.with_work(replace(work, withdrawn=True)) if work else stored.review

    changes.change(project, review_ids, without, by, "withdraw")


def _gate_for(scheme: Scheme, review: Review, wanted: Gate) -> Gate:
    if review.gate and review.opened is not None:
        return review.gate  # its open sentences are stored, and only ever widen
    # Imported sets were made with no gate, and must not come to wait for one.
    return wanted if scheme.evaluative and not review.active else "own"


def _check_member(member: Member, review: Review, has_seen: bool) -> None:
    if not member.active:
        raise Refusal(f"{member.name} has been removed from the project.")
    if review.work_by(member.name, "check"):
        raise Refusal(f"{member.name} has had “{review.id}” as a hidden check, so cannot annotate it.")
    if has_seen:
        raise Refusal(f"{member.name} has seen others' work on “{review.id}”, so cannot annotate it.")


def _check_judge(review: Review, judges: set[str]) -> None:
    """Blindness keeps a review's own annotators from settling its labels, so they would wait for each other."""
    settled = review.opened is not None or (review.gold and "sentence" in review.gold.finished)
    if not settled and judges <= {work.by for work in review.active}:
        raise Refusal(
            f"The sentence labels of “{review.id}” are to be settled by someone who does not annotate it. "
            "Invite an adjudicator first, or choose other annotators."
        )
