"""A review as the database holds it. Loading one is `reads`, which few modules may import."""

from collections.abc import Collection, Iterator

import msgspec
from msgspec.structs import replace

from corpus.errors import Conflict
from corpus.stages import Step
from corpus.status import Status
from corpus.values import Review, Work

CHUNK = 200  # reviews read at a time


class Stored(msgspec.Struct, frozen=True):
    """A review with the database ids of its parts."""

    pk: int
    revision: int
    review: Review
    sentence_ids: tuple[int, ...]  # parallel to review.sentences
    set_ids: tuple[int, ...]  # parallel to review.annotations
    steps: tuple[Step, ...]  # as stored, and likewise
    status: Status
    scheme_version: int  # whose names it has
    had_tokens: bool = True  # in the database, before it was read with them or without

    def work(self, set_id: int) -> Work:
        if set_id not in self.set_ids:
            raise Conflict("This review is no longer assigned to you.")
        return self.review.annotations[self.set_ids.index(set_id)]

    def sets(self) -> Iterator[tuple[int, Work]]:
        return zip(self.set_ids, self.review.annotations, strict=True)

    def only(self, set_ids: Collection[int]) -> "Stored":
        """With these sets alone, and no comments."""
        kept = [position for position, pk in enumerate(self.set_ids) if pk in set_ids]
        review = replace(self.review, annotations=tuple(self.review.annotations[p] for p in kept), comments=())
        ids, steps = tuple(self.set_ids[p] for p in kept), tuple(self.steps[p] for p in kept)
        return replace(self, review=review, set_ids=ids, steps=steps)
