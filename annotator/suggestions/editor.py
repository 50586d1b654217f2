"""Decides where suggestions are offered, and hands the editor its plug-in."""

from functools import cache

from django.templatetags.static import static
from django.urls import reverse

from annotator.accounts.models import Member
from annotator.suggestions.models import Suggester
from corpus.store.sql import query
from corpus.store.stored import Stored


def allows(mode: str | None, training: bool, gate: str | None, annotators: int) -> bool:
    """Never in training, and by default not where several annotate, as that alone raises their agreement."""
    # Under the `agreed` gate a second annotator is due even if none is assigned yet.
    single = annotators == 1 and gate != "agreed"
    return not training and (mode == Suggester.Mode.ALL or (single and mode != Suggester.Mode.OFF))


def is_offered(member: Member, stored: Stored, set_id: int) -> bool:
    work, review = stored.work(set_id), stored.review
    if (work.kind, work.by) != ("annotator", member.name):
        return False
    [(mode, annotators)] = query(
        """SELECT (SELECT mode FROM suggestions_suggester WHERE project_id = %s), COUNT(*) FROM corpus_annotationset
        WHERE review_id = %s AND kind = 'annotator' AND NOT withdrawn""",
        [member.project_id, stored.pk],
    )
    # In an open round that is the number to come, which a hidden check must share.
    return allows(mode, review.training, review.gate, review.wanted or annotators)


def plugin(member: Member, stored: Stored, set_id: int) -> dict[str, str] | None:
    if not is_offered(member, stored, set_id):
        return None
    return _files() | {"suggestions": reverse("suggestions:api_set", args=[member.project.slug, set_id])}


@cache
def _files() -> dict[str, str]:
    return {"module": static("suggestions/plugin.js"), "style": static("suggestions/plugin.css")}
