"""Setting a person's work aside, and taking it back.

Work that is aside is withdrawn, and also counts in no figure. Unlike a mere withdrawal it reaches finished gold, which
returns to the queue if it changes. No gate widens, since that could not be undone.
"""

from collections.abc import Callable
from functools import partial

import msgspec
from django.db.models import QuerySet
from msgspec.structs import replace

from agreement.merging.origins import digest
from annotator.accounts.models import Member
from annotator.workflow import blindness, changes, gold, reliabilities
from annotator.workflow.models import BeforeAside
from corpus import stages
from corpus.errors import Conflict, Refusal
from corpus.jobs import queue
from corpus.jobs.models import Job
from corpus.ledger import Ledger
from corpus.models import AnnotationSet, Edit, Project
from corpus.parts import batches
from corpus.status import is_begun
from corpus.store.locks import project_lock
from corpus.store.stored import Stored
from corpus.values import GOLD, Review, Work

TASK = "annotator.workflow.tasks.set_aside"
SET_ASIDE, TAKE_BACK = "set aside", "take back"  # in the history of edits


def start(lead: Member, name: str, aside: bool) -> Job:
    project = lead.project
    with project_lock(project):
        if not sets_of(project, name).exists():
            raise Refusal(f"There is no work by “{name}” outside training.")
        running = jobs(project).filter(arguments__name=name, state__in=Job.ACTIVE).first()
        if running and (running.by, running.arguments["aside"]) != (lead.name, aside):
            raise Conflict(f"The work of {name} is being set aside or taken back. Wait until that has ended.")
        title = f"Setting aside the work of {name}" if aside else f"Taking back the work of {name}"
        return running or queue.start(project, lead.name, title, TASK, name=name, aside=aside)


def jobs(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(task=TASK)


def sets_of(project: Project, name: str) -> QuerySet[AnnotationSet]:
    """Training is practice, and stays as it is."""
    return project.sets.filter(kind="annotator", by=name).exclude(review__training=True, aside=False)


def carry_out(project: Project, name: str, aside: bool, by: str, progress: Callable[[int, int], None]) -> None:
    """It can be stopped and run again at any point."""
    due = sets_of(project, name).filter(aside=not aside).order_by("review").values_list("review", flat=True)
    rule = partial(_set_aside if aside else _taken_back, project, name)
    while ids := list(due.all()):  # they may take more reviews until the first of theirs is aside
        for number, batch in enumerate(batches(ids, changes.BATCH)):
            progress(number * changes.BATCH, len(ids))
            with project_lock(project):
                changes.change(project, batch, rule, by, SET_ASIDE if aside else TAKE_BACK, widens=False)
                reliabilities.expire(project)
                project.trainings.update(structure_version=None)  # its models must be made anew
    if project.weighted:
        changes.catch_up(project, progress)


def _set_aside(project: Project, name: str, stored: Stored) -> Review:
    review, work = stored.review, stored.review.work_by(name)
    if work is None or work.aside:
        return review
    before, _ = BeforeAside.objects.get_or_create(review_id=stored.pk)
    stamp = _stamp(project, stored)
    if before.stamp != stamp:  # otherwise it holds gold from before someone else's work was set aside
        before.stamp, before.gold = stamp, msgspec.json.encode(review.gold).decode()
    before.withdrawn += [name] * work.withdrawn
    before.save()
    review = review.with_work(replace(work, withdrawn=True, aside=True))
    if review.active or not review.gold or gold.adjudication_of(project, replace(stored, review=review)).is_foreign:
        return review
    return review.with_work(_without_annotators(review.gold))


def _without_annotators(earlier: Work) -> Work:
    """Gold that is left with no work to be merged from. If a person had a hand in it, it goes back to the queue."""
    if Ledger.of(earlier).merge is None:
        return earlier
    unfinished = replace(earlier, finished=(), waived=False)
    return unfinished if is_begun(unfinished) else Work(GOLD, "gold", sentences=({},) * len(earlier.sentences))


def _taken_back(project: Project, name: str, stored: Stored) -> Review:
    review, work = stored.review, stored.review.work_by(name)
    if work is None or not work.aside:
        return review
    before, _ = BeforeAside.objects.get_or_create(review_id=stored.pk)  # there is none for imported work
    back = stages.restored(review, replace(work, aside=False))
    is_spoilt = stages.step(project.scheme, review, back) != "done" and blindness.has_seen(name, stored.pk)
    review = review.with_work(replace(work, aside=False) if name in before.withdrawn or is_spoilt else back)
    if before.stamp == _stamp(project, stored) and (earlier := msgspec.json.decode(before.gold, type=Work | None)):
        review = review.with_work(earlier)  # merging then follows whatever the annotators have changed since
    if any(each.aside for each in review.annotations):
        before.withdrawn = [each for each in before.withdrawn if each != name]
        before.save()
    else:
        before.delete()
    return review


def _stamp(project: Project, stored: Stored) -> str:
    """Changes with whatever makes earlier gold unfit to be put back, above all a person's work on it."""
    gold_ids = [pk for pk, work in stored.sets() if work.kind == "gold"]
    by_people = Edit.objects.filter(set__in=gold_ids).exclude(by="").exclude(action__in=[SET_ASIDE, TAKE_BACK])
    undone_rules = project.rule_runs.filter(undone=True).count()
    return digest((project.structure_version, stored.sentence_ids, gold_ids, by_people.count(), undone_rules))
