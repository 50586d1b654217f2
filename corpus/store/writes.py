"""Changes stored reviews. Every change happens under the review's lock, and one to a set leaves an `Edit`."""

import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, get_args

import msgspec
from django.db import connection, transaction
from django.db.models import F, QuerySet
from msgspec.structs import replace

from corpus import edits, models, stages
from corpus.edits import Change, LabelChange, ReviewChange, SpanChange
from corpus.errors import Conflict
from corpus.scheme.changes import SchemeChange
from corpus.scheme.definition import Scheme
from corpus.store import inserts, reads, scheme_history, tokens
from corpus.store.removal import remove
from corpus.store.sql import insert, json, marks, moment, query
from corpus.store.stored import CHUNK, Stored
from corpus.values import Remark, Review, Stage, Work

FOLLOWED_AT_ONCE = 10  # reviews stored under a new scheme in one transaction
PAUSE_SECONDS = 0.005  # between those, so that a save which waits for SQLite's one writer gets its turn
_STAGES = get_args(Stage)
_changes = msgspec.json.Decoder(list[Change]).decode


class _ChangedSet(NamedTuple):
    stored: Stored
    pk: int
    new: Work
    step: stages.Step


@contextmanager
def locked(review_id: int, only_set: int | None = None) -> Iterator[Stored]:
    """A transaction that holds one review against other writers, and the review as it stands, without its tokens."""
    with locked_many([review_id], only_set) as found:
        if not found:
            raise Conflict(reads.DELETED)
        yield found[0]


@contextmanager
def locked_many(ids: Sequence[int], only_set: int | None = None) -> Iterator[list[Stored]]:
    """The same for a few reviews, at most `CHUNK`, so that other writers never wait long."""
    with transaction.atomic():
        _lock(ids, rise=1)
        _follow_scheme(ids)
        yield reads.read(ids, only_set, tokens=False) if ids else []


@contextmanager
def locked_unchanged(project: models.Project, reviews: Sequence[Stored]) -> Iterator[dict[int, Stored]]:
    """The same for reviews that were read with no lock, after `project`. Gives by id those that are still as read."""
    ids = [stored.pk for stored in reviews]
    with transaction.atomic():
        _lock(ids, rise=0)
        lags = _follow_scheme(ids)
        same_scheme = models.Project.objects.filter(pk=project.pk, scheme_version=project.scheme_version).exists()
        unchanged = {
            stored.pk: replace(stored, revision=stored.revision + 1)
            for stored in reviews
            if same_scheme and stored.pk in lags and lags[stored.pk].revision == stored.revision
        }
        _lock(list(unchanged), rise=1)
        yield unchanged


def follow_scheme(ids: Sequence[int], progress: Callable[[int, int], None] | None = None) -> None:
    """Stores reviews under the present scheme. They read as before, so they are locked with no new revision."""
    for start in range(0, len(ids), FOLLOWED_AT_ONCE):
        if progress:
            progress(start, len(ids))
        lags = scheme_history.lags(ids[start : start + FOLLOWED_AT_ONCE])
        if behind := sorted(pk for pk, lag in lags.items() if lag.missed):
            if start and not transaction.get_connection().in_atomic_block:
                time.sleep(PAUSE_SECONDS)
            with transaction.atomic():
                _lock(behind, rise=0)
                _follow_scheme(behind)


def _lock(ids: Sequence[int], rise: int) -> None:
    """Writing the revision is the lock, since SQLite ignores SELECT … FOR UPDATE. One order rules out deadlock."""
    if len(ids) > 1 and connection.features.has_select_for_update:
        query(f"SELECT 1 FROM corpus_review WHERE id IN {marks(ids)} ORDER BY id FOR NO KEY UPDATE", ids)
    if ids:
        query(f"UPDATE corpus_review SET revision = revision + %s WHERE id IN {marks(ids)}", [rise, *ids])


def _follow_scheme(locked_ids: Sequence[int]) -> dict[int, scheme_history.Lag]:
    lags = scheme_history.lags(locked_ids, hold=True) if locked_ids else {}
    behind = [pk for pk, lag in lags.items() if lag.missed]
    for stored in reads.read(behind, None, tokens=False) if behind else ():
        lag = lags[stored.pk]
        review = carry(stored, lag.missed)
        written = replace(stored, review=replace(stored.review, annotations=review.annotations))
        _put(lag.missed[-1].new, [(written, review)])
        _update("corpus_review", {"scheme_version": lag.version_after}, [stored.pk])
    return lags


def carry(stored: Stored, missed: Sequence[SchemeChange]) -> Review:
    """Rewrites a locked review's annotations and their history. That is nobody's edit, so none is recorded."""
    rows: dict[int, dict[int, list[Change]]] = {pk: {} for pk in stored.set_ids}
    if rows:
        sql = f"SELECT id, set_id, changes FROM corpus_edit WHERE set_id IN {marks(stored.set_ids)} ORDER BY id"
        for pk, set_id, text in query(sql, stored.set_ids):
            rows[set_id][pk] = _changes(text)
    review, histories = scheme_history.carried(missed, stored.review, [list(each.values()) for each in rows.values()])
    for (set_id, old), new, history in zip(stored.sets(), review.annotations, histories, strict=True):
        _write_changes([(set_id, review.text, edits.difference(old, new, stored.sentence_ids))])
        if new.decisions != old.decisions:
            _update("corpus_annotationset", {"decisions": json(new.decisions)}, [set_id])
        for (pk, was), now in zip(rows[set_id].items(), history, strict=True):
            if now != was:
                _update("corpus_edit", {"changes": json(now)}, [pk])
    return review


def touch(reviews: QuerySet[models.Review]) -> None:
    """Marks reviews as changed by something other than the functions here, so that cached figures are recomputed."""
    reviews.update(revision=F("revision") + 1)


def is_saved(set_id: int, batch: str) -> bool:
    return bool(query("SELECT 1 FROM corpus_edit WHERE set_id = %s AND batch = %s", [set_id, batch]))


def put(
    scheme: Scheme, changes: Sequence[tuple[Stored, Review]], by: str, action: str, batch: str = ""
) -> list[Stored]:
    """Stores each locked review's new value with its status and its sets' steps, and returns them as they now stand.

    Sets may come, change and go. The text, the sentences and the comments must be as they were.
    """
    changed = [(stored, review) for stored, review in changes if review != stored.review]
    after = {stored.pk: stored for stored in _put(scheme, changed, by, action, batch)}
    return [after.get(stored.pk, stored) for stored, _ in changes]


def _put(
    scheme: Scheme, changes: Sequence[tuple[Stored, Review]], by: str = "", action: str = "", batch: str = ""
) -> list[Stored]:
    alike: dict[tuple[tuple[str, Any], ...], list[int]] = defaultdict(list)
    added: list[inserts.NewSet] = []
    changed: list[_ChangedSet] = []
    statuses, gone = [], []
    for stored, review in changes:
        columns = dict(zip(inserts.REVIEW_COLUMNS.split(), inserts.review_row(scheme, review), strict=True))
        statuses.append(columns["status"])
        if (review.topic, review.meta) == (stored.review.topic, stored.review.meta):
            del columns["topic"], columns["meta"]
        if review != stored.review or columns["status"] != stored.status:
            alike[tuple(columns.items())].append(stored.pk)
        _write_sentences(stored, review)
        works = {(work.kind, work.by): work for work in review.annotations}
        for (pk, old), old_step in zip(stored.sets(), stored.steps, strict=True):
            if (new := works.pop((old.kind, old.by), None)) is None:
                gone.append(pk)
                continue
            step = stages.step(scheme, review, new)
            if new != old or (action and step != old_step):
                changed.append(_ChangedSet(stored, pk, new, step))
            elif step != old_step:
                _update("corpus_annotationset", {"step": step}, [pk])
        added += [inserts.NewSet(stored.pk, review, stored.sentence_ids, work) for work in works.values()]
    remove(models.AnnotationSet, gone)
    _write_sets(changed, by, action, batch)
    for same, ids in alike.items():
        _update("corpus_review", dict(same), ids)
    set_ids = {(each.pk, work.kind, work.by): pk for each, _ in changes for pk, work in each.sets()}
    if added:
        annotated = {new.review_id for new in added if new.work.spans or new.work.review or any(new.work.sentences)}
        tokens.settle([stored for stored, _ in changes if stored.pk in annotated])
        project_id = query("SELECT project_id FROM corpus_review WHERE id = %s", [added[0].review_id])[0][0]
        for each, pk in zip(added, inserts.insert_sets(project_id, scheme, added), strict=True):
            set_ids[each.review_id, each.work.kind, each.work.by] = pk
    after = []
    for (stored, review), status in zip(changes, statuses, strict=True):
        ids_now = tuple([set_ids[stored.pk, work.kind, work.by] for work in review.annotations])
        steps = tuple([stages.step(scheme, review, work) for work in review.annotations])
        after.append(replace(stored, review=review, set_ids=ids_now, steps=steps, status=status))
    return after


def restate(scheme: Scheme, ids: Sequence[int]) -> None:
    """Works out the status and steps of reviews afresh."""
    for start in range(0, len(ids), CHUNK):
        with locked_many(ids[start : start + CHUNK]) as reviews:
            _put(scheme, [(stored, stored.review) for stored in reviews])


def write(
    scheme: Scheme, stored: Stored, set_id: int, new: Work, by: str, action: str = "edit", batch: str = ""
) -> list[Change]:
    """The part of `put` for one set, which is all that an annotator's save needs. Returns the changes that it made."""
    step = stages.step(scheme, stored.review, new)
    return _write_sets([_ChangedSet(stored, set_id, new, step)], by, action, batch)[0]


def _update(table: str, columns: dict[str, object], ids: Sequence[int]) -> None:
    settings = ", ".join(f"{name} = %s" for name in columns)
    query(f"UPDATE {table} SET {settings} WHERE id IN {marks(ids)}", [*columns.values(), *ids])


def _write_sentences(stored: Stored, review: Review) -> None:
    # When a gate shuts, its sentences keep their mark, so that they can open with it again.
    for column, positions in (("opened", review.opened), ("second_pass", review.second_pass)):
        if positions is not None and positions != getattr(stored.review, column):
            ids = [stored.sentence_ids[position] for position in positions] or [0]
            query(f"UPDATE corpus_sentence SET {column} = id IN {marks(ids)} WHERE review_id = %s", [*ids, stored.pk])


def _write_sets(sets: Sequence[_ChangedSet], by: str, action: str, batch: str) -> list[list[Change]]:
    """Each table is written once for them all. Returns the changes to each."""
    now, made, history = moment(), [], []
    updates = defaultdict(list)  # by the columns that they set
    for stored, pk, new, step in sets:
        old = stored.work(pk)
        changes = edits.difference(old, new, stored.sentence_ids)
        columns: dict[str, object] = {"step": step, "withdrawn": new.withdrawn, "waived": new.waived}
        columns |= {"waiting": new.waiting, "reopened": new.reopened or "", "aside": new.aside}
        if changes:
            columns["edited"] = now
        if new.decisions != old.decisions:
            columns["decisions"] = json(new.decisions)
        for stage in _STAGES:
            if (stage in old.finished) != (stage in new.finished):
                columns[f"{stage}_finished"] = now if stage in new.finished else None
        updates[" ".join(columns)].append([*columns.values(), pk])
        history.append((pk, batch or secrets.token_hex(12), by, now, action, json(changes)))
        made.append((pk, stored.review.text, changes))
    tokens.settle([each.stored for each, (_, _, changes) in zip(sets, made, strict=True) if changes])
    _write_changes(made)
    for names, rows in updates.items():
        _update_each("corpus_annotationset", names, rows)
    insert(models.Edit, "set_id batch by at action changes", history)
    return [changes for _, _, changes in made]


def _write_changes(sets: Sequence[tuple[int, str, Sequence[Change]]]) -> None:
    """Takes each set's id, its review's text and its changes."""
    labels, spans = [], []
    for pk, text, changes in sets:
        for change in changes:
            if isinstance(change, SpanChange):
                spans.append((pk, text, change))
            elif isinstance(change, LabelChange):
                remark = change.after.remark if change.after.remark != Remark() else None
                labels.append((pk, change.id, change.after.attrs, remark))
            elif isinstance(change, ReviewChange):
                _update("corpus_annotationset", {"review_label": json(change.after)}, [pk])
    if labels:
        _run_each(
            "DELETE FROM corpus_sentencelabel WHERE set_id = %s AND sentence_id = %s", [row[:2] for row in labels]
        )
        inserts.insert_labels(labels)
    if spans:
        _write_spans(spans)


def _write_spans(changes: Sequence[tuple[int, str, SpanChange]]) -> None:
    """A span's row and its links are each written only if they differ."""
    added, altered, deleted, unlinked, linking = [], [], [], [], []
    for set_id, text, change in changes:
        before, after, key = change.before or None, change.after, (set_id, change.id)
        if after is None:
            deleted.append(key)
        elif before is None:
            added.append((set_id, after, text))
        elif replace(before, links=after.links) != after:
            altered.append((key, inserts.span_row(after, text)))
        if (before and before.links) != (after and after.links):
            unlinked += [key] if before and before.links else []
            linking += [(set_id, after)] if after and after.links else []
    inserts.insert_spans(added)
    if not (altered or deleted or unlinked or linking):
        return
    sets = list({set_id for set_id, _, _ in changes})
    rows = query(f'SELECT set_id, "key", id FROM corpus_span WHERE set_id IN {marks(sets)}', sets)
    ids = {(set_id, key): pk for set_id, key, pk in rows}
    _run_each("DELETE FROM corpus_link WHERE source_id = %s", [[ids[key]] for key in unlinked])
    _run_each("DELETE FROM corpus_span WHERE id = %s", [[ids[key]] for key in deleted])
    _update_each("corpus_span", inserts.SPAN_COLUMNS, [[*row, ids[key]] for key, row in altered])
    inserts.insert_links(linking, ids)


def _update_each(table: str, columns: str, rows: Sequence[Sequence[object]]) -> None:
    """Each row has values for the space-separated `columns`, and then its id."""
    settings = ", ".join([f'"{name}" = %s' for name in columns.split()])
    _run_each(f"UPDATE {table} SET {settings} WHERE id = %s", rows)


def _run_each(sql: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)
