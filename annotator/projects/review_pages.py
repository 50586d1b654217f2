"""The list of reviews, and the page of one. They show who has got how far, and never what they marked."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotator.accounts.models import Member, Role
from annotator.assignment import deals, reassignment
from annotator.assignment.forms import chosen_ids, chosen_member
from annotator.projects import review_list
from annotator.projects.forms import ReviewFilter
from annotator.web.access import project_page
from annotator.web.openings import openings
from annotator.web.wording import counted
from annotator.workflow import blindness, gateway
from corpus.errors import Refusal
from corpus.models import Edit

PAGE_SIZE = 50


@project_page(Role.LEAD)
def reviews(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, ReviewFilter(request.GET)
    if request.method == "POST":
        return _act_on_chosen(request, member)
    form.is_valid()  # a filter that makes no sense is left out
    page = Paginator(review_list.matching(project, **form.cleaned_data), PAGE_SIZE).get_page(request.GET.get("page"))
    page.object_list = list(review_list.listed(project, page))
    texts = openings(review.pk for review in page)
    closed = blindness.closed_ids(member, list(texts))
    for review in page:
        review.opening, review.blind = texts[review.pk], review.pk in closed
    context = {
        "page": page,
        "form": form,
        "filtered": any(form.cleaned_data.values()),
        "rounds": sorted(project.reviews.exclude(round="").values_list("round", flat=True).distinct()),
        "names": sorted(project.sets.filter(kind="annotator").values_list("by", flat=True).distinct()),
    }
    return render(request, "projects/reviews.html", context)


def _act_on_chosen(request: HttpRequest, member: Member) -> HttpResponse:
    action, ids = request.POST.get("action"), chosen_ids(request.POST, "review")
    if not ids:
        raise Refusal("Tick some reviews first.")
    if action in ("exclude", "include"):
        changed = reassignment.exclude(member.project, ids, action == "exclude")
        messages.success(request, f"{counted(changed, 'review')} {action}d.")
        return redirect(request.get_full_path())
    return redirect(reverse("assignment:page", args=[member.project.slug], query={"review": ids}))


@project_page(Role.LEAD)
def review(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    project = member.project
    row = get_object_or_404(review_list.listed(project, [pk]))
    if request.method == "POST":
        if (action := request.POST.get("action")) in ("exclude", "include"):
            reassignment.exclude(project, [pk], action == "exclude")
        else:
            reassignment.add_annotator(project, row, chosen_member(request.POST, member))
        return redirect("projects:review", project.slug, pk)
    active = list(project.members.filter(active=True).order_by("name"))
    barred = deals.barred(project, active, project.reviews.filter(pk=pk)).get(pk, set())
    row.blind = bool(blindness.closed_ids(member, [pk]))
    sets = blindness.own_sets(member) if row.blind else project.sets.filter(kind="annotator")
    moves = Edit.objects.filter(set__in=sets.filter(review=pk), changes=[])
    context = {
        "review": row,
        "meta": gateway.metadata(member, [row])[pk].items(),
        "free": [each for each in active if each.pk not in barred],
        "seen_by": row.seen.order_by("member__name").values_list("member__name", flat=True),
        "log": moves.exclude(action="edit").order_by("-pk").values("at", "by", "action", "set__by")[:30],
    }
    return render(request, "projects/review.html", context)
