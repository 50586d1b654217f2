"""Imports reviews all or nothing: short batches into a hidden project, then one move into the real one."""

import secrets
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial, reduce
from typing import NamedTuple

import msgspec
from django.db import IntegrityError, connection, transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from corpus import models
from corpus.errors import Refusal
from corpus.formats import derived, joins, summary
from corpus.formats.batches import Batch
from corpus.formats.findings import Findings
from corpus.parts import share
from corpus.scheme.changes import SchemeChange
from corpus.scheme.definition import Scheme, default_scheme
from corpus.scheme.renames import Renaming
from corpus.scheme.templates import template_behind
from corpus.status import Status, status
from corpus.store import inserts, metadata, reads, scheme_history, tokens, writes
from corpus.store.locks import project_lock
from corpus.store.predictions import Predicted
from corpus.store.removal import remove
from corpus.store.sql import marks, query
from corpus.store.stored import CHUNK, Stored
from corpus.values import Corpus, Range, Review, Work

# One transaction holds no more than this, so that annotators' saves get their turn.
BATCH, BATCH_CHARACTERS = 250, 400_000
ABANDONED_AFTER = timedelta(minutes=10)
CHANGED = "The project changed during the import, so nothing was imported. Please try again."
ANALYSED_FROM = 100  # reviews
Staging = models.Project.Staging
_Additions = list[tuple[Stored, list[Work]]]  # new sets for reviews that are already there
# Bare assignments, and gold that only the automatic merge has written. Imported work may take their place.
_BY_HAND = models.Edit.objects.filter(set=OuterRef("pk")).exclude(by="")
UNTOUCHED = Q(~Exists(_BY_HAND), ~Q(kind="suggestion"), imported=False)
_REPLACEABLE = UNTOUCHED | Q(kind="suggestion")  # a model's newer predictions take the place of its earlier ones


class Replaced(NamedTuple):
    """A model's earlier set, whose place its newer one took."""

    review_id: int
    old_id: int
    scheme_version: int
    data: bytes  # a packed `Predicted`


@dataclass
class Outcome:
    reviews: int = 0  # new ones
    sets: int = 0  # added to reviews that were already there
    repeated: int = 0  # reviews that added nothing
    findings: Findings = field(default_factory=Findings)
    review_ids: list[int] = field(default_factory=list)
    set_ids: list[int] = field(default_factory=list)  # on the new reviews too
    assignments: list[int] = field(default_factory=list)  # the sets that took the place of a bare assignment
    details: dict[int, metadata.Details] = field(default_factory=dict)  # for reviews that were there and lacked them
    replaced: list[Replaced] = field(default_factory=list)


@dataclass
class _Joining:
    """Sets for a review that is already there. Until they are published, they hang on a stand-in for it."""

    stand_in: int
    review: int
    sentences: dict[int, Range]
    replaced: list[int]
    assigned: list[str]  # the annotators that the review has
    revision: int
    status: Status  # with the new sets, if the review is still at that revision


def scheme_after(project: models.Project, scheme: Scheme) -> Scheme:
    """The project's scheme once a corpus with this scheme is in it.

    A project with no work yet takes on the corpus's. One in the same foreign scheme gains whatever it lacks.
    """
    own = project.scheme
    if scheme in (own, default_scheme()):
        return own
    template = template_behind(own)
    # What a lead has added to a template, such as a rating, outlasts an import in that template's format.
    adapted = template and own != template.scheme and scheme.name == own.name != default_scheme().name
    if not adapted and not project.sets.exists():
        return scheme
    related = scheme.name == own.name != "" or own.types.keys() & scheme.types.keys()
    if own != default_scheme() and related and not derived.fits(scheme, own):
        return derived.dressed(derived.union([own, scheme]))
    return own


def import_corpus(
    project: models.Project,
    corpus: Corpus,
    progress: Callable[[int], None] | None = None,
    findings: Findings | None = None,
    published: Callable[[Outcome], None] | None = None,
) -> Outcome:
    """Adds complete reviews to a project, and new annotators' sets, topics and metadata to the reviews that it has.

    What breaks the scheme is stored too, and noted in `findings`. `progress` is told how many reviews have been read.
    It may raise to stop, and so may `published`, which is called at the end of the transaction that publishes them.
    """
    scheme, outcome = scheme_after(project, corpus.scheme), Outcome(findings=findings or Findings())
    began_under, brings_scheme = project.scheme_version, scheme != project.scheme
    hidden = models.Project.objects.create(slug=f"import.{secrets.token_hex(8)}", staging=Staging.OPEN)
    try:
        joining, done = [], 0
        for size, new, additions in _prepared(project, scheme, corpus.reviews, outcome, storing=True):
            if not outcome.findings.errors:
                writes.follow_scheme([stored.pk for stored, _ in additions])
                tokens.settle(stored for stored, _ in additions)
                joining += _stage(hidden, scheme, new, additions)
                outcome.replaced += _replaced(additions)
            done += size
            if progress:
                progress(done)
        outcome.findings.refuse_if_errors()
        _note_ids(hidden, joining, outcome)
        with project_lock(project):
            if brings_scheme and project.scheme_version != began_under:
                raise Refusal(CHANGED)
            _publish(project, hidden, joining, began_under, scheme if brings_scheme else None)
            outcome.details = metadata.supply(project, outcome.details)
            if published:
                published(outcome)
    except IntegrityError:
        raise Refusal(CHANGED) from None
    finally:
        discard(hidden)
    if connection.vendor == "postgresql" and done >= ANALYSED_FROM:
        # Until it has measured the tables, which it does by itself only after a minute, each save scans all links.
        tables = [models.Review, models.Sentence, models.AnnotationSet, models.SentenceLabel, models.Span, models.Link]
        query(f"ANALYZE (SKIP_LOCKED) {', '.join(table._meta.db_table for table in tables)}")
    return outcome


def rehearse(project: models.Project, corpus: Corpus, outcome: Outcome) -> None:
    """Fills in the outcome that an import would have, and stores nothing."""
    for _ in _prepared(project, scheme_after(project, corpus.scheme), corpus.reviews, outcome, storing=False):
        pass
    outcome.findings.refuse_if_errors()


def sweep() -> None:
    """Removes what was left by imports whose process died."""
    silent = models.Project.objects.filter(staging=Staging.OPEN, created__lt=timezone.now() - ABANDONED_AFTER)
    if silent.exists():
        silent.update(staging=Staging.ABANDONED)
    for hidden in models.Project.objects.filter(staging=Staging.ABANDONED):
        discard(hidden)


def discard(project: models.Project) -> None:
    """Deletes a project in short transactions."""
    while ids := list(project.reviews.values_list("pk", flat=True)[:BATCH]):
        remove(models.Review, ids)
    models.Project.objects.filter(pk=project.pk).delete()


def _prepared(
    project: models.Project, scheme: Scheme, reviews: Iterable[Review], outcome: Outcome, storing: bool
) -> Iterator[tuple[int, inserts.ReviewTables, _Additions]]:
    """Each batch's size, its new reviews' rows and its other sets. Only the caller writes, so ids follow the files."""
    sorted_out: deque[tuple[int, _Additions]] = deque()

    def parts() -> Iterator[tuple[Batch, set[str]]]:
        for batch in _batches(reviews):
            new, additions = _sort(project, batch, outcome)
            sorted_out.append((len(batch), additions))
            yield Batch(batch), new if storing and not outcome.findings.errors else set()

    for problems, tables in share(partial(_prepare, scheme), parts()):
        outcome.findings.extend(problems)
        size, additions = sorted_out.popleft()
        yield size, tables, additions


def _prepare(scheme: Scheme, batch: Batch, new: set[str]) -> tuple[Findings, inserts.ReviewTables]:
    problems = Findings()
    reviews = summary.checked(scheme, batch.reviews, problems)
    return problems, inserts.review_tables(scheme, [review for review in reviews if review.id in new])


def _batches(reviews: Iterable[Review]) -> Iterator[list[Review]]:
    batch: list[Review] = []
    seen, size = set(), 0
    for review in reviews:
        if review.id in seen:
            raise Refusal(f"Two reviews have the id “{review.id}”.")
        seen.add(review.id)
        batch.append(review)
        size += len(review.text) * (1 + len(review.annotations))
        if len(batch) == BATCH or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _hold(hidden: models.Project) -> None:
    """Shows that the import is alive, and keeps the sweep off until the transaction ends."""
    if not models.Project.objects.filter(pk=hidden.pk, staging=Staging.OPEN).update(created=timezone.now()):
        raise Refusal("The import stood still for too long, so nothing was imported. Please try again.")


def _sort(project: models.Project, batch: list[Review], outcome: Outcome) -> tuple[set[str], _Additions]:
    """The ids of the new reviews, and the new sets for those that the project has."""
    keys = [review.id for review in batch]
    rows = query(f'SELECT id FROM corpus_review WHERE project_id = %s AND "key" IN {marks(keys)}', [project.pk, *keys])
    known = {stored.review.id: stored for stored in reads.stream([pk for (pk,) in rows], tokens=False)}
    set_ids = [pk for stored in known.values() for pk in stored.set_ids]
    free = set(project.sets.filter(_REPLACEABLE, pk__in=set_ids).values_list("pk", flat=True)) if set_ids else set()
    new, additions = set(keys) - known.keys(), []
    outcome.reviews += len(new)
    for review in batch:
        if stored := known.get(review.id):
            with outcome.findings.at(f"review {review.id}"):
                if works := _new_sets(stored, review, free, outcome.findings):
                    additions.append((stored, works))
                outcome.sets += len(works)
                if details := metadata.lacking(stored.review, review):
                    outcome.details[stored.pk] = details
                outcome.repeated += not works and not details
    return new, additions


def _new_sets(stored: Stored, review: Review, free: set[int], findings: Findings) -> list[Work]:
    if not joins.same_words(stored.review.text, review.text):
        raise Refusal("the project has another text with this id; change the ids")
    present = {(work.kind, work.by): (pk, work) for pk, work in stored.sets()}
    works = joins.recut(joins.respace(review, stored.review.text), stored.review.sentences).annotations
    new = []
    for work in works:
        pk, old = present.get((work.kind, work.by), (0, None))
        if old is None or (pk in free and (_content(old), old.finished) != (_content(work), work.finished)):
            new.append(work)
        elif _content(old) != _content(work):
            findings.add("kept", f"the project's own work by {work.by}, which differs from the files'", review.id)
    return new


def _content(work: Work) -> object:
    spans = {span.id: (span.at, span.type, frozenset(span.attrs.items()), span.score) for span in work.spans}
    links = [(spans[s.id], role, spans[key]) for s in work.spans for role, keys in s.links.items() for key in keys]
    remarks = (work.remarks, work.review_remark) if work.kind == "suggestion" else None  # for their scores
    return work.review, work.sentences, remarks, Counter(spans.values()), Counter(links)


def _replaced(additions: _Additions) -> Iterator[Replaced]:
    for stored, works in additions:
        names = {work.by for work in works if work.kind == "suggestion"}
        for pk, old in stored.sets():
            if old.kind == "suggestion" and old.by in names:
                data = msgspec.msgpack.encode(Predicted(stored.review.sentences, old))
                yield Replaced(stored.pk, pk, stored.scheme_version, data)


@transaction.atomic
def _stage(hidden: models.Project, scheme: Scheme, new: inserts.ReviewTables, additions: _Additions) -> list[_Joining]:
    _hold(hidden)
    if connection.vendor == "postgresql":
        # It keeps its plans for checking foreign keys. One made for a small table would scan that for every new row.
        query("SET LOCAL enable_seqscan = off; DISCARD PLANS")
    inserts.insert_reviews(hidden.pk, new)
    stand_ins = models.Review.objects.bulk_create(models.Review(project=hidden, key=s.review.id) for s, _ in additions)
    sets, joining = [], []
    for stand_in, (stored, works) in zip(stand_ins, additions, strict=True):
        sets += [inserts.NewSet(stand_in.pk, stored.review, stored.sentence_ids, work) for work in works]
        names = {(work.kind, work.by) for work in works}
        replaced = [pk for pk, work in stored.sets() if (work.kind, work.by) in names]
        assigned = [work.by for work in stored.review.annotators]
        sentences = dict(zip(stored.sentence_ids, stored.review.sentences, strict=True))
        joined = status(scheme, reduce(Review.with_work, works, stored.review))
        joining.append(_Joining(stand_in.pk, stored.pk, sentences, replaced, assigned, stored.revision, joined))
    inserts.insert_sets(hidden.pk, scheme, sets, imported=True)
    return joining


def _note_ids(hidden: models.Project, joining: list[_Joining], outcome: Outcome) -> None:
    outcome.review_ids = list(hidden.reviews.filter(body__isnull=False).values_list("pk", flat=True))
    assigned = {(each.stand_in, "annotator", name) for each in joining for name in each.assigned}
    for pk, review, kind, by in hidden.sets.values_list("pk", "review", "kind", "by"):
        outcome.set_ids.append(pk)
        if (review, kind, by) in assigned:
            outcome.assignments.append(pk)


def _publish(
    project: models.Project, hidden: models.Project, joining: list[_Joining], version: int, new_scheme: Scheme | None
) -> None:
    """The reviews keep the `version` of the scheme that they were read under, and follow later changes as any do."""
    _hold(hidden)
    missed = scheme_history.between(project.pk, version, project.structure_version)
    for start in range(0, len(joining), CHUNK):
        _join(project, new_scheme or project.scheme, joining[start : start + CHUNK], missed)
    if new_scheme:
        scheme_history.record(project, SchemeChange(Renaming(project.scheme, []), new_scheme))
        version = project.scheme_version
    # Stand-ins have no text, and stay behind.
    hidden.reviews.filter(body__isnull=False).update(project=project, scheme_version=version)
    hidden.sets.update(project=project)


def _join(project: models.Project, scheme: Scheme, joining: list[_Joining], missed: list[SchemeChange]) -> None:
    reviews, stand_ins = [each.review for each in joining], [each.stand_in for each in joining]
    writes.touch(models.Review.objects.filter(pk__in=reviews))
    rows = models.Sentence.objects.filter(review__in=reviews).values_list("pk", "start", "end")
    if {pk: (start, end) for pk, start, end in rows} != {k: v for each in joining for k, v in each.sentences.items()}:
        raise Refusal(CHANGED)
    # One that has been worked on since stays, and the move below then fails.
    replaced = project.sets.filter(_REPLACEABLE, pk__in=[pk for each in joining for pk in each.replaced])
    remove(models.AnnotationSet, replaced.values_list("pk", flat=True))
    late: set[int] = set()
    if missed:
        writes.follow_scheme(reviews)
        late.update(models.AnnotationSet.objects.filter(review__in=stand_ins).values_list("pk", flat=True))
    query(
        f"""UPDATE corpus_annotationset SET review_id = (
            SELECT r.id FROM corpus_review r JOIN corpus_review s ON s."key" = r."key"
            WHERE s.id = corpus_annotationset.review_id AND r.project_id = %s
        ) WHERE review_id IN {marks(stand_ins)}""",
        [project.pk, *stand_ins],
    )
    if missed:
        for stored in reads.read(reviews, None, tokens=False):
            writes.carry(stored.only(late), missed)
        writes.restate(scheme, reviews)
        return
    for name in {each.status for each in joining}:
        project.reviews.filter(pk__in=[each.review for each in joining if each.status == name]).update(status=name)
    revisions = dict(project.reviews.filter(pk__in=reviews).values_list("pk", "revision"))
    writes.restate(scheme, [each.review for each in joining if revisions[each.review] != each.revision + 1])
