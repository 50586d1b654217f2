"""Who may see whose work. `gateway` applies these rules to what is shown.

- Everyone sees their own work.
- Nobody sees others' work, gold included, on a review that they still have to annotate.
- Otherwise leads and adjudicators see all of it, and annotators see it on training reviews that they have finished.
- Metadata is for leads, where they may see others' work, unless the project shows it to everyone.
- Seeing others' work is recorded, and that review can then not be assigned to that person.
"""

from collections.abc import Collection, Sequence

from django.db.models import Exists, OuterRef, QuerySet

from annotator.accounts.models import Member
from annotator.workflow.models import Seen
from corpus import stages
from corpus.models import AnnotationSet, Review
from corpus.store.sql import marks, query


def own_sets(member: Member) -> QuerySet[AnnotationSet]:
    """With their work on hidden checks, which they must not be able to tell from the rest."""
    return AnnotationSet.objects.filter(project=member.project_id, kind__in=stages.PEOPLES_KINDS, by=member.name)


def workable_sets(member: Member) -> QuerySet[AnnotationSet]:
    return own_sets(member).filter(step__in=list(stages.FINISHES), review__excluded=False)


def veiled_sets(member: Member) -> QuerySet[AnnotationSet]:
    """Those that they took from a round with hidden checks, to which `veils` applies."""
    return own_sets(member).filter(take__round__checks__gt=0)


def new_to(member: Member, reviews: QuerySet[Review]) -> QuerySet[Review]:
    """Those that the member has never had, and on which they have seen nobody's work."""
    had = AnnotationSet.objects.filter(review=OuterRef("pk"), kind__in=stages.PEOPLES_KINDS, by=member.name)
    return reviews.filter(~Exists(had), ~Exists(Seen.objects.filter(review=OuterRef("pk"), member=member)))


def unfinished_sets(member: Member) -> QuerySet[AnnotationSet]:
    return own_sets(member).exclude(step__in=["done", "withdrawn"])


def open_reviews(member: Member) -> QuerySet[Review]:
    """The reviews on which this member may see others' work."""
    reviews = Review.objects.filter(project=member.project_id)
    if member.adjudicates:
        return reviews.exclude(pk__in=unfinished_sets(member).values("review"))
    finished = own_sets(member).filter(kind="annotator", step="done", review=OuterRef("pk"))
    return reviews.filter(Exists(finished), training=True)


def closed_ids(member: Member, among: Collection[int] | None = None) -> set[int]:
    """The reviews that the member still has to annotate. A lead or an adjudicator may see all the rest."""
    sets = unfinished_sets(member) if among is None else unfinished_sets(member).filter(review__in=among)
    return set(sets.values_list("review", flat=True))


def sees_metadata(member: Member, is_open: bool) -> bool:
    """A star rating would colour a lead's labels as it would anyone's."""
    return member.project.show_meta or (member.leads and is_open)


def still_blind(review_id: int) -> set[str]:
    """The names of those who could be given more to mark on a review."""
    members = Member.objects.filter(project__reviews=review_id, active=True)
    seen = Seen.objects.filter(review=review_id).values("member")
    return set(members.exclude(pk__in=seen).values_list("name", flat=True))


def seen_among(review_ids: Sequence[int]) -> set[tuple[int, int]]:
    """Each member who has seen others' work on one of these few reviews, with that review."""
    sql = f"SELECT member_id, review_id FROM workflow_seen WHERE review_id IN {marks(review_ids)}"
    return set(query(sql, review_ids))


def has_seen(name: str, review_id: int) -> bool:
    return Seen.objects.filter(review=review_id, member__name=name).exists()
