"""A review's tokens, which are stored when they are first needed and never change afterwards.

Whoever cuts them uses what is then stored, not what they cut. So every page and file shows the same, also when two
processes cut them at once, or the tokeniser has changed since.
"""

from collections.abc import Iterable

import msgspec
from django.db import connection, transaction

from corpus.store import snapshots
from corpus.store.sql import marks, query
from corpus.store.stored import Stored
from corpus.text import tokenize
from corpus.values import Range, Review

UNCUT = b""
unpacked = msgspec.msgpack.Decoder(tuple[Range, ...]).decode


def packed(review: Review) -> bytes:
    """For a new review. Annotations rest on tokens, so one that brings any cannot wait."""
    if not review.tokens and not review.annotations:
        return UNCUT
    return msgspec.msgpack.encode(review.tokens or tokenize(review.text))


def settle(reviews: Iterable[Stored]) -> dict[int, bytes]:
    """Stores the tokens of those of these reviews that had none when they were read, and returns them packed."""
    found = {each.pk: msgspec.msgpack.encode(tokenize(each.review.text)) for each in reviews if not each.had_tokens}
    if not found:
        return found
    ids = sorted(found)
    with snapshots.present(), transaction.atomic():
        if connection.vendor == "postgresql":  # in the order of a deletion's locks
            query(f"SELECT 1 FROM corpus_review WHERE id IN {marks(ids)} ORDER BY id FOR KEY SHARE", ids)
        for pk in ids:
            query(
                "UPDATE corpus_reviewtext SET tokens = %s WHERE review_id = %s AND tokens = %s", [found[pk], pk, UNCUT]
            )
        # A review that only a snapshot still holds keeps those that were cut here.
        found.update(query(f"SELECT review_id, tokens FROM corpus_reviewtext WHERE review_id IN {marks(ids)}", ids))
    return found
