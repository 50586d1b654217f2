"""What the adjudication API takes, and the shape of what it gives."""

from typing import Any, get_args

from rest_framework import serializers

from agreement.merging.points import Kind
from agreement.merging.rules import Take
from annotator.adjudication import queue
from annotator.adjudication.actions import Phase
from annotator.adjudication.models import RuleRun
from corpus.edits import MAX_NOTE_LENGTH


class QueueQuerySerializer(serializers.Serializer[Any]):
    tab = serializers.ChoiceField(list(queue.TABS), default="ready")
    fewest_first = serializers.BooleanField(default=False)


class QueueEntrySerializer(serializers.Serializer[Any]):
    review = serializers.IntegerField()
    key = serializers.CharField()
    topic = serializers.CharField()
    round = serializers.CharField()
    state = serializers.CharField()
    open = serializers.IntegerField()
    disputes = serializers.IntegerField()
    confidence = serializers.FloatField(allow_null=True, help_text="Under weighted gold, that of the least sure vote.")
    held_by = serializers.CharField(allow_null=True)


class AdjudicationProgressSerializer(serializers.Serializer[Any]):
    ready = serializers.IntegerField()
    waiting = serializers.IntegerField()
    finished = serializers.IntegerField()
    settled = serializers.IntegerField(help_text="The ready reviews that have no open dispute and can be finished.")
    open = serializers.IntegerField()
    disputes = serializers.IntegerField()
    next = serializers.IntegerField(allow_null=True, help_text="The review to adjudicate next.")
    job = serializers.IntegerField(allow_null=True, help_text="While this job runs, the counts are incomplete.")
    majority = serializers.BooleanField()
    weighted = serializers.BooleanField()


class MergingPolicySerializer(serializers.Serializer[Any]):
    majority = serializers.BooleanField(required=False)
    weighted = serializers.BooleanField(required=False)

    def validate(self, attrs: dict[str, bool]) -> dict[str, bool]:
        if not attrs or sum(attrs.values()) > 1:
            raise serializers.ValidationError("Give `majority` or `weighted`. Only one of them can be true.")
        return {"majority": False} | attrs


class NamesQuerySerializer(serializers.Serializer[Any]):
    names = serializers.BooleanField(default=False, help_text="Give the annotators' names beside their letters.")


class DisputeSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    kind = serializers.CharField(help_text=", ".join(get_args(Kind)))
    title = serializers.CharField()
    sentence = serializers.IntegerField(allow_null=True, help_text="Its position in the review.")
    at = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))
    subject = serializers.CharField(help_text="The words at `at`, or else the attribute or the implicit span's type.")
    versions = serializers.ListField(child=serializers.DictField())
    several = serializers.BooleanField(help_text="Whether more than one version can be taken.")
    siblings = serializers.IntegerField(help_text="Other open disputes about the same span.")
    reopened = serializers.BooleanField()
    decision = serializers.DictField(allow_null=True)


class AdjudicationSerializer(serializers.Serializer[Any]):
    review = serializers.IntegerField()
    gold = serializers.IntegerField(help_text="The id of the gold set, which is read and edited like any other.")
    phase = serializers.ChoiceField(get_args(Phase))
    basis = serializers.CharField(help_text="Changes with the annotators' work.")
    held_by = serializers.CharField(allow_null=True, help_text="Another adjudicator who has the review open.")
    annotators = serializers.ListField(child=serializers.DictField())
    disputes = DisputeSerializer(many=True)
    holes = serializers.ListField(child=serializers.IntegerField(), help_text="Evaluative sentences never opened.")
    can_send_back = serializers.BooleanField(help_text="Whether any annotator can still be asked to mark those.")
    problems = serializers.ListField(child=serializers.DictField())
    waivable = serializers.ListField(child=serializers.DictField())
    applied = serializers.ListField(child=serializers.DictField(), help_text="What this request changed in gold.")
    batch = serializers.CharField(help_text="A decision's name in gold's history of edits.")


class DecisionSerializer(serializers.Serializer[Any]):
    dispute = serializers.CharField(trim_whitespace=False)
    take = serializers.ListField(child=serializers.CharField(), help_text="Annotators' letters; none for neither.")
    reason = serializers.CharField(default="", allow_blank=True, max_length=MAX_NOTE_LENGTH)
    basis = serializers.CharField(default="", allow_blank=True, help_text="Refuse if the work has changed since.")
    whole_span = serializers.BooleanField(default=False, help_text="Settle its siblings in the same way.")


class FinishGoldSerializer(serializers.Serializer[Any]):
    waive = serializers.BooleanField(default=False, help_text="Accept the problems that came with an import.")


class ClaimSerializer(serializers.Serializer[Any]):
    take_over = serializers.BooleanField(default=False)


class RuleSerializer(serializers.Serializer[Any]):
    dispute = serializers.ChoiceField(get_args(Kind))
    take = serializers.ChoiceField(get_args(Take))
    annotator = serializers.CharField(default="", allow_blank=True)
    type = serializers.CharField(default="", allow_blank=True)
    preview = serializers.BooleanField(default=False, help_text="Only count, and give examples.")


class RuleRunSerializer(serializers.ModelSerializer[RuleRun]):
    class Meta:
        model = RuleRun
        fields = ["id", "title", "by", "at", "settled", "undone"]
