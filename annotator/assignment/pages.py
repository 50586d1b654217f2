"""The pages on which a lead hands out and moves work."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotator.accounts.models import Member, Role
from annotator.assignment import assignments, deals, open_rounds, reassignment, rounds, undoing
from annotator.assignment.forms import HandOverForm, OpenRoundForm, RoundForm, RoundNameForm, chosen_ids, chosen_member
from annotator.dashboard.progress import progress
from annotator.web.access import project_page
from annotator.web.wording import counted
from annotator.workflow import steps
from corpus.errors import Refusal

USUAL_SIZE = 50  # of a round in two stages, which keeps everyone waiting until its last sentence is labelled


@project_page(Role.LEAD)
def page(request: HttpRequest, member: Member) -> HttpResponse:
    project, chosen = member.project, chosen_ids(request.GET, "review")
    active = list(project.members.filter(active=True).order_by("name"))
    annotators = [each for each in active if each.role == Role.ANNOTATOR]
    enough = len(annotators) >= project.annotators_per_review
    people = annotators if enough else [*annotators, member]
    initial = {"people": people, "per_review": project.annotators_per_review}
    if project.annotators_per_review > 1 and project.scheme.can_gate and not chosen:
        initial["size"] = USUAL_SIZE
    form = RoundForm(project, request.POST or None, initial=initial)
    if form.is_valid():
        try:
            return _report(request, member, rounds.hand_out(member, form.round(chosen)).notes)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {
        "form": form,
        "chosen": len(chosen),
        "now": progress(project, pace=False),
        "members": active,
        "marked": rounds.marked_for_training(project).count(),
        "started": undoing.started_rounds(project),
        "topics": rounds.topics(project),
        "job": deals.under_way(project),
    }
    return render(request, "assignment/page.html", context)


@project_page(Role.LEAD)
def open_round(request: HttpRequest, member: Member) -> HttpResponse:
    project, chosen = member.project, chosen_ids(request.GET, "review")
    form = OpenRoundForm(project, request.POST or None, initial={"per_review": project.annotators_per_review})
    if form.is_valid():
        try:
            return _report(request, member, open_rounds.open_round(member, form.round(chosen), form.terms())[1])
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    counts = {state: project.reviews.filter(status=state).count() for state in ("new", "gold")}
    context = {"form": form, "chosen": len(chosen), "topics": rounds.topics(project), **counts}
    return render(request, "assignment/open.html", context)


@require_POST
@project_page(Role.LEAD)
def close_round(request: HttpRequest, member: Member) -> HttpResponse:
    name = _round_name(request)
    freed = open_rounds.close(member.project, name)
    messages.success(request, f"{name} is closed, and {counted(freed, 'review')} can be handed out again.")
    return redirect("assignment:page", member.project.slug)


@require_POST
@project_page(Role.LEAD)
def open_early(request: HttpRequest, member: Member) -> HttpResponse:
    opened = reassignment.open_early(member.project, _round_name(request))
    messages.success(request, f"The expression stage is open on {counted(opened, 'review')}.")
    return redirect("assignment:page", member.project.slug)


@require_POST
@project_page(Role.LEAD)
def undo_round(request: HttpRequest, member: Member) -> HttpResponse:
    name = _round_name(request)
    count = rounds.take_back(member, name)
    messages.success(request, f"{name} is undone, and {counted(count, 'review')} can be handed out again.")
    return redirect("assignment:page", member.project.slug)


@require_POST
@project_page(Role.LEAD)
def hand_over(request: HttpRequest, member: Member) -> HttpResponse:
    form = HandOverForm(member.project, request.POST)
    if not form.is_valid():
        raise Refusal("Choose whose reviews to move, and members of the project to get them.")
    return _report(request, member, reassignment.hand_over(member, **form.cleaned_data).notes)


@require_POST
@project_page(Role.LEAD)
def start_alone(request: HttpRequest, member: Member) -> HttpResponse:
    rounds.start_alone(member)
    return redirect("editor:continue", member.project.slug)


@require_POST
@project_page(Role.LEAD)
def change_assignment(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    row = get_object_or_404(member.project.sets, kind="annotator", pk=pk)
    action = request.POST.get("action")
    if action == "withdraw":
        assignments.withdraw(member, row)
        messages.success(request, f"{row.by} is taken off this review. Their work is kept.")
    elif action in ("reopen", "reopen sentences"):
        steps.reopen(member, row.pk, None if action == "reopen" else "sentence")
        messages.success(request, f"The review is back with {row.by}.")
    else:
        new = reassignment.reassign(member, row, chosen_member(request.POST, member))
        messages.success(request, f"{new.by} takes over from {row.by}, whose work is kept.")
    return redirect("projects:review", member.project.slug, row.review_id)


def _round_name(request: HttpRequest) -> str:
    form = RoundNameForm(request.POST)
    if not form.is_valid():
        raise Refusal("There is no such round.")
    return str(form.cleaned_data["name"])


def _report(request: HttpRequest, member: Member, notes: list[str]) -> HttpResponse:
    for position, note in enumerate(notes):
        messages.add_message(request, messages.WARNING if position else messages.SUCCESS, note)
    return redirect("assignment:page", member.project.slug)
