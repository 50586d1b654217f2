"""The queue, the adjudicator's editor and the rules."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_POST
from msgspec import to_builtins

from agreement.merging.rules import TAKE_TITLES, Rule, kinds_under
from annotator.accounts.models import Member, Role
from annotator.adjudication import actions, bulk, payload, queue
from annotator.editor.pages import editor_page
from annotator.web.access import project_page
from annotator.web.openings import openings
from annotator.workflow import gold
from corpus.errors import Refusal
from corpus.models import Project

PAGE_SIZE = 50


@project_page(Role.ADJUDICATOR)
def queue_page(request: HttpRequest, member: Member) -> HttpResponse:
    job, progress = queue.refresh(member), queue.progress(member)
    tab = request.GET["tab"] if request.GET.get("tab") in queue.TABS else "ready"
    fewest_first = _fewest_first(request)
    pages = Paginator(queue.entries(member, tab, fewest_first), PAGE_SIZE)
    pages.count = progress[tab]
    page = pages.get_page(request.GET.get("page"))
    rows = queue.rows(list(page))
    texts = openings(row["review"] for row in rows)
    context = {
        "job": job,
        "progress": progress,
        "total": progress["ready"] + progress["waiting"] + progress["finished"],
        "settled": progress["settled"],
        "tab": tab,
        "fewest_first": fewest_first,
        "page": page,
        "rows": [row | {"opening": texts.get(row["review"], "")} for row in rows],
        "has_rounds": any(row["round"] for row in rows),
        "majority": member.project.majority,
        "weighted": member.project.weighted,
    }
    return render(request, "adjudication/queue.html", context)


@project_page(Role.ADJUDICATOR)
def next_page(request: HttpRequest, member: Member) -> HttpResponse:
    queue.refresh(member)
    given = request.GET.get("after", "")[:18]
    after = int(given) if given.isdecimal() else None
    if (pk := queue.next_review(member, after, _fewest_first(request))) is not None:
        return redirect("adjudication:review", member.project.slug, pk)
    messages.success(request, "No other review is waiting for you.")
    return redirect("adjudication:queue", member.project.slug)


@project_page(Role.ADJUDICATOR)
def review_page(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    slug = member.project.slug
    stored, adjudication = actions.open_review(member, pk)
    state, training = payload.state(member, stored, adjudication), stored.review.training
    back = reverse("training:list" if training else "adjudication:queue", args=[slug])
    plugin = {
        "module": static("adjudication/main.js"),
        "state": to_builtins(state),
        "api": reverse("adjudication:api_review", args=[slug, pk]),
        "next": back if training else f"{reverse('adjudication:next', args=[slug])}?after={pk}",
    }
    context = {"back": back, "training": training}
    return editor_page(request, member, state["gold"], [plugin], "adjudication/review.html", context)


@require_POST
@project_page(Role.LEAD)
def set_policy(request: HttpRequest, member: Member) -> HttpResponse:
    policy = request.POST.get("policy")
    gold.set_policy(member.project, policy == "majority", policy == "weighted")
    return redirect("adjudication:queue", member.project.slug)


@require_POST
@project_page(Role.ADJUDICATOR)
def finish_settled(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect("web:job", member.project.slug, bulk.start_finishing(member).pk)


class RuleForm(forms.Form):
    dispute = forms.ChoiceField()
    type = forms.ChoiceField(required=False)
    take = forms.ChoiceField()

    def __init__(self, project: Project, data: object = None, initial: dict[str, str] | None = None) -> None:
        super().__init__(data, initial=initial)  # type: ignore[arg-type]
        self.project = project
        names = project.sets.filter(kind="annotator").order_by("by").values_list("by", flat=True).distinct()
        takes = [(f"annotator:{name}", f"the version by {name}") for name in names]
        unfit = () if project.scheme.spans else ("shorter", "longer")
        takes[:0] = [(take, title) for take, title in TAKE_TITLES.items() if take not in unfit]
        types = [("", "any type"), *((kind.name, kind.title or kind.name) for kind in project.scheme.spans)]
        kinds = [(kind, kind) for kind in kinds_under(project.scheme)]
        self.fields["dispute"] = forms.ChoiceField(choices=kinds, initial="boundary")
        self.fields["take"] = forms.ChoiceField(choices=takes)
        self.fields["type"] = forms.ChoiceField(choices=types, required=False)

    def rule(self) -> Rule | None:
        if self.is_valid():
            take, _, annotator = self.cleaned_data["take"].partition(":")
            try:
                return bulk.rule_for(self.project, **{**self.cleaned_data, "take": take, "annotator": annotator})
            except Refusal as refusal:
                self.add_error(None, str(refusal))
        return None


@project_page(Role.ADJUDICATOR)
def rules_page(request: HttpRequest, member: Member, pk: int | None = None) -> HttpResponse:
    """With `pk`, also the job that previews, applies or undoes a rule."""
    project = member.project
    job = pk and get_object_or_404(project.jobs, pk=pk, by=member.name, task__startswith=bulk.TASKS)
    shown = job.arguments.get("rule", {}) if job else {}
    take = f"annotator:{shown['annotator']}" if "annotator" in shown else shown.get("take", "")
    initial = {"dispute": shown["kind"], "type": shown.get("type", ""), "take": take} if shown else {}
    form = RuleForm(project, request.POST or None, initial)
    if rule := form.rule():
        start = bulk.start_rule if "apply" in request.POST else bulk.start_preview
        return redirect("adjudication:rule_job", project.slug, start(member, rule).pk)
    context = {"form": form, "job": None if form.is_bound else job, "runs": project.rule_runs.order_by("-pk")[:100]}
    return render(request, "adjudication/rules.html", context)


@require_POST
@project_page(Role.ADJUDICATOR)
def undo_rule(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = bulk.start_undo(member, get_object_or_404(member.project.rule_runs, pk=pk))
    return redirect("adjudication:rule_job", member.project.slug, job.pk)


def _fewest_first(request: HttpRequest) -> bool:
    """The order is remembered, so that finishing a review leads to the next in the same order."""
    if "order" in request.GET:
        request.session["fewest_disputes_first"] = request.GET["order"] == "fewest"
    return bool(request.session.get("fewest_disputes_first"))
