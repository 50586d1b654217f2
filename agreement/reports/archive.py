"""Keeps reports, and opens the work behind a kept one."""

from collections.abc import Iterator, Sequence

import msgspec
from django.db import transaction

from agreement.models import Column, KeptReport, StoredCounts
from agreement.reports import newer_work, store
from agreement.reports.disagreements import Disagreement, in_review
from agreement.reports.figures import Report
from agreement.reports.item_table import item_table
from agreement.reports.layout import Layout
from agreement.reports.selection import Selection
from corpus.errors import Conflict
from corpus.formats.tables.spreadsheet import Row
from corpus.jobs.running import Run
from corpus.store import predictions, reads
from corpus.store.snapshots import Snapshot
from corpus.store.sql import insert
from corpus.store.stored import Stored
from corpus.values import Corpus


def keep(run: Run, report: Report, sources: dict[int, store.Source]) -> KeptReport:
    """The run's project must be as it was read for the report."""
    from agreement.reports.ranks import pack

    project, job = run.project, run.job
    counts, models = [each.counts for each in sources.values()], [each.models for each in sources.values()]
    pairs, columns = pack(Layout(project.scheme), counts, models)
    fields = {
        "project": project,
        "by": job.by,
        "created": report.created,
        "settings_data": msgspec.to_builtins(report.settings),
        "variant": store.variant(report.settings),
        "method": StoredCounts.method_in(project),
        "reviews": report.reviews if report.main else len(sources),
        "revisions_data": msgspec.msgpack.encode({pk: each.revision for pk, each in sources.items()}),
        "fingerprints_data": msgspec.msgpack.encode({pk: each.fingerprint for pk, each in sources.items()}),
        "pairs": pairs,
        "report_data": msgspec.json.encode(report),
    }
    with transaction.atomic():
        run.check()
        kept, new = KeptReport.objects.get_or_create(job=job.pk, defaults=fields)
        if new:
            insert(Column, "report_id number entries", [(kept.pk, *column) for column in columns.items()])
    return kept


def delete(kept: KeptReport) -> None:
    """The stored counts go with the last report that uses them."""
    kept.delete()
    if not kept.project.reports.filter(variant=kept.variant).exists():
        StoredCounts.objects.filter(variant=kept.variant, review__project=kept.project).delete()


def reviews_behind(kept: KeptReport, selection: Selection) -> list[int]:
    """The reviews in which a cell had items, those with most first."""
    from agreement.reports.ranks import ranked

    if newer_work.scheme_changed(kept):
        raise Conflict("The scheme has changed since this report. Make a new one to see its disagreements.")
    wanted = set(selection.columns(Layout(kept.project.scheme)))
    numbers = wanted.intersection(kept.columns.values_list("number", flat=True))
    columns = kept.columns.filter(number__in=numbers).values_list("entries", flat=True)
    pairs, ids = [selection.compares(tuple(names), *kinds) for names, *kinds in kept.pairs], list(kept.revisions)
    found = [ids[position] for position in ranked(columns, pairs)]
    narrowed = {"key": selection.review or None, "round": selection.round}
    if narrowed := {name: value for name, value in narrowed.items() if value is not None}:
        chosen = set(kept.project.reviews.filter(**narrowed).values_list("pk", flat=True))
        return [pk for pk in found if pk in chosen]
    return found


def disagreements(
    kept: KeptReport, selection: Selection, ids: Sequence[int]
) -> list[tuple[Stored, list[Disagreement]]]:
    """Those of a few reviews, in the work as it is now."""
    layout = Layout(kept.project.scheme)
    stream = reads.stream(ids, tokens=False)
    if selection.model:
        stream = predictions.joined(kept.project, stream, unseen=True)
    loaded = {stored.pk: stored for stored in stream}
    reviews = [loaded[pk] for pk in ids if pk in loaded]
    return [(stored, list(in_review(layout, kept.settings, stored.review, selection))) for stored in reviews]


def items(kept: KeptReport) -> tuple[list[str], Iterator[Row]]:
    """The table behind the figures. It is made from a snapshot of the reviews, so they must be as they were."""
    snapshot = Snapshot()
    with snapshot.reading():
        kept.project.refresh_from_db()
        changed, unchecked = newer_work.sort_out(kept, newer_work.revisions(kept))
        touched = reads.stream(unchecked, tokens=False)
        if newer_work.scheme_changed(kept) or changed or any(newer_work.has_changed(kept, each) for each in touched):
            raise Conflict("The work has changed since this report. Make a new one to download its items.")
    reviews = (stored.review for stored in snapshot.stream(reads.stream(list(kept.revisions), tokens=False)))
    return item_table(Corpus(kept.project.scheme, reviews), kept.settings, kept.report.annotators)
