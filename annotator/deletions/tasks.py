"""Carries out a confirmed deletion, a few reviews at a time. If it is stopped, each review is whole or gone."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django.utils import timezone

from annotator.deletions import reversal
from annotator.deletions.models import Deletion
from annotator.deletions.plans import Plan
from annotator.transfer.models import Receipt
from annotator.web.wording import counted
from annotator.workflow import gates
from corpus.jobs.running import Run, job_task
from corpus.models import Review
from corpus.parts import batches
from corpus.stages import SHARED_GATES
from corpus.store.locks import project_lock
from corpus.store.removal import remove

BATCH = 25  # reviews in one transaction


@job_task
def carry_out(run: Run) -> dict[str, Any]:
    deletion = Deletion.objects.get(job=run.job)
    plan, receipt = msgspec.convert(deletion.plan, Plan, str_keys=True), deletion.receipt
    ids, kept = sorted([*plan.reviews, *plan.sets]), set[int]()
    assignments = set(receipt.assignments if receipt else ())
    try:
        for number, batch in enumerate(batches(ids, BATCH)):
            run.progress(number * BATCH, len(ids), "Deleting")
            kept |= _delete(run, plan, batch, receipt, assignments)
    finally:
        # A deleted review may have been all that kept its round waiting.
        waiting = run.project.reviews.filter(status="waiting", gate__in=SHARED_GATES)
        for name in set(waiting.values_list("round", flat=True)):
            gates.open_round(run.project, name)
    deleted, thinned = len(set(plan.reviews) - kept), len(plan.sets.keys() - kept)
    notes = [f"Deleted {counted(deleted, 'review')}."] if plan.reviews else []
    if thinned:
        notes.append(f"Took the imported work off {counted(thinned, 'review')}.")
    if kept:
        keys = run.project.reviews.filter(pk__in=sorted(kept)[:10]).order_by("pk").values_list("key", flat=True)
        listed = ", ".join(keys) + (" …" if len(kept) > 10 else ".")
        notes.append(f"Kept {counted(len(kept), 'review')} on which work arrived after you were asked: {listed}")
    elif receipt:
        reversal.pass_on_predictions(receipt)
        notes += [*reversal.restore_settings(run.project, receipt), "The import is undone."]
        receipt.undone = timezone.now()
        receipt.save(update_fields=["undone"])
    return {"deleted": deleted, "kept": sorted(kept), "notes": notes}


def _delete(run: Run, plan: Plan, ids: Sequence[int], receipt: Receipt | None, assignments: set[int]) -> set[int]:
    """Returns the reviews that are kept."""
    project = run.project
    with project_lock(project):
        run.check()
        # A save's lock would still let others add rows that refer to these reviews.
        present = list(
            project.reviews.filter(pk__in=ids).select_for_update().order_by("pk").values_list("pk", flat=True)
        )
        kept = plan.overtaken(present)
        doomed = [pk for pk in present if pk not in kept]
        remove(Review, [pk for pk in doomed if pk not in plan.sets])
        reversal.remove_sets(project, {pk: plan.sets[pk] for pk in doomed if pk in plan.sets}, assignments)
        if receipt:
            reversal.restore_predictions(project, receipt, doomed)
    return kept
