from datetime import timedelta

from django.db import models
from django.db.models.functions import Now

from annotator.accounts.models import Member
from corpus.models import AnnotationSet, Project, Review
from corpus.store.derived import Derived
from corpus.structure import MAX_NAME_LENGTH


class Seen(models.Model):
    """A member has been shown others' work on a review, and so can no longer annotate it blind."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="seen", db_index=False)
    review = models.ForeignKey(Review, models.CASCADE, related_name="seen")
    at = models.DateTimeField(db_default=Now())  # the first time

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "review"], name="seen_once")]


class DisputeCount(Derived):
    """A review's disputes at one revision, so that the queue can sort without comparing."""

    VERSION = 2  # of merging, since gold is merged whenever its disputes are counted

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="dispute_count")
    project = models.ForeignKey(Project, models.CASCADE, related_name="dispute_counts")
    open = models.PositiveIntegerField()
    disputes = models.PositiveIntegerField()
    kinds = models.TextField(default="")  # of the open ones, so that a rule reads only the reviews that it is about
    confidence = models.FloatField(null=True)  # `agreement.merging.Adjudication.confidence`

    @classmethod
    def method_in(cls, project: Project) -> str:
        policy = f"w{project.weights_digest}" if project.weighted else project.majority
        return f"{super().method_in(project)}.{policy}"


class Estimate(models.Model):
    """The annotators' reliabilities, as `reliabilities` last estimated them."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="estimate")
    structure_version = models.PositiveIntegerField()
    finished = models.PositiveIntegerField(null=True)  # stages that had been finished; empty if it is due anyway
    data = models.BinaryField()  # MessagePack of `agreement.merging.weights.Weights`


class BeforeAside(models.Model):
    """A review as it was before work on it was set aside, so that taking that back restores it."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="before_aside")
    withdrawn = models.JSONField(default=list)  # the names on the sets that had been withdrawn already
    gold = models.TextField(default="null")  # JSON of `corpus.values.Work`
    stamp = models.CharField(max_length=10)  # gold is put back only while this holds


class Claim(models.Model):
    """An adjudicator is at work on a review. It lapses by itself, since a closed laptop says no goodbye."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="claim")
    member = models.ForeignKey(Member, models.CASCADE, related_name="claims")
    until = models.DateTimeField()


class OpenRound(models.Model):
    """The terms on which annotators take the reviews of the round with this name."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="open_rounds", db_index=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    per_review = models.PositiveSmallIntegerField()
    quota = models.PositiveIntegerField(null=True)  # reviews for each person, checks included
    idle_minutes = models.PositiveIntegerField()
    checks = models.PositiveSmallIntegerField(default=0)  # for each person
    check_reviews = models.ManyToManyField(Review, related_name="check_in")
    trained = models.BooleanField(default=False)  # only for those who reach the training's pass mark
    closed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="open_round_name")]

    @property
    def patience(self) -> timedelta:
        return timedelta(minutes=self.idle_minutes)


class Takes(models.Manager["Take"]):
    def counted(self) -> models.QuerySet["Take"]:
        """Those that use up a quota: all but the ones that were withdrawn unfinished."""
        return self.exclude(set__withdrawn=True, set__sentence_finished=None, set__expression_finished=None)


class Take(models.Model):
    """A set that its annotator took from an open round."""

    set = models.OneToOneField(AnnotationSet, models.CASCADE, primary_key=True, related_name="take")
    round = models.ForeignKey(OpenRound, models.CASCADE, related_name="takes")
    member = models.ForeignKey(Member, models.CASCADE, related_name="takes")
    due = models.DateTimeField(null=True, db_index=True)  # when to see if it has been abandoned; empty once finished

    objects = Takes()
