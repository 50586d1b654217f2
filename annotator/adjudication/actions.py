"""What an adjudicator does to one review: open it, decide, send sentences back, finish and reopen."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import Literal

from msgspec.structs import replace

from agreement.merging import Adjudication
from agreement.merging.origins import digest, remark_of, review_origin
from annotator.accounts.models import Member
from annotator.workflow import blindness, changes, claims, gateway
from annotator.workflow.gold import by_policy
from corpus import gates
from corpus.errors import Conflict, Refusal
from corpus.models import AnnotationSet
from corpus.problems import Problem, gold_problems, problems, sentence_gaps
from corpus.status import holes
from corpus.store.stored import Stored
from corpus.values import Review, Stage

# `direct` is gold with nobody's work to merge: on a training review, or imported alone.
Phase = Literal["waiting", "sentences", "spans", "direct", "finished"]


def phase(adjudication: Adjudication) -> Phase:
    collation = adjudication.collation
    if adjudication.is_final:
        return "finished"
    if not collation.works:
        return "direct"
    if collation.marked:
        return "spans"
    return "sentences" if collation.labelled and "sentence" not in adjudication.gold.finished else "waiting"


def letters(adjudication: Adjudication) -> dict[str, str]:
    """Annotator → letter. They are shuffled for each review, or A would soon be known to be the same person."""
    names = sorted(adjudication.collation.compared, key=lambda name: digest((adjudication.review.id, name)))
    return {name: ascii_uppercase[n % 26] + (str(n // 26) if n >= 26 else "") for n, name in enumerate(names)}


def open_review(member: Member, review_id: int) -> tuple[Stored, Adjudication]:
    """The review as it was, and with its gold brought up to date. It has a gold set afterwards."""
    stored = gateway.open_review(member, review_id, tokens=False)
    result = by_policy(member.project, stored)
    return (stored, result) if result.gold == stored.review.gold else _change(member, review_id, "", lambda each: each)


def decide(
    member: Member,
    review_id: int,
    dispute: str,
    take: Sequence[str],
    reason: str = "",
    basis: str = "",
    whole_span: bool = False,
    batch: str = "",
) -> tuple[Stored, Adjudication]:
    """Takes the versions of the annotators with these letters. With a `basis`, refuses if the work has changed."""

    def settle(before: Adjudication) -> Adjudication:
        _require_open(before)
        if basis and basis != before.collation.basis:
            raise Conflict("An annotator's work has changed since you opened this review. Look again before deciding.")
        names = {letter: name for name, letter in letters(before).items()}
        if unknown := [letter for letter in take if letter not in names]:
            raise Refusal(f"This review has no annotator “{unknown[0]}”. Its letters are {', '.join(names)}.")
        settling = before.decide_span if whole_span else before.decide
        return settling(dispute, [names[letter] for letter in take], member.name, reason)

    gateway.admit(member, review_id)
    # It is logged as an ordinary edit, which is how the editor comes to undo it.
    return _change(member, review_id, "edit", settle, batch)


def obstacles(adjudication: Adjudication, review_id: int) -> tuple[list[Problem], list[Problem]]:
    """The problems that keep gold from being finished, and those that came with an import and may be waived."""
    scheme, review, gold = adjudication.scheme, adjudication.review, adjudication.gold
    if phase(adjudication) == "sentences":
        return sentence_gaps(scheme, gold), []
    found = gold_problems(scheme, review, gold)
    if not found:
        return [], []
    imported = set(AnnotationSet.objects.filter(review=review_id, imported=True).values_list("kind", "by"))
    inherited = {
        (each.code, each.sentence)
        for work in adjudication.collation.compared.values()
        if (work.kind, work.by) in imported
        for each in problems(scheme, review, work)
    }
    origins, shut = {span.id: span.origin for span in gold.spans}, holes(scheme, review, gold)

    def waivable(problem: Problem) -> bool:
        if problem.span:
            origin = origins[problem.span]
        else:
            origin = review_origin(gold) if problem.sentence is None else remark_of(gold, problem.sentence).origin
        untouched = (gold.kind, gold.by) in imported and origin is None
        return untouched or ((problem.code, problem.sentence) in inherited and problem.sentence not in shut)

    return [each for each in found if not waivable(each)], [each for each in found if waivable(each)]


def completed(before: Adjudication, review_id: int, waive: bool = False) -> Adjudication:
    """The gold with its present stage finished. Refuses with whatever stands in the way."""
    now, review = phase(before), before.review
    if now == "finished":
        return before
    if now == "waiting":
        raise Refusal("The annotators have not finished this review.")
    if before.open:
        raise Refusal(f"Disputes still open: {len(before.open)}.")
    if now != "sentences" and (shut := holes(before.scheme, review, before.gold)):
        raise Refusal(f"Sentence {shut[0] + 1} is evaluative, but nobody was asked to mark it.")
    blocking, waivable = obstacles(before, review_id)
    if left := blocking + ([] if waive else waivable):
        place = "" if left[0].sentence is None else f" In sentence {left[0].sentence + 1}:"
        advice = "" if blocking else " All came with an import, and can be waived."
        raise Refusal(f"Problems in gold: {len(left)}.{place} {left[0].message}.{advice}")
    stages: tuple[Stage, ...] = ("sentence",) if now == "sentences" else ("sentence", "expression")
    return before.with_gold(replace(before.gold, finished=stages, waived=bool(waivable)))


def finish(member: Member, review_id: int, waive: bool = False) -> tuple[Stored, Adjudication]:
    """Finishes gold or, while the annotators have only labelled, its sentence stage, which opens a `gold` gate."""
    gateway.admit(member, review_id)
    stored, result = _change(member, review_id, "finish", lambda before: completed(before, review_id, waive))
    claims.release(member, review_id)
    return stored, result


def reopen(member: Member, review_id: int) -> tuple[Stored, Adjudication]:
    def unfinish(before: Adjudication) -> Adjudication:
        if not before.is_final:
            raise Conflict("This gold is not finished.")
        result = before.adopted() if before.is_foreign else before
        return result.with_gold(replace(result.gold, finished=("sentence",), waived=False))

    gateway.admit(member, review_id)
    return _change(member, review_id, "reopen", unfinish)


def send_back(member: Member, review_id: int) -> tuple[Stored, Adjudication]:
    """Gives the annotators a blind second pass over the evaluative sentences that the gate left shut."""

    def sent_back(stored: Stored) -> Review:
        claims.hold(member, review_id)
        before, blind = by_policy(member.project, stored), blindness.still_blind(review_id)
        _require_open(before)
        if any(point.mention is None for point in before.open):
            raise Refusal("Settle the labels first, so that the annotators are asked only once.")
        if not (shut := holes(before.scheme, before.review, before.gold)):
            raise Refusal("The annotators have already been asked to mark every evaluative sentence.")
        if blind.isdisjoint(before.collation.works):
            raise Refusal("The annotators are not in the project, or have seen others' work here. Mark it yourself.")
        return gates.sent_back(stored.review.with_work(replace(before.gold, finished=("sentence",))), shut, blind)

    gateway.admit(member, review_id)
    changes.change(member.project, [review_id], sent_back, member.name, "second pass")
    claims.release(member, review_id)
    return open_review(member, review_id)


def _require_open(adjudication: Adjudication) -> None:
    if adjudication.is_final:
        raise Conflict("This gold is finished. Reopen it to change it.")


def _change(
    member: Member, review_id: int, action: str, step: Callable[[Adjudication], Adjudication], batch: str = ""
) -> tuple[Stored, Adjudication]:
    """Takes one step from the freshly merged gold, under the review's lock. With no action it only merges."""

    def claimed(stored: Stored) -> Adjudication:
        if action:
            claims.hold(member, review_id)
        return step(by_policy(member.project, stored))

    return changes.change_gold(
        member.project, review_id, claimed, member.name if action else "", action or "merge", batch
    )
