"""A review's adjudication as the page and the API show it. Annotators appear as letters unless names are asked for."""

from typing import Any

from agreement.merging import Adjudication, descriptions
from agreement.merging.points import Point
from annotator.accounts.models import Member
from annotator.adjudication import actions
from annotator.workflow import blindness, claims
from corpus.models import AnnotationSet
from corpus.occurrences import IMPLICIT
from corpus.status import holes
from corpus.store.stored import Stored
from corpus.values import Remark, Work


def state(member: Member, stored: Stored, adjudication: Adjudication, names: bool = False) -> dict[str, Any]:
    collation, review, phase = adjudication.collation, adjudication.review, actions.phase(adjudication)
    letter = actions.letters(adjudication)
    shut = holes(adjudication.scheme, review, adjudication.gold) if phase == "spans" else []
    # Until the disputes are settled, most of what gold lacks is only waiting for them.
    due = phase not in ("waiting", "finished") and not adjudication.open
    blocking, waivable = actions.obstacles(adjudication, stored.pk) if due else ([], [])
    return {
        "review": stored.pk,
        "gold": _gold_id(stored),
        "phase": phase,
        "basis": collation.basis,
        "held_by": claims.rival(member, stored.pk),
        "annotators": [
            {
                "letter": letter[name],
                "name": name if names else None,
                "withdrawn": name not in collation.works,
                "spans": collation.compared[name].spans if collation.marked else (),
                "labels": collation.compared[name].sentences,
                "review": collation.compared[name].review,
                "notes": _notes(adjudication, collation.compared[name]),
            }
            for name in (letter if collation.labelled else ())
        ],
        "disputes": [_dispute(adjudication, point, letter) for point in adjudication.disputes],
        "holes": shut,
        "can_send_back": bool(shut) and not blindness.still_blind(stored.pk).isdisjoint(collation.works),
        "problems": [each for each in blocking if not (each.code == "nothing marked" and each.sentence in shut)],
        "waivable": waivable,
    }


def _gold_id(stored: Stored) -> int:
    """The set may have been made since the review was read."""
    known = (pk for pk, work in stored.sets() if work.kind == "gold")
    return next(known, 0) or AnnotationSet.objects.get(review=stored.pk, kind="gold").pk


def _dispute(adjudication: Adjudication, point: Point, letter: dict[str, str]) -> dict[str, Any]:
    collation, decision = adjudication.collation, adjudication.draft.decisions.get(point.key)
    spans = point.mention.spans if point.mention else {}
    versions = [
        {
            "letters": sorted(letter[name] for name in names),
            "text": descriptions.version(collation, point, names[0]),
            "difference": descriptions.difference(collation, point, names[0]),
            "span": spans[min(names, key=letter.__getitem__)].id if names[0] in spans else None,
        }
        for names in point.versions
    ]
    return {
        "key": point.key,
        "kind": point.kind,
        "title": descriptions.title(point),
        "sentence": point.sentence,
        "at": collation.subject(point),
        "subject": descriptions.subject(collation, point),
        "versions": sorted(versions, key=lambda version: str(version["letters"])),
        "several": adjudication.allows_several(point),
        "siblings": len(adjudication.siblings(point.key)),
        "reopened": point.key in adjudication.reopened,
        "decision": decision
        and {
            "choice": decision.choice,
            "letters": sorted(letter[name] for name in decision.annotators if name in letter),
            "by": decision.by,
            "reason": decision.reason,
            "rule": bool(decision.rule),
        },
    }


def _notes(adjudication: Adjudication, work: Work) -> list[dict[str, Any]]:
    review = adjudication.review
    remarks = [(None, work.review_remark or Remark()), *sorted(work.remarks.items())]
    notes = [
        {"sentence": position, "words": "", "note": remark.note, "unsure": remark.unsure, "miscut": remark.miscut}
        for position, remark in remarks
        if remark.note or remark.unsure or remark.miscut
    ]
    return notes + [
        {
            "sentence": adjudication.collation.sentence_of(span.start),
            "words": span.words(review.text) or IMPLICIT,
            "note": span.note,
            "unsure": span.unsure,
            "miscut": False,
        }
        for span in (work.spans if adjudication.collation.marked else ())
        if span.note or span.unsure
    ]
