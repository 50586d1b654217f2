"""The one way in for edits, from annotators and adjudicators alike."""

from collections.abc import Iterator, Sequence

import msgspec
from django.core.exceptions import PermissionDenied
from django.db import transaction
from msgspec.structs import replace

from agreement.merging.origins import stamp
from agreement.merging.scheme_changes import gist
from annotator.accounts.models import Member
from annotator.workflow import claims, gates, gateway, veils
from corpus import edits, stages
from corpus.edits import Change, SpanChange
from corpus.errors import Conflict, Refusal
from corpus.models import Edit
from corpus.scheme.definition import Scheme
from corpus.status import IN_PROGRESS
from corpus.store import scheme_history, writes
from corpus.store.stored import Stored
from corpus.values import Span, Work, sentence_finder

MAX_CHANGES = 5000  # in one batch
UNDO_DEPTH = 500  # edits searched for the one that is being undone


def writable(member: Member, set_id: int) -> gateway.Place:
    """Checks that the member may change this set."""
    place = gateway.locate(member, set_id)
    if not place.is_own:
        if place.kind != "gold" or not member.adjudicates:
            raise PermissionDenied("Only the annotator can change their work, and only an adjudicator the gold.")
        gateway.admit(member, place.review_id)
    return place


def save(
    member: Member,
    set_id: int,
    batch: str,
    changes: Sequence[Change],
    action: str = "edit",
    scheme_version: int | None = None,
) -> list[Change]:
    """Applies a batch in one transaction, and returns the changes as they took effect; none for a repeated batch.

    The changes use the names of `scheme_version`, by default that of the member's project as it was read.
    """
    if len(changes) > MAX_CHANGES:
        raise Refusal(f"A batch can hold at most {MAX_CHANGES:,} changes.")
    project = member.project
    place = writable(member, set_id)
    # An annotator's edit touches their own set alone. One to gold depends on the others, and can change the status.
    with writes.locked(place.review_id, None if place.kind == "gold" else set_id) as stored:
        if writes.is_saved(set_id, batch):
            transaction.set_rollback(True)
            return []
        made_under = project.scheme_version if scheme_version is None else scheme_version
        if max(made_under, stored.scheme_version) > project.scheme_version:
            project.refresh_from_db()  # the scheme has changed since this request began
        scheme, old = project.scheme, stored.work(set_id)
        if place.veiled:
            changes = veils.incoming(set_id, stored.sentence_ids, changes)
        changes = scheme_history.carried_batch(project, made_under, changes, old)
        if place.kind == "gold" and action != "edit" and made_under < project.structure_version:
            changes = _from_history(set_id, changes)
        restoring = action != "edit" and _restores_import(set_id, changes)
        new = edits.apply(scheme, stored.review, old, changes, stored.sentence_ids, restoring)
        _check_step(scheme, stored, set_id, new)
        if place.kind != "gold":
            made = writes.write(scheme, stored, set_id, new, member.name, action, batch)
            return veils.outgoing(set_id, made) if place.veiled else made
        _check_gold(stored, old, new, action)
        claims.hold(member, stored.pk)
        new = stamp(old, new, member.name)
        writes.put(scheme, [(stored, stored.review.with_work(new))], member.name, action, batch)
        return edits.difference(old, new, stored.sentence_ids)


def _restores_import(set_id: int, changes: Sequence[Change]) -> bool:
    """Whether this undoes an edit of imported work, and so may bring back a fault that the edit had mended."""
    return any(edits.restores(changes, earlier) for earlier in _recent(set=set_id, set__imported=True))


def _from_history(set_id: int, changes: Sequence[Change]) -> Sequence[Change]:
    """An undo or redo in gold that was queued under an earlier scheme, with the digests that its history has now."""
    wanted, inverses = gist(changes), map(edits.inverse, _recent(set=set_id))
    return next((each for each in inverses if gist(each) == wanted), changes)


def _recent(**which: object) -> Iterator[list[Change]]:
    for changes in Edit.objects.filter(**which).order_by("-pk").values_list("changes", flat=True)[:UNDO_DEPTH]:
        yield msgspec.convert(changes, list[Change])


def _check_step(scheme: Scheme, stored: Stored, set_id: int, new: Work) -> None:
    review, old = stored.review, stored.work(set_id)
    step = stages.step(scheme, review, old)
    if step == "withdrawn":
        raise Conflict(stages.why_withdrawn(old))
    if step in ("waiting", "done"):
        raise Conflict("This work is finished. Reopen it to change it.")
    if step in ("expression", "second_pass") and (new.review, new.sentences) != (old.review, old.sentences):
        raise Conflict("The labels are finished. Reopen that stage to change them.")
    if step == "second_pass":
        _check_first_pass(stored, set_id, new)
    if stages.is_gated(review, old):
        _check_gate(scheme, stored, set_id, new, step)


def _check_gate(scheme: Scheme, stored: Stored, set_id: int, new: Work, step: stages.Step) -> None:
    review, old = stored.review, stored.work(set_id)
    known = {(span.id, span.type, span.start) for span in old.spans}
    placed = [span for span in new.spans if (span.id, span.type, span.start) not in known]
    if not placed:
        return
    # Sentences stay open to queued edits when a lead sends the labels back. Nobody may probe the gate before that.
    if step == "sentence" and not old.spans and not Edit.objects.filter(set=set_id, action="open gate").exists():
        raise Refusal("Spans are marked in the expression stage, which has not opened yet.")
    opened = {*review.second_pass, *(() if step == "second_pass" else gates.ever_opened(stored))}
    sentence_of = sentence_finder(review.sentences)
    # Imported work may lie anywhere, and can be resized there.
    there = {(span.id, span.type, sentence_of(span.start)) for span in old.spans}
    for span in placed:
        position = sentence_of(span.start)
        allowed = position in opened or span.type in scheme.antecedent_types
        if not allowed and (span.id, span.type, position) not in there:
            raise Refusal("Only an antecedent can be marked in a sentence that is not open.")


def _check_first_pass(stored: Stored, set_id: int, new: Work) -> None:
    def content(span: Span | None) -> Span | None:
        return span and replace(span, pinned=False)  # linking to it by hand pins it

    now = {span.id: span for span in new.spans}
    changed = {span.id for span in stored.work(set_id).spans if content(span) != content(now.get(span.id))}
    if changed and changed & first_pass(stored, set_id):
        raise Conflict("This span is from your first pass, which is finished. Ask a lead to reopen it.")


def first_pass(stored: Stored, set_id: int) -> set[str]:
    """The spans that stay as they are in a second pass, which tells its annotators something of the others' labels."""
    review, sentence_of = stored.review, sentence_finder(stored.review.sentences)
    outside = {span.id for span in stored.work(set_id).spans if sentence_of(span.start) not in review.second_pass}
    return outside - _marked_in_second_pass(set_id)


def _marked_in_second_pass(set_id: int) -> set[str]:
    """Such as an antecedent in an earlier sentence."""
    marked = set()
    for action, changes in Edit.objects.filter(set=set_id).order_by("-pk").values_list("action", "changes"):
        if action == "finish expression":
            break
        spans = [change for change in msgspec.convert(changes, list[Change]) if isinstance(change, SpanChange)]
        marked |= {change.id for change in spans if change.before is None}
    return marked


def _check_gold(stored: Stored, old: Work, new: Work, action: str) -> None:
    """Disputes are hidden while annotators are at work, and nobody should undo what they cannot see."""
    sent_back = "second_pass" in stored.steps
    settled = bool(old.finished) and stored.status in IN_PROGRESS and not stored.review.training
    if (sent_back and action != "edit") or (settled and new.decisions != old.decisions):
        raise Conflict("This review is back with its annotators. Its decisions can be changed once they have finished.")
