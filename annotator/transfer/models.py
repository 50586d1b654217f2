from django.db import models
from django.utils import timezone

from corpus.jobs.models import Job
from corpus.models import Project, Review
from corpus.structure import MAX_NAME_LENGTH


class Receipt(models.Model):
    """What one import changed in a project, so that it can be undone."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="receipts")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="receipt")
    title = models.TextField()
    by = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)  # empty for the command line
    created = models.DateTimeField(default=timezone.now)
    outcome = models.TextField()
    review_ids = models.JSONField(default=list)
    set_ids = models.JSONField(default=list)  # on new reviews and on those that were there
    assignments = models.JSONField(default=list)  # the ids of those sets that took the place of a bare assignment
    details = models.JSONField(default=dict)  # by review: the topic and metadata that it gave to one that was there
    schemes = models.JSONField(default=list)  # if it changed the scheme: that before and that after, as JSON
    guidelines = models.TextField(blank=True)  # those that it brought, if the project took them on
    undone = models.DateTimeField(null=True)

    def own_sets(self) -> set[int]:
        """With the new ids of those that a later import replaced, and its undoing brought back."""
        own = set(self.set_ids)
        back = ReplacedPredictions.objects.filter(receipt__project=self.project_id, new_id__isnull=False)
        for old_id, new_id in back.order_by("pk").values_list("old_id", "new_id"):
            if old_id in own:
                own.add(new_id)
        return own


class ReplacedPredictions(models.Model):
    """A model's set whose place an import took. Undoing the import brings it back."""

    receipt = models.ForeignKey(Receipt, models.CASCADE, related_name="replaced")
    review = models.ForeignKey(Review, models.CASCADE, related_name="+")
    old_id = models.BigIntegerField()  # of the set, by which the receipt of its own import knows it
    new_id = models.BigIntegerField(null=True)  # once it is back
    scheme_version = models.PositiveIntegerField()
    data = models.BinaryField()  # `corpus.store.predictions.Predicted`
