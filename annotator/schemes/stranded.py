"""Counts the annotations that a change of scheme would strand, and says what the lead has yet to decide."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from annotator.accounts.models import Member
from annotator.web.wording import counted
from annotator.workflow import blindness
from corpus.errors import Refusal
from corpus.models import Project
from corpus.parts import batches, share
from corpus.scheme.changes import SchemeChange
from corpus.scheme.definition import Scheme
from corpus.scheme.misfits import Misfit, Misfits, Reason
from corpus.scheme.places import Place
from corpus.scheme.renames import Renaming
from corpus.store import reads
from corpus.store.stored import CHUNK


class Drop(Place, frozen=True):
    """Consent to delete the annotations that are stranded at a place, as long as they are at most `count`."""

    count: int | None = None


class Stranded(Struct, frozen=True):
    place: Place
    count: int
    message: str
    choices: list[str]  # what it could be mapped to
    hidden: bool = False  # work that is hidden from the lead may hold more


class WouldStrand(Refusal):
    def __init__(self, found: list[Stranded]) -> None:
        super().__init__(f"{' '.join(each.message for each in found)} Nothing was changed.")
        self.found = found


class _Count(NamedTuple):
    revision: int
    everyones: Sequence[Misfit]
    own: Sequence[Misfit]  # the lead's


def _count(renaming: Renaming, new: Scheme, lead: str | None, ids: list[int]) -> dict[int, _Count]:
    misfits, counts = Misfits(renaming, new), {}
    for stored in reads.load_many(ids, tokens=False):
        # A model's misfits are never offered, so they need no decision.
        people = [work for work in stored.review.annotations if work.kind != "suggestion"]
        own = [work for work in stored.review.annotators if work.by == lead]
        counts[stored.pk] = _Count(stored.revision, misfits.in_sets(people), misfits.in_sets(own))
    return counts


class Tally:
    """The misfits of each review as of one revision. It takes no lock, and reads again only what has changed."""

    def __init__(self, project: Project, change: SchemeChange, lead: Member | None) -> None:
        self.project, self.change, self.lead = project, change, lead
        self._counts: dict[int, _Count] = {}

    def due(self) -> list[int]:
        """The reviews that have changed since they were counted. Those that have gone are forgotten."""
        now = dict(self.project.reviews.values_list("pk", "revision"))
        self._counts = {pk: each for pk, each in self._counts.items() if now.get(pk) == each.revision}
        return sorted(now.keys() - self._counts.keys())

    def skip_unassigned(self) -> None:
        for pk, revision in self.project.reviews.filter(sets__isnull=True).values_list("pk", "revision"):
            self._counts[pk] = _Count(revision, (), ())

    def count(self, ids: Sequence[int], progress: Callable[[int, int], None] | None = None) -> None:
        in_part = partial(_count, self.change.renaming, self.change.new, self.lead.name if self.lead else None)
        for number, counts in enumerate(share(in_part, [(part,) for part in batches(ids, CHUNK)])):
            if progress:
                progress(number * CHUNK, len(ids))
            self._counts |= counts

    def undecided(self, drops: Sequence[Drop]) -> list[Stranded]:
        """Even a refusal would tell that hidden work uses a part, so its lead decides on all that it might use."""
        hidden = self._hidden()
        totals = Counter(dict.fromkeys(self.change.misfits.possible() if hidden else (), 0))
        for pk, each in self._counts.items():
            totals.update(each.own if pk in hidden else each.everyones)
        by_place: dict[Place, dict[Reason, int]] = {}
        for (place, reason), count in totals.most_common():
            by_place.setdefault(place, {})[reason] = count
        allowed = {drop.place: drop.count for drop in drops if drop.count is not None}
        return [
            self._stranded(place, reasons, bool(hidden))
            for place, reasons in by_place.items()
            if sum(reasons.values()) > allowed.get(place, -1)
        ]

    def _hidden(self) -> set[int]:
        if self.lead is None:
            return set()
        unfinished = blindness.unfinished_sets(self.lead).values("review")
        others = self.project.sets.filter(review__in=unfinished).exclude(kind="annotator", by=self.lead.name)
        return set(others.values_list("review", flat=True))

    def _stranded(self, place: Place, reasons: dict[Reason, int], hidden: bool) -> Stranded:
        change, count = self.change, sum(reasons.values())
        subject = place.in_words(change.old)
        why = " or ".join(reason for reason in Reason if reason in reasons)
        message = f"{subject[0].upper()}{subject[1:]} is used by {counted(count, 'annotation')} {why}".rstrip()
        if hidden:
            message += ", not counting others' work on the reviews that you have yet to finish"
        choices = list(change.renaming.place(place).siblings(change.new)) if Reason.GONE in reasons else []
        return Stranded(place, count, f"{message}.", choices, hidden)
