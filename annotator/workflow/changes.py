"""The one way to move a review on: lock it, apply a rule to its value, and let its gate, gold and status follow."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from agreement.merging import Adjudication
from annotator.workflow import gates, gold, reliabilities
from corpus.models import Project
from corpus.parts import batches, share
from corpus.store import reads, writes
from corpus.store.stored import Stored
from corpus.values import Review, Work

BATCH = 40  # reviews merged in one transaction, so that annotators' saves get their turn
Progress = Callable[[int, int], None]
T = TypeVar("T")


def change(
    project: Project, ids: Sequence[int], rule: Callable[[Stored], Review], by: str, action: str, widens: bool = True
) -> list[Stored]:
    """Changes at most `CHUNK` reviews, all or nothing. The rule sees each under its lock, and may refuse.

    Inside a larger transaction, take the project's lock first: a round's gate may open here.
    """
    with _locked(project, ids) as before:
        after = writes.put(project.scheme, [(stored, rule(stored)) for stored in before], by, action)
        after = gold.merge(project, gates.widen(project, before, after) if widens else after)
    gates.advance(project, [*before, *after])
    return after


def change_set(
    project: Project,
    review_id: int,
    set_id: int,
    kind: str,
    rule: Callable[[Stored], Work],
    by: str,
    action: str,
    veiled: bool = False,
) -> None:
    """The same for one person's set. Nothing follows from a check: its review's gold and status are not touched."""
    if kind == "check":
        with writes.locked(review_id, set_id) as stored:
            project.refresh_from_db()
            writes.write(project.scheme, stored, set_id, rule(stored), by, action)
    elif veiled:
        # A new gold set would leave a gap in the annotator's ids, as no check does. The queue merges it later.
        with _locked(project, [review_id]) as before:
            after = writes.put(
                project.scheme, [(each, each.review.with_work(rule(each))) for each in before], by, action
            )
            gold.merge(project, [each for each in after if each.review.gold])
    else:
        change(project, [review_id], lambda stored: stored.review.with_work(rule(stored)), by, action)


def change_gold(
    project: Project, review_id: int, step: Callable[[Stored], Adjudication], by: str, action: str, batch: str = ""
) -> tuple[Stored, Adjudication]:
    """The same for one review's gold. Returns the review as it was, with the step's result."""
    with writes.locked(review_id) as stored:
        project.refresh_from_db()
        result = step(stored)
        after = _store_gold(project, [(stored, result)], by, action, batch)
    gates.advance(project, after)
    return stored, result


def change_many_golds(
    project: Project,
    ids: Sequence[int],
    step: Callable[[Stored], Adjudication | None],
    by: str = "",
    action: str = "merge",
    admit: Callable[[list[gold.Merged]], list[gold.Merged]] = list,
) -> list[Stored]:
    """The same for a `BATCH`, with the steps taken before any lock, and again on a review that has changed meanwhile.

    `admit` sees under the lock what is about to be written, and may leave some out. Returns those that were written.
    """
    written = []
    while ids:
        project.refresh_from_db()
        same, changed = list[gold.Merged](), list[gold.Merged]()
        for stored in reads.load_many(ids, tokens=False):
            result = step(stored)
            (changed if result and result.gold != stored.review.gold else same).append((stored, result))
        gold.count(project, same)
        if not changed:
            break
        with writes.locked_unchanged(project, [stored for stored, _ in changed]) as unchanged:
            current = admit([(unchanged[stored.pk], result) for stored, result in changed if stored.pk in unchanged])
            written += _store_gold(project, current, by, action)
        ids = [stored.pk for stored, _ in changed if stored.pk not in unchanged]
    gates.advance(project, written)
    return written


def merge(project: Project, ids: Sequence[int]) -> None:
    change_many_golds(project, ids, partial(gold.merged, project))


def catch_up(project: Project, progress: Progress | None = None) -> None:
    if reliabilities.are_due(project):
        reliabilities.estimate(project, progress)
    in_parts(partial(merge, project), gold.behind(project).values_list("pk", flat=True), progress)


def in_parts(function: Callable[[list[int]], T], ids: Iterable[int], progress: Progress | None) -> list[T]:
    """The results for each `BATCH` of these reviews, worked out on all cores or workers."""
    ids, results = sorted(ids), list[T]()
    if progress and ids:
        progress(0, len(ids))
    for result in share(function, [(batch,) for batch in batches(ids, BATCH)]):
        results.append(result)
        if progress and len(results) * BATCH < len(ids):
            progress(len(results) * BATCH, len(ids))
    return results


def _store_gold(project: Project, results: list[gold.Merged], by: str, action: str, batch: str = "") -> list[Stored]:
    after = gold.store(project, results, by, action, batch)
    widened = gates.widen(project, [stored for stored, _ in results], after)
    gold.merge(project, [new for old, new in zip(after, widened, strict=True) if new is not old])
    return after


@contextmanager
def _locked(project: Project, ids: Sequence[int]) -> Iterator[list[Stored]]:
    with writes.locked_many(ids) as reviews:
        project.refresh_from_db()  # the scheme may have changed while this waited for the lock
        yield reviews
