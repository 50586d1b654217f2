"""Proposes and confirms deletions. A proposal changes nothing, and a job carries out a confirmed one."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

import msgspec
from django.db.models import QuerySet
from django.utils import timezone

from annotator.accounts.models import Member
from annotator.deletions import plans
from annotator.deletions.models import Deletion
from annotator.deletions.plans import Losses, Plan
from annotator.transfer.models import Receipt, ReplacedPredictions
from annotator.web.wording import counted
from corpus.errors import Refusal
from corpus.jobs import queue
from corpus.jobs.models import Job
from corpus.store.locks import project_lock

TASK = "annotator.deletions.tasks.carry_out"
LIFETIME = timedelta(days=1)  # of a proposal


def proposed_by(lead: Member) -> QuerySet[Deletion]:
    """Its counts are those that this lead may know, so nobody else reaches a proposal."""
    return lead.project.deletions.filter(by=lead.name).defer("plan")


def propose(lead: Member, review_ids: Iterable[int]) -> Deletion:
    ids = sorted(set(lead.project.reviews.values_list("pk", flat=True)).intersection(review_ids))
    if not ids:
        raise Refusal("There are no such reviews to delete.")
    named = f"the review “{lead.project.reviews.get(pk=ids[0]).key}”" if len(ids) == 1 else counted(len(ids), "review")
    return _proposed(lead, f"Delete {named}", Plan(ids), None)


def propose_undo(lead: Member, receipt: Receipt) -> Deletion:
    if receipt.undone:
        raise Refusal("This import has been undone already.")
    project, imported = lead.project, receipt.own_sets()
    added = set(project.reviews.values_list("pk", flat=True)).intersection(receipt.review_ids)
    sets = defaultdict(list)
    for pk, review in project.sets.filter(imported=True).values_list("pk", "review"):
        if pk in imported and review not in added:
            sets[review].append(pk)
    return _proposed(lead, f"Undo the import of {receipt.title}", Plan(sorted(added), dict(sets)), receipt)


def _proposed(lead: Member, title: str, plan: Plan, receipt: Receipt | None) -> Deletion:
    losses = plans.survey(lead, plan, receipt)
    deletions = lead.project.deletions
    deletions.filter(job=None, created__lt=timezone.now() - LIFETIME).delete()
    return deletions.create(
        by=lead.name, title=title, receipt=receipt, plan=msgspec.to_builtins(plan), losses=msgspec.to_builtins(losses)
    )


def consequences(deletion: Deletion) -> list[str]:
    told = msgspec.convert(deletion.losses, Losses).in_words()
    replaced = ReplacedPredictions.objects.filter(receipt=deletion.receipt_id, new_id=None)
    if count := replaced.values("review").distinct().count():
        reviews = counted(count, "review")
        told.append(f"The predictions that it replaced on {reviews} come back, unless newer ones are there.")
    if deletion.receipt and (details := deletion.receipt.details):
        told.append(f"The topic or metadata that it gave to {counted(len(details), 'earlier review')} is removed.")
    if deletion.receipt and deletion.receipt.schemes:
        told.append("The scheme goes back to what it was, unless it has been changed since or other work needs it.")
    if deletion.receipt and deletion.receipt.guidelines:
        told.append("The guidelines that it brought are removed, unless they have been changed since.")
    return told or ["Nothing is left of what it added."]


def confirm(lead: Member, deletion: Deletion) -> Job:
    """Confirming again gives the same job."""
    with project_lock(lead.project):
        deletion.refresh_from_db(fields=["job"])
        if deletion.job is None:
            deletion.job = queue.start(lead.project, lead.name, deletion.title, TASK)
            deletion.save(update_fields=["job"])
        return deletion.job
