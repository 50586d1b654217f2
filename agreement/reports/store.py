"""Reports on a project. Each review's counts are stored, so only the reviews that changed are read again."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from django.db.models import Q
from msgspec.structs import replace

from agreement.models import StoredCounts
from agreement.reports import counts
from agreement.reports.comparison import compared_works, fingerprint
from agreement.reports.figures import Report
from agreement.reports.layout import Layout
from agreement.reports.predictions import ModelCounts, count_models, scored_fingerprint
from agreement.reports.settings import NOT_COMPARED, Settings
from corpus import values
from corpus.errors import Refusal
from corpus.models import Project, Review
from corpus.parts import batches, share
from corpus.store import outlines, predictions, reads
from corpus.store.sql import query
from corpus.store.stored import CHUNK, Stored

HIDDEN = "hidden until you have annotated them yourself"

_NO_COUNTS = counts.ReviewCounts((), 0, 0)
_decode = msgspec.msgpack.Decoder(counts.ReviewCounts).decode


class Source(msgspec.Struct, frozen=True, gc=False):
    """One review's part in a report."""

    revision: int
    fingerprint: int
    counts: counts.ReviewCounts
    models: tuple[ModelCounts, ...] = ()


class Listed(NamedTuple):
    pk: int
    key: str
    topic: str
    round: str
    opened_early: bool


def variant(settings: Settings) -> str:
    """Names the settings that a review's counts depend on. Filters on reviews share their counts."""
    parts = settings.population, sorted(set(settings.annotators))
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:32]


def comparable(project: Project, settings: Settings, but: Collection[int] = ()) -> tuple[list[Listed], Counter[str]]:
    """The reviews within the settings that have a finished stage in common, and why the others are left out."""
    rows = query(
        f"""SELECT id, "key", topic, round, opened_early, {"meta" if settings.meta else "NULL"}, training, excluded
        FROM corpus_review WHERE project_id = %s ORDER BY id""",
        [project.pk],
    )
    within, left_out = {}, Counter[str]()
    for row in rows:
        pk, _, topic, round, _, meta, training, excluded = row
        if pk in but:
            continue
        if reason := settings.omits(topic, round, msgspec.json.decode(meta) if meta else {}, training, excluded):
            left_out[reason] += 1
        else:
            within[pk] = row
    compared = sorted(outlines.matching(list(within), partial(compared_works, settings=settings)))
    left_out[NOT_COMPARED] = len(within) - len(compared)
    return [Listed(*within[pk][:5]) for pk in compared], left_out


def count(project_id: int, settings: Settings, ids: Sequence[int]) -> None:
    """Brings the counts of a few reviews up to date. It is safe to run twice at once."""
    project = Project.objects.get(pk=project_id)
    name, layout = variant(settings), Layout(project.scheme)
    stale = StoredCounts.stale(project, Review.objects.filter(pk__in=ids), variant=name)
    reviews = reads.load_many(list(stale.values_list("pk", flat=True)), unfinished=False)
    rows = [
        StoredCounts(
            review_id=each.pk,
            variant=name,
            revision=each.revision,
            fingerprint=fingerprint(each.review, settings),
            data=msgspec.msgpack.encode(counts.count_review(layout, settings, each.review)),
        )
        for each in reviews
    ]
    StoredCounts.put(project, rows)


def report(
    project: Project,
    settings: Settings,
    hidden: Collection[int] = (),
    progress: Callable[[int, int, str], None] | None = None,
) -> tuple[Report, dict[int, Source]]:
    """The report, and what it was made from."""
    from agreement.reports.assembly import Counted, assemble

    settings = settings.under(project.scheme)
    method = StoredCounts.method_in(project)
    # How many hidden reviews pass a filter on metadata would tell their metadata, so it is not tried on them.
    untried = hidden if settings.meta else ()
    listed, left_out = comparable(project, settings, but=untried)
    shown = [review for review in listed if review.pk not in hidden]
    left_out[HIDDEN] = len(untried) + len(listed) - len(shown)
    comparing = (lambda done, total: progress(done, total, "Comparing reviews")) if progress else None
    _catch_up(project, settings, [review.pk for review in shown], comparing)
    if progress:
        progress(0, 0, "Working out the figures and intervals")
    found = _sources(project, settings)
    scored = list(_scored(project, settings, hidden, progress))
    if StoredCounts.method_in(Project.objects.get(pk=project.pk)) != method:
        raise Refusal("The scheme changed while the report was being made. Make it again.")
    if any(review.pk not in found for review in shown):
        raise Refusal("Reviews or reports were deleted while the report was being made. Make it again.")
    counted = [Counted(key, topic, round, early, found[pk].counts) for pk, key, topic, round, early in shown]
    sources = {review.pk: found[review.pk] for review in shown}
    for pk, _, source in scored:
        if pk not in sources:
            sources[pk] = source
        elif sources[pk].revision == source.revision:
            sources[pk] = replace(source, counts=sources[pk].counts)
        else:  # it changed between the two readings, and its earlier revision tells that there is newer work
            sources[pk] = replace(sources[pk], models=source.models)
    predicted = [(key, source.models) for _, key, source in scored]
    return assemble(Layout(project.scheme), settings, counted, left_out, predicted), sources


def all_counts(
    project: Project,
    settings: Settings,
    hidden: Collection[int] = (),
    progress: Callable[[int, int], None] | None = None,
) -> dict[int, counts.ReviewCounts]:
    """By review: what a report would be made from, for figures that need no report."""
    settings = settings.under(project.scheme)
    ids = [review.pk for review in comparable(project, settings, but=hidden)[0]]
    _catch_up(project, settings, ids, progress)
    found = _sources(project, settings)
    return {pk: found[pk].counts for pk in ids if pk in found}


def _catch_up(
    project: Project, settings: Settings, ids: Sequence[int], progress: Callable[[int, int], None] | None
) -> None:
    """Counts those of the reviews whose counts are stale."""
    stale = set(
        StoredCounts.stale(project, project.reviews.all(), variant=variant(settings)).values_list("pk", flat=True)
    )
    due = [pk for pk in ids if pk in stale]
    parts = [(batch,) for batch in batches(due, CHUNK)]
    for done, _ in enumerate(share(partial(count, project.pk, settings), parts)):
        if progress:
            progress(done * CHUNK, len(due))


def _sources(project: Project, settings: Settings) -> dict[int, Source]:
    current = {"variant": variant(settings), "method": StoredCounts.method_in(project), "review__project": project}
    rows = StoredCounts.objects.filter(**current).values_list("review", "revision", "fingerprint", "data")
    return {pk: Source(revision, mark, _decode(data)) for pk, revision, mark, data in rows.iterator(2000)}


def _scored(
    project: Project, settings: Settings, hidden: Collection[int], progress: Callable[[int, int, str], None] | None
) -> Iterator[tuple[int, str, Source]]:
    """The reviews on which a model is scored. These counts are not stored, as a prediction raises no revision."""
    imported, unseen = project.sets.filter(kind="suggestion"), project.predictions.filter(learnt=False)
    if not imported.exists() and not unseen.exists():
        return
    finished = project.sets.exclude(kind="suggestion").exclude(sentence_finished=None, expression_finished=None)
    predicted = finished.filter(Q(review__in=imported.values("review")) | Q(review__in=unseen.values("review")))
    ids, layout = set(predicted.values_list("review", flat=True)).difference(hidden), Layout(project.scheme)
    for done, stored in enumerate(predictions.joined(project, reads.stream(list(ids)), unseen=True)):
        if progress and done % CHUNK == 0:
            progress(done, len(ids), "Scoring the models")
        review = stored.review
        if not settings.omits_review(review) and (models := count_models(layout, settings, review)):
            mark = scored_fingerprint(as_stored(stored), settings)
            yield stored.pk, review.id, Source(stored.revision, mark, _NO_COUNTS, models)


def as_stored(stored: Stored) -> values.Review:
    """Without the predictions that are stored apart from it."""
    return stored.only([pk for pk in stored.set_ids if pk != predictions.UNSTORED]).review
