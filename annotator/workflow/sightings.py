"""Writes the record of who has seen others' work, for the gateway and the search index."""

from collections.abc import Iterable

from django.db import connection, transaction

from annotator.accounts.models import Member
from annotator.workflow.blindness import closed_ids
from corpus.errors import Conflict
from corpus.parts import batches
from corpus.store.sql import marks, query

_AT_ONCE = 10_000  # reviews in one statement
_LOCKED_AT_ONCE = 1000  # saves to them wait


def record(member: Member, review_ids: Iterable[int]) -> None:
    """Notes that these reviews were shown with others' work. Those on which nobody else has worked are passed over."""
    for chunk in batches(review_ids, _AT_ONCE):
        sql = f"""SELECT id FROM corpus_review r WHERE id IN {marks(chunk)}
            AND NOT EXISTS (SELECT 1 FROM workflow_seen WHERE member_id = %s AND review_id = r.id)
            AND EXISTS (SELECT 1 FROM corpus_annotationset WHERE review_id = r.id AND kind <> 'suggestion'
                AND (kind <> 'annotator' OR "by" <> %s) AND (imported OR edited IS NOT NULL OR step = 'done'))
            ORDER BY id"""
        # Looking first spares most requests any lock.
        unseen = [pk for (pk,) in query(sql, [*chunk, member.pk, member.name])]
        for ids in batches(unseen, _LOCKED_AT_ONCE):
            _record(member, ids)


@transaction.atomic
def _record(member: Member, ids: list[int]) -> None:
    """Whoever gives a review to someone reads the record under the review's lock, so one of the two sees the other."""
    lock = "ORDER BY id FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    sql = f"""INSERT INTO workflow_seen (member_id, review_id)
        SELECT %s, id FROM corpus_review WHERE id IN {marks(ids)} {lock} ON CONFLICT DO NOTHING"""
    query(sql, [member.pk, *ids])
    if closed_ids(member, ids):
        raise Conflict("You have just been given a review that this would show. Please try again.")
