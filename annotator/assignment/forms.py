import dataclasses
from typing import Any

from django import forms
from django.http import QueryDict

from annotator.accounts.models import Member, Role
from annotator.assignment.open_rounds import IDLE_MINUTES, MAX_CHECKS, MAX_IDLE_MINUTES, MAX_QUOTA, Terms
from annotator.assignment.rounds import SOURCES, Round
from annotator.suggestions import predictors
from annotator.web.wording import GATE_TITLES
from corpus.errors import Refusal
from corpus.models import Project
from corpus.store import metadata
from corpus.structure import MAX_NAME_LENGTH, MAX_PER_REVIEW


def chosen_ids(given: QueryDict, name: str) -> list[int]:
    return [int(each) for each in given.getlist(name) if each.isdecimal() and len(each) < 19]


def chosen_member(given: QueryDict, lead: Member) -> Member:
    if member := lead.project.members.filter(pk__in=chosen_ids(given, "member")).first():
        return member
    raise Refusal("Choose a member of the project.")


class People(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple

    def __init__(self, project: Project, **options: Any) -> None:
        super().__init__(project.members.filter(active=True).order_by("name"), **options)

    def label_from_instance(self, member: Member) -> str:
        return member.name if member.role == Role.ANNOTATOR else f"{member.name} ({member.role})"


class PickingForm(forms.Form):
    """Which reviews a round takes, and how many annotators each gets."""

    name = forms.CharField(max_length=MAX_NAME_LENGTH, required=False, label="Name of the round")
    size = forms.IntegerField(min_value=1, required=False, label="How many reviews")
    per_review = forms.IntegerField(min_value=1, max_value=MAX_PER_REVIEW, required=False, label="Annotators for each")
    topic = forms.CharField(required=False, strip=False)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["size"].widget.attrs["placeholder"] = "all"
        self.fields["pick"] = forms.ChoiceField(choices=_ways_to_pick(project), required=False)

    def round(self, reviews: list[int]) -> Round:
        given = {"people": (), **self._given(Round), "pick": self.cleaned_data["pick"]}
        way, _, column = given.pop("pick").partition(":")
        picking = {"shuffle": way == "shuffle", "least_sure": way == "least_sure", "stratify": column}
        return Round(**given, **picking, reviews=reviews)

    def _given(self, kind: type[Round | Terms]) -> dict[str, Any]:
        """The answers that are fields of this class."""
        answers = {each.name: self.cleaned_data.get(each.name) for each in dataclasses.fields(kind)}
        return {name: value for name, value in answers.items() if value not in (None, "")}


class RoundForm(PickingForm):
    share = forms.IntegerField(min_value=0, max_value=100, required=False, initial=100, label="On this share (%)")
    training = forms.BooleanField(required=False)
    source = forms.ChoiceField(choices=SOURCES, required=False, label="Take from")
    gate = forms.ChoiceField(choices=GATE_TITLES, required=False, label="Expressions are marked in the sentences that")

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(project, *args, **kwargs)
        self.fields["people"] = People(project, error_messages={"required": "Choose at least one person."})


class OpenRoundForm(PickingForm):
    quota = forms.IntegerField(min_value=1, max_value=MAX_QUOTA, required=False, label="Quota for each person")
    checks = forms.IntegerField(
        min_value=0, max_value=MAX_CHECKS, required=False, label="Hidden checks for each person"
    )
    idle_minutes = forms.IntegerField(
        min_value=1,
        max_value=MAX_IDLE_MINUTES,
        required=False,
        initial=IDLE_MINUTES,
        label="Minutes that a review may lie idle",
    )
    trained = forms.BooleanField(required=False, label="Require the training's pass mark")

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(project, *args, **kwargs)
        for name, shown in {"name": "numbered if empty", "quota": "no limit", "checks": "none"}.items():
            self.fields[name].widget.attrs["placeholder"] = shown

    def terms(self) -> Terms:
        return Terms(**self._given(Terms))


def _ways_to_pick(project: Project) -> list[tuple[str, str]]:
    """Only those that the project has the means for."""
    ways = [("", "In the order of import"), ("shuffle", "At random")]
    if predictors.names(project):
        ways.append(("least_sure", "Those that the model is least sure of"))
    return ways + [(f"stratify:{key}", f"At random, in proportion to “{key}”") for key in metadata.columns(project)]


class RoundNameForm(forms.Form):
    name = forms.CharField(required=False, strip=False)


class HandOverForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, strip=False)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["people"] = People(project, required=False)
