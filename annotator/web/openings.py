"""The first words of reviews, by which a list shows them."""

from collections.abc import Iterable

from django.db.models.functions import Left

from corpus.models import ReviewText

LENGTH = 160


def openings(review_ids: Iterable[int]) -> dict[int, str]:
    texts = ReviewText.objects.filter(pk__in=list(review_ids))
    return dict(texts.values_list("pk", Left("text", LENGTH)))
