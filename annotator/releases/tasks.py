"""Makes a release."""

import hashlib
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from typing import IO, Any, NamedTuple

import msgspec
from django.db.models import Q
from django.utils import timezone
from django.utils.text import slugify
from msgspec.structs import replace

from annotator.accounts.models import Member, Role
from annotator.releases import access, contents
from annotator.releases.models import Release
from annotator.schemes.guidelines import guidelines_of
from annotator.web.wording import counted
from annotator.workflow import blindness, changes
from corpus.errors import Refusal
from corpus.formats.batches import Batch
from corpus.formats.dataset.makers import accepted_from
from corpus.jobs import files
from corpus.jobs.models import StoredFile
from corpus.jobs.running import Run, job_task
from corpus.models import Project
from corpus.pseudonyms import Pseudonyms
from corpus.scheme.definition import Scheme
from corpus.status import LONE, is_unadjudicated, releasable
from corpus.store import reads
from corpus.store.locks import project_lock
from corpus.store.snapshots import Snapshot
from corpus.store.stored import Stored
from corpus.values import Review

NO_GOLD = "without finished gold"


class _Part(NamedTuple):
    """What is published of a few reviews."""

    ids: list[int]
    batch: Batch
    unadjudicated: int
    accepted: Counter[str]  # labels and spans, by the model that suggested them


@job_task
def make_release(run: Run, **arguments: Any) -> dict[str, Any]:
    release = Release.objects.filter(job=run.job).first() or _make(run, msgspec.convert(arguments, access.Order))
    return {"release": release.pk, "notes": release.notes}


def _make(run: Run, order: access.Order) -> Release:
    project, name = run.project, order.name
    lead = project.members.filter(name=run.job.by, active=True, role=Role.LEAD).first()
    if lead is None:
        raise Refusal("Only a lead can make a release.")
    changes.catch_up(project, lambda done, total: run.progress(done, total, "Merging what annotators agree on"))
    with Snapshot() as snapshot, tempfile.TemporaryFile() as frozen, tempfile.TemporaryFile() as archive:
        with snapshot.reading():
            project = Project.objects.get(pk=project.pk)
            annotators = project.sets.filter(kind="annotator").values_list("by", flat=True).distinct()
            pseudonyms = Pseudonyms(annotators) if order.pseudonymise else None
        ids, notes = _freeze(run, snapshot, lead, frozen, pseudonyms, order)

        def reviews(activity: str) -> Iterator[Review]:
            frozen.seek(0)
            for done, line in enumerate(frozen):
                run.progress(done, len(ids), activity)
                yield msgspec.json.decode(line, type=Review)

        about = [f"Released on {timezone.now():%Y-%m-%d}.", *notes]
        if order.pseudonymise:
            about.append("People's names are replaced by pseudonyms. Their notes, reasons and comments are left out.")
        title = f"{project.name}: {name}"
        contents.pack(archive, title, about, project.scheme, guidelines_of(project), reviews, order)
        archive.seek(0)
        sha256 = hashlib.file_digest(archive, "sha256").hexdigest()
        archive.seek(0)
        file = files.store(project, f"{project.slug}-{slugify(name.replace('.', '-'), True)}.zip", archive)
    with project_lock(project):
        run.check()
        access.check_name(project, name)
        StoredFile.objects.filter(pk=file.pk).update(expires=None)
        return project.releases.create(
            name=name,
            by=lead.name,
            job=run.job,
            file=file,
            sha256=sha256,
            reviews=len(ids),
            notes=notes,
            pseudonyms=pseudonyms or {},
            pseudonymised=order.pseudonymise,
            review_ids=ids,
        )


def _candidates(lead: Member, with_training: bool) -> tuple[list[int], Counter[str]]:
    """The reviews that are released if they have gold, and why the others are left out."""
    project = lead.project
    wanted = project.reviews.filter(excluded=False)
    left_out = Counter({"excluded": project.reviews.filter(excluded=True).count()})
    if not with_training:
        left_out["used for training"], wanted = wanted.filter(training=True).count(), wanted.filter(training=False)
    candidates = wanted.filter(pk__in=blindness.open_reviews(lead))
    left_out["still to be annotated by the lead who made the release"] = wanted.count() - candidates.count()
    # Finished gold stands whatever the status. One that is yet to follow a change of scheme tells nothing.
    with_gold = project.sets.filter(kind="gold", expression_finished__isnull=False).values("review")
    alone = Q(status__in=LONE) | Q(scheme_version__lt=project.structure_version)
    worked = list(candidates.filter(Q(pk__in=with_gold) | alone).values_list("pk", flat=True))
    left_out[NO_GOLD] = candidates.count() - len(worked)
    return worked, left_out


def _freeze(
    run: Run, snapshot: Snapshot, lead: Member, out: IO[bytes], pseudonyms: Pseudonyms | None, order: access.Order
) -> tuple[list[int], list[str]]:
    """Copies what is published of the reviews that have gold. Every file of the release is made from this copy."""
    with snapshot.reading():
        lead.project = project = Project.objects.get(pk=lead.project_id)
        worked, left_out = _candidates(lead, order.with_training)
    ids, unadjudicated, accepted, done = [], 0, Counter[str](), 0
    for size, part in reads.in_parts(snapshot, project, worked, partial(_published, project.scheme, order.meta)):
        done += size
        run.progress(done, len(worked), "Collecting the gold")
        ids += part.ids
        unadjudicated += part.unadjudicated
        accepted += part.accepted
        # A pseudonym may be drawn when its name is first met, so one process gives them all.
        batch = part.batch if pseudonyms is None else Batch(list(map(pseudonyms.review, part.batch.reviews)))
        out.write(batch.lines)
    left_out[NO_GOLD] += len(worked) - len(ids)
    omitted = [f"Left out, {reason}: {_reviews(count)}." for reason, count in left_out.items() if count > 0]
    if not ids:
        raise Refusal(" ".join(["There is no finished gold to release.", *omitted]))
    notes = [f"Holds {_reviews(len(ids))}."]
    if unadjudicated:
        notes.append(f"One annotator's work, unadjudicated: {_reviews(unadjudicated)}.")
    for model, count in sorted(accepted.items()):
        source = f"the model {model}" if model else "a model"
        notes.append(
            f"Annotators accepted {counted(count, 'label or span', 'labels and spans')} that {source} suggested."
        )
    if order.meta:
        notes.append(f"Metadata: {', '.join(order.meta)}.")
    return ids, notes + omitted


def _published(scheme: Scheme, columns: Collection[str], chunk: list[Stored]) -> _Part:
    ids, reviews, unadjudicated, accepted = [], [], 0, Counter[str]()
    for stored in chunk:
        if gold := releasable(scheme, stored.review):
            ids.append(stored.pk)
            unadjudicated += is_unadjudicated(gold)
            accepted.update(model for work in stored.review.counted for model in accepted_from(work))
            meta = {column: value for column, value in stored.review.meta.items() if column in columns}
            reviews.append(
                replace(stored.review, annotations=(*stored.review.counted, gold), training=False, meta=meta)
            )
    return _Part(ids, Batch(reviews), unadjudicated, accepted)


def _reviews(count: int) -> str:
    return counted(count, "review")
