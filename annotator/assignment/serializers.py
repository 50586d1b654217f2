from typing import Any

from rest_framework import serializers

from annotator.assignment.open_rounds import IDLE_MINUTES, MAX_CHECKS, MAX_IDLE_MINUTES, MAX_QUOTA, STOCK
from annotator.assignment.rounds import SOURCES
from annotator.web.jobs import JobSerializer
from annotator.web.wording import GATE_TITLES
from annotator.workflow.models import OpenRound
from corpus.models import AnnotationSet
from corpus.structure import MAX_NAME_LENGTH, MAX_PER_REVIEW

MAX_CHOSEN = 10_000  # review ids in one request


def _people(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(trim_whitespace=False), max_length=1000, **options)


class AssignmentSerializer(serializers.ModelSerializer[AnnotationSet]):
    class Meta:
        model = AnnotationSet
        fields = ["id", "review", "kind", "by", "step", "edited"]


class AssigneeSerializer(serializers.Serializer[Any]):
    to = serializers.CharField(trim_whitespace=False, help_text="A member's name.")


class PickingSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False, help_text="By default “Round N”.")
    size = serializers.IntegerField(min_value=1, required=False, help_text="How many reviews; by default all.")
    per_review = serializers.IntegerField(min_value=1, max_value=MAX_PER_REVIEW, required=False)
    topic = serializers.CharField(required=False, trim_whitespace=False)
    shuffle = serializers.BooleanField(default=False)
    least_sure = serializers.BooleanField(default=False, help_text="Take the `size` that a model is least sure of.")
    stratify = serializers.CharField(
        required=False,
        trim_whitespace=False,
        help_text="A metadata key: take `size` at random, with its values in proportion.",
    )
    reviews = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        allow_empty=False,
        max_length=MAX_CHOSEN,
        required=False,
        help_text="The ids of the reviews, in place of a source.",
    )


class NewRoundSerializer(PickingSerializer):
    people = _people(help_text="Members' names.")
    share = serializers.IntegerField(
        min_value=0, max_value=100, default=100, help_text="The percentage that gets `per_review`; the rest get one."
    )
    gate = serializers.ChoiceField(list(GATE_TITLES), default="agreed")
    training = serializers.BooleanField(default=False, help_text="Everyone gets every review.")
    source = serializers.ChoiceField(list(SOURCES.items()), default="new")  # type: ignore[assignment]


class NewOpenRoundSerializer(PickingSerializer):
    quota = serializers.IntegerField(
        min_value=1, max_value=MAX_QUOTA, required=False, allow_null=True, help_text="Reviews for each person."
    )
    idle_minutes = serializers.IntegerField(
        min_value=1, max_value=MAX_IDLE_MINUTES, default=IDLE_MINUTES, help_text="After which a review returns."
    )
    checks = serializers.IntegerField(min_value=0, max_value=MAX_CHECKS, default=0, help_text="Within each quota.")
    check_reviews = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
        max_length=STOCK * MAX_CHECKS,
        required=False,
        help_text="The ids of the reviews from which checks are drawn. By default some with finished gold.",
    )
    trained = serializers.BooleanField(default=False, help_text="Requires the training's pass mark.")


class OpenRoundSerializer(serializers.ModelSerializer[OpenRound]):
    class Meta:
        model = OpenRound
        fields = ["name", "per_review", "quota", "idle_minutes", "checks", "check_reviews", "trained", "closed"]


class OpenedSerializer(OpenRoundSerializer):
    notes = serializers.ListField(child=serializers.CharField())

    class Meta(OpenRoundSerializer.Meta):
        fields = [*OpenRoundSerializer.Meta.fields, "notes"]


class RoundNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(allow_blank=True, trim_whitespace=False)


class ReviewCountSerializer(serializers.Serializer[Any]):
    reviews = serializers.IntegerField()


class HandOverSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(trim_whitespace=False, help_text="The annotator who drops out.")
    people = _people(default=list, help_text="Who takes over. With nobody, the other annotators go on alone.")


class HandedOutSerializer(serializers.Serializer[Any]):
    reviews = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())
    job = JobSerializer(allow_null=True, help_text="Goes on with a large hand-out.")
