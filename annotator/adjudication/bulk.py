"""Work on every review in the queue at once: previewing, applying and undoing rules, and finishing settled gold."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import F
from django.template.defaultfilters import pluralize

from agreement.merging import Adjudication, descriptions
from agreement.merging.points import Kind, Point
from agreement.merging.rules import Outcome, Rule, Take, undone
from annotator.accounts.models import Member
from annotator.adjudication import actions, queue
from annotator.adjudication.models import RuleRun
from annotator.workflow import changes, claims, gateway
from annotator.workflow.changes import Progress
from annotator.workflow.gold import Merged, adjudication_of, by_policy
from corpus.errors import Refusal
from corpus.jobs import queue as jobs
from corpus.jobs.models import Job
from corpus.models import Project
from corpus.store.stored import Stored
from corpus.values import GOLD

EXAMPLES = 30
TASKS = "annotator.adjudication.tasks"
PASSED_OVER = {
    "left": "Left in the queue, for a note, a flag or something to complete",
    "held": "Reviews passed over, because another adjudicator has them open",
    "guarded": "Disputes passed over, because a person's choice would change",
}
Tally = Counter[str]  # of those, of the `reviews` changed, and of the disputes `settled`
Step = Callable[[Adjudication, int], tuple[Adjudication, Tally]]  # on freshly merged gold, with its review's id


def rule_for(project: Project, dispute: Kind, take: Take, annotator: str = "", type: str = "") -> Rule:
    rule = Rule(dispute, take, annotator if take == "annotator" else "", type)
    rule.check(project.scheme)
    if take == "annotator" and annotator and not project.sets.filter(kind="annotator", by=annotator).exists():
        raise Refusal(f"The project has no work by “{annotator}”.")
    return rule


def start_preview(member: Member, rule: Rule) -> Job:
    title = rule.title(member.project.scheme)
    return jobs.start(member.project, member.name, title, f"{TASKS}.preview_rule", rule=msgspec.to_builtins(rule))


@transaction.atomic
def start_rule(member: Member, rule: Rule) -> Job:
    title, token = rule.title(member.project.scheme), secrets.token_hex(6)
    RuleRun.objects.create(project=member.project, token=token, title=title, by=member.name)
    task = f"{TASKS}.apply_rule"
    return jobs.start(member.project, member.name, title, task, rule=msgspec.to_builtins(rule), token=token)


def start_undo(member: Member, run: RuleRun) -> Job:
    if member.project.jobs.filter(arguments__token=run.token, state__in=Job.ACTIVE).exists():
        raise Refusal("This rule is still being applied or undone.")
    return jobs.start(member.project, member.name, f"Undo “{run.title}”", f"{TASKS}.undo_rule", token=run.token)


def start_finishing(member: Member) -> Job:
    return jobs.start(member.project, member.name, "Finish the settled reviews", f"{TASKS}.finish_settled")


def preview(member: Member, rule: Rule, progress: Progress) -> dict[str, Any]:
    """How many disputes the rule would settle, with the first few, and what it would pass over."""
    parts = changes.in_parts(partial(_preview_part, member, rule), _concerned(member, rule, progress), progress)
    tally = sum((each for each, _ in parts), Tally())
    # Only the reviews behind these are shown, and so count as seen.
    first = [pk for _, ids in parts for pk in ids][:EXAMPLES]
    room = EXAMPLES

    def examples(stored: Stored) -> Iterator[tuple[str, dict[str, Any]]]:
        nonlocal room
        before = adjudication_of(member.project, stored)
        decisions = rule.outcome(before, "preview", member.name).decisions
        shown = [point for point in before.open if point.key in decisions][: min(3, room)]
        room -= len(shown)
        for point in shown:
            yield GOLD, _example(stored, before, point, decisions[point.key].annotators)

    return {
        "disputes": tally["settled"],
        "reviews": tally["reviews"],
        "examples": list(gateway.extracts(member, first, examples, tokens=False)),
        "passed_over": _passed_over(tally),
    }


def apply(member: Member, rule: Rule, run: RuleRun, progress: Progress) -> list[str]:
    step = partial(_ruled, rule, run.token, member.name)
    tally = _change_all(member, _concerned(member, rule, progress), "rule", step, progress, run)
    run.refresh_from_db()
    reviews = tally["reviews"]
    return [f"Disputes settled: {run.settled:,}, in {reviews:,} review{pluralize(reviews)}.", *_passed_over(tally)]


def undo(member: Member, run: RuleRun, progress: Progress) -> list[str]:
    changes.catch_up(member.project, progress)
    ruled = member.project.sets.filter(kind="gold", decisions__icontains=run.token)
    ids = member.project.dispute_counts.filter(review__in=ruled.values("review")).values_list("review", flat=True)
    tally = _change_all(member, ids, "undo rule", partial(_undone, run.token), progress)
    RuleRun.objects.filter(pk=run.pk).update(undone=not tally["held"])
    return [f"Reviews whose disputes are open again: {tally['reviews']:,}.", *_passed_over(tally)]


def finish_settled(member: Member, progress: Progress) -> list[str]:
    """Finishes valid gold with no open dispute, unless an annotator left a note or a flag for the adjudicator."""
    ids = _queued(member, progress, open=0, review__status="ready")
    tally = _change_all(member, ids, "finish", _finished, progress)
    return [f"Reviews finished: {tally['reviews']:,}.", *_passed_over(tally)]


def _ruled(rule: Rule, token: str, by: str, before: Adjudication, review_id: int) -> tuple[Adjudication, Tally]:
    outcome = rule.outcome(before, token, by)
    return before.with_decisions(outcome.decisions) if outcome.decisions else before, _tally(outcome)


def _undone(token: str, before: Adjudication, review_id: int) -> tuple[Adjudication, Tally]:
    after = undone(before, token)
    return after, Tally(reviews=int(after is not before))


def _finished(before: Adjudication, review_id: int) -> tuple[Adjudication, Tally]:
    works = before.collation.works.values()
    spans = [span for work in works for span in work.spans]
    remarks = [remark for work in works for remark in (*work.remarks.values(), work.review_remark) if remark]
    noted = any(each.note or each.unsure for each in spans) or any(r.note or r.unsure or r.miscut for r in remarks)
    if not noted and actions.phase(before) == "spans" and len(works) > 1:
        with suppress(Refusal):
            return actions.completed(before, review_id), Tally(reviews=1)
    return before, Tally(left=1)


def _tally(outcome: Outcome) -> Tally:
    return Tally(reviews=min(1, len(outcome.decisions)), settled=len(outcome.decisions), guarded=outcome.passed_over)


def _concerned(member: Member, rule: Rule, progress: Progress) -> Iterable[int]:
    return _queued(member, progress, kinds__contains=rule.kind)


def _queued(member: Member, progress: Progress, **conditions: object) -> Iterable[int]:
    changes.catch_up(member.project, progress)
    return queue.entries(member).filter(**conditions).order_by().values_list("review", flat=True)


def _preview_part(member: Member, rule: Rule, ids: Sequence[int]) -> tuple[Tally, list[int]]:
    """With the reviews on which it would settle something."""
    busy = _busy(member, ids)
    tallies = {}

    def counted(stored: Stored) -> tuple[()]:
        outcome = rule.outcome(adjudication_of(member.project, stored), "preview", member.name)
        tallies[stored.pk] = _tally(outcome)
        return ()

    list(gateway.extracts(member, [pk for pk in ids if pk not in busy], counted, tokens=False))
    return sum(tallies.values(), Tally(held=len(busy))), [pk for pk, each in tallies.items() if each["settled"]]


def _change_all(
    member: Member, ids: Iterable[int], action: str, step: Step, progress: Progress, run: RuleRun | None = None
) -> Tally:
    return sum(changes.in_parts(partial(_change_part, member, action, step, run), ids, progress), Tally())


def _change_part(member: Member, action: str, step: Step, run: RuleRun | None, ids: Sequence[int]) -> Tally:
    """Passes over the reviews that someone else has open. What is settled is counted to the `run` as it is stored."""
    project, busy = member.project, _busy(member, ids)
    tallies: dict[int, Tally] = {}

    def take(stored: Stored) -> Adjudication:
        after, tallies[stored.pk] = step(by_policy(project, stored), stored.pk)
        return after

    def admit(results: list[Merged]) -> list[Merged]:
        busy.update(_busy(member, [stored.pk for stored, _ in results]))
        free = [each for each in results if each[0].pk not in busy]
        if run:
            settled = sum(tallies[stored.pk]["settled"] for stored, _ in free)
            RuleRun.objects.filter(pk=run.pk).update(settled=F("settled") + settled)
        return free

    written = changes.change_many_golds(project, [pk for pk in ids if pk not in busy], take, member.name, action, admit)
    # A rule can leave a `gold` gate with nothing more to wait for.
    changes.merge(project, [stored.pk for stored in written if stored.status == "labels"])
    total = Tally(held=len(busy))
    for pk in tallies.keys() - busy:
        total.update(tallies[pk])
    return total


def _busy(member: Member, ids: Sequence[int]) -> set[int]:
    return set(claims.live().filter(review__in=ids).exclude(member=member).values_list("review", flat=True))


def _passed_over(tally: Tally) -> list[str]:
    return [f"{what}: {tally[key]:,}." for key, what in PASSED_OVER.items() if tally[key]]


def _example(stored: Stored, adjudication: Adjudication, point: Point, taken: Sequence[str]) -> dict[str, Any]:
    collation, text = adjudication.collation, stored.review.text
    at = collation.subject(point)
    start, end = (0, 0) if point.is_review_label else (at[0][0], at[-1][1])
    words = text[start:end] or f"[{descriptions.subject(collation, point)}] "
    versions = {each[0]: descriptions.version(collation, point, each[0]) for each in point.versions}
    return {
        "review": stored.pk,
        "language": stored.review.language,
        "context": [text[max(0, start - 40) : start], words, text[end : end + 40]],
        "taken": [words for name, words in versions.items() if name in taken],
        "dropped": [words for name, words in versions.items() if name not in taken],
    }
