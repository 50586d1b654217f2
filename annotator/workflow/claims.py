"""Keeps two adjudicators from working on one review without knowing it."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.accounts.models import Member
from annotator.workflow.models import Claim
from corpus.errors import Conflict
from corpus.store.sql import moment, query

LIFE = timedelta(minutes=10)  # an open page renews its claim


def live() -> QuerySet[Claim]:
    return Claim.objects.filter(until__gt=timezone.now())


def rival(member: Member, review_id: int) -> str | None:
    """The name of the other adjudicator who holds the review."""
    # Asked for every reply, and the ORM takes far longer to build the query than to run it.
    sql = """SELECT m.name FROM workflow_claim c JOIN accounts_member m ON m.id = c.member_id
        WHERE c.review_id = %s AND c.until > %s AND m.id <> %s"""
    return next((name for (name,) in query(sql, [review_id, moment(), member.pk])), None)


def hold(member: Member, review_id: int, take_over: bool = False) -> None:
    """Claims the review or renews the claim. Every change to gold starts with this."""
    now = timezone.now()
    free = Claim.objects.filter(Q() if take_over else Q(member=member) | Q(until__lte=now), review=review_id)
    if not free.update(member=member, until=now + LIFE):
        claim, _ = Claim.objects.get_or_create(review_id=review_id, defaults={"member": member, "until": now + LIFE})
        if claim.member_id != member.pk:
            raise Conflict(f"{claim.member.name} is adjudicating this review. Take it over to change its gold.")


def release(member: Member, review_id: int) -> None:
    Claim.objects.filter(review=review_id, member=member).delete()
