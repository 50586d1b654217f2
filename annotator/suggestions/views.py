from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotator.accounts.models import Member, Role
from annotator.suggestions import held_out, inventory, learning, lexicon_comparison, rest, spending
from annotator.suggestions.forms import SettingsForm
from annotator.web.access import project_page
from corpus.lexicon.entries import SUBJECTIVE
from corpus.scheme.definition import Scheme
from corpus.scheme.titles import attribute_titles, role_titles, title_of, type_titles


@project_page(Role.LEAD)
def settings_page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    row = learning.suggester(project)
    form = SettingsForm(request.POST if request.method == "POST" else None, row, learning.imported_models(project))
    if form.is_valid():
        chosen = form.cleaned_data
        confirm = "confirm" in request.POST
        learning.choose(project, member.name, chosen["mode"], chosen["engine"], chosen.get("model"), confirm)
        messages.success(request, "Saved. It applies to each review that is opened from now on.")
        return redirect("suggestions:settings", project.slug)
    training = learning.shown_training(project, row.engine)
    context = {
        "form": form,
        "training": training,
        "problem": learning.problem(project, row.engine),
        "outdated": training and not training.fits(project),
        "scores": training and training.scores and _titled(project.scheme, training.scores),
        "job": learning.latest_job(project),
        "least": {"reviews": held_out.FOLDS, "labels": held_out.MIN_LABELS, "right": held_out.MIN_RIGHT},
        "models": inventory.entries(member),
        "llm": spending.statement(project),
        "rest": rest.extent(project),
        "labelling": learning.latest_job(project, learning.LABELLING),
    }
    return render(request, "suggestions/settings.html", context)


@require_POST
@project_page(Role.LEAD)
def label_rest(request: HttpRequest, member: Member) -> HttpResponse:
    if "stop" in request.POST:
        rest.stop(member.project)
    else:
        rest.start(member.project, member.name, "again" in request.POST, "confirm" in request.POST)
    return redirect(reverse("suggestions:settings", args=[member.project.slug], fragment="rest"))


@require_POST
@project_page(Role.LEAD)
def train(request: HttpRequest, member: Member) -> HttpResponse:
    learning.train_now(member.project, member.name, "confirm" in request.POST)
    return redirect("suggestions:settings", member.project.slug)


@project_page(Role.LEAD)
def lexicon_page(request: HttpRequest, member: Member) -> HttpResponse:
    query = request.GET.get("q", "")
    context = {"query": query, "terms": lexicon_comparison.look_up(query), "threshold": SUBJECTIVE}
    return render(request, "suggestions/lexicon.html", context)


@project_page(Role.LEAD)
def comparison_page(request: HttpRequest, member: Member) -> HttpResponse:
    found, verdict = lexicon_comparison.compare(member), request.GET.get("verdict", "")
    counts = Counter[str]()
    for each in found:
        counts[each.verdict] += each.count
    shown = [each for each in found if each.verdict == verdict] if verdict in lexicon_comparison.VERDICTS else found
    context = {
        "total": counts.total(),
        "verdicts": [(key, title, counts[key]) for key, title in lexicon_comparison.VERDICTS.items()],
        "verdict": verdict,
        "page": Paginator(shown, 50).get_page(request.GET.get("page")),
    }
    return render(request, "suggestions/comparison.html", context)


def _titled(scheme: Scheme, scores: dict[str, Any]) -> dict[str, Any]:
    """The scores under the titles that the scheme gives its parts."""
    review = {f"{each.name} of reviews": f"Whole review · {title_of(each)}" for each in scheme.review}
    titles = {"span": type_titles(scheme), "link": role_titles(scheme), "value": attribute_titles(scheme) | review}
    return scores | {
        part: [row | {"title": titles[row.get("kind", "value")].get(row["name"], row["name"])} for row in scores[part]]
        for part in ("matches", "values")
    }
