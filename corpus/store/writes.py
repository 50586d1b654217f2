"""Changes stored reviews. Every change happens under the review's lock, and one to a set leaves an `Edit`."""

import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, get_args

import msgspec
from django.db import connection, transaction
from django.db.models import F, QuerySet
from msgspec.structs import replace

from corpus import edits, models, stages
from corpus.edits import Change, DecisionChange, LabelChange, ReviewChange, SpanChange
from corpus.errors import Conflict
from corpus.scheme.changes import SchemeChange
from corpus.scheme.definition import Scheme
from corpus.store import inserts, reads, scheme_history, tokens
from corpus.store.sql import insert, json, marks, moment, query
from corpus.store.stored import CHUNK, Stored
from corpus.values import Remark, Review, Stage, Work

FOLLOWED_AT_ONCE = 10  # reviews stored under a new scheme in one transaction
PAUSE_SECONDS = 0.005  # between those, so that a save which waits for SQLite's one writer gets its turn
_changes = msgspec.json.Decoder(list[Change]).decode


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


def _follow_scheme(locked_ids: Sequence[int]) -> None:
    lags = scheme_history.lags(locked_ids, hold=True) if locked_ids else {}
    behind = [pk for pk, lag in lags.items() if lag.missed]
    for stored in reads.read(behind, None, tokens=False) if behind else ():
        lag = lags[stored.pk]
        review = carry(stored, lag.missed)
        written = replace(stored, review=replace(stored.review, annotations=review.annotations))
        _put(lag.missed[-1].new, [(written, review)])
        _update("corpus_review", {"scheme_version": lag.version_after}, [stored.pk])


def carry(stored: Stored, missed: Sequence[SchemeChange]) -> Review:
    """Rewrites a locked review's annotations and their history. That is nobody's edit, so none is recorded."""
    rows: dict[int, dict[int, list[Change]]] = {pk: {} for pk in stored.set_ids}
    if rows:
        sql = f"SELECT id, set_id, changes FROM corpus_edit WHERE set_id IN {marks(stored.set_ids)} ORDER BY id"
        for pk, set_id, text in query(sql, stored.set_ids):
            rows[set_id][pk] = _changes(text)
    review, histories = scheme_history.carried(missed, stored.review, [list(each.values()) for each in rows.values()])
    for (set_id, old), new, history in zip(stored.sets(), review.annotations, histories, strict=True):
        _write_changes(stored, set_id, edits.difference(old, new, stored.sentence_ids))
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
    added, statuses = [], []
    for stored, review in changes:
        columns = dict(zip(inserts.REVIEW_COLUMNS.split(), inserts.review_row(scheme, review), strict=True))
        statuses.append(columns["status"])
        if (review.topic, review.meta) == (stored.review.topic, stored.review.meta):
            del columns["topic"], columns["meta"]
        if review != stored.review or columns["status"] != stored.status:
            alike[tuple(columns.items())].append(stored.pk)
        _write_sentences(stored, review)
        added += _write_sets(scheme, stored, review, by, action, batch)
    for same, ids in alike.items():
        _update("corpus_review", dict(same), ids)
    set_ids = {(each.pk, work.kind, work.by): pk for each, _ in changes for pk, work in each.sets()}
    if added:
        project_id = query("SELECT project_id FROM corpus_review WHERE id = %s", [added[0].review_id])[0][0]
        for new, pk in zip(added, inserts.insert_sets(project_id, scheme, added), strict=True):
            set_ids[new.review_id, new.work.kind, new.work.by] = pk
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
    old = stored.work(set_id)
    changes = edits.difference(old, new, stored.sentence_ids)
    if changes:
        tokens.settle([stored])
    _write_changes(stored, set_id, changes)
    now = moment()
    step = stages.step(scheme, stored.review, new)
    columns: dict[str, object] = {"step": step, "withdrawn": new.withdrawn, "waived": new.waived}
    columns |= {"waiting": new.waiting, "reopened": new.reopened or "", "aside": new.aside}
    if changes:
        columns["edited"] = now
    if any(isinstance(change, DecisionChange) for change in changes):
        columns["decisions"] = json(new.decisions)
    for stage in get_args(Stage):
        if (stage in old.finished) != (stage in new.finished):
            columns[f"{stage}_finished"] = now if stage in new.finished else None
    _update("corpus_annotationset", columns, [set_id])
    row = (set_id, batch or secrets.token_hex(12), by, now, action, json(changes))
    insert(models.Edit, "set_id batch by at action changes", [row])
    return changes


def _update(table: str, columns: dict[str, object], ids: Sequence[int]) -> None:
    settings = ", ".join(f"{name} = %s" for name in columns)
    query(f"UPDATE {table} SET {settings} WHERE id IN {marks(ids)}", [*columns.values(), *ids])


def _write_sentences(stored: Stored, review: Review) -> None:
    # When a gate shuts, its sentences keep their mark, so that they can open with it again.
    for column, positions in (("opened", review.opened), ("second_pass", review.second_pass)):
        if positions is not None and positions != getattr(stored.review, column):
            ids = [stored.sentence_ids[position] for position in positions] or [0]
            query(f"UPDATE corpus_sentence SET {column} = id IN {marks(ids)} WHERE review_id = %s", [*ids, stored.pk])


def _write_sets(
    scheme: Scheme, stored: Stored, review: Review, by: str, action: str, batch: str
) -> list[inserts.NewSet]:
    """Returns the sets that are new, for one insert to take all."""
    works = {(work.kind, work.by): work for work in review.annotations}
    moved = replace(stored, review=replace(review, annotations=stored.review.annotations))
    for (pk, old), step in zip(stored.sets(), stored.steps, strict=True):
        new = works.pop((old.kind, old.by), None)
        if new is None:
            models.AnnotationSet.objects.filter(pk=pk).delete()
        elif new != old or (action and stages.step(scheme, review, new) != step):
            write(scheme, moved, pk, new, by, action, batch)
        elif stages.step(scheme, review, new) != step:
            _update("corpus_annotationset", {"step": stages.step(scheme, review, new)}, [pk])
    if any(work.spans or work.review or any(work.sentences) for work in works.values()):
        tokens.settle([stored])
    return [inserts.NewSet(stored.pk, review, stored.sentence_ids, work) for work in works.values()]


def _write_changes(stored: Stored, set_id: int, changes: Sequence[Change]) -> None:
    for change in changes:
        if isinstance(change, ReviewChange):
            _update("corpus_annotationset", {"review_label": json(change.after)}, [set_id])
    _write_labels(set_id, [change for change in changes if isinstance(change, LabelChange)])
    _write_spans(set_id, stored.review.text, [change for change in changes if isinstance(change, SpanChange)])


def _write_labels(set_id: int, changes: list[LabelChange]) -> None:
    if not changes:
        return
    ids = [change.id for change in changes]
    query(f"DELETE FROM corpus_sentencelabel WHERE set_id = %s AND sentence_id IN {marks(ids)}", [set_id, *ids])
    inserts.insert_labels(
        (set_id, change.id, change.after.attrs, change.after.remark if change.after.remark != Remark() else None)
        for change in changes
    )


def _write_spans(set_id: int, text: str, changes: list[SpanChange]) -> None:
    inserts.insert_spans((set_id, change.after, text) for change in changes if change.after and not change.before)
    linking = [(set_id, change.after) for change in changes if change.after and change.after.links]
    altered = [change for change in changes if change.before]
    if not linking and not altered:
        return
    ids = {(set_id, key): pk for key, pk in query('SELECT "key", id FROM corpus_span WHERE set_id = %s', [set_id])}
    settings = ", ".join(f'"{name}" = %s' for name in inserts.SPAN_COLUMNS.split())
    for change in altered:
        pk = ids[set_id, change.id]
        query("DELETE FROM corpus_link WHERE source_id = %s", [pk])
        if change.after:
            query(f"UPDATE corpus_span SET {settings} WHERE id = %s", [*inserts.span_row(change.after, text), pk])
        else:
            query("DELETE FROM corpus_span WHERE id = %s", [pk])
    inserts.insert_links(linking, ids)
