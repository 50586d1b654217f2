"""The editor's page. It carries its first set, so that the text shows without a further request."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from annotator.accounts.models import Member, Role
from annotator.editor import assets, own_reviews
from annotator.editor.api import parsed
from annotator.editor.outboxes import outbox_of
from annotator.editor.payloads import AnnotationSet, OwnFilters, Start
from annotator.editor.sets import full_rule, open_set
from annotator.schemes.guidelines import definitions_of, guidelines_of
from annotator.web.access import project_page
from annotator.web.tags import lang
from annotator.workflow import blindness, pool, steps
from corpus.scheme.attributes import as_text

FIRST_SENTENCES = 25
REVIEWS_A_PAGE = 50


def editor_page(
    request: HttpRequest,
    member: Member,
    set_id: int,
    plugins: Sequence[Mapping[str, Any]] = (),
    template: str = "editor/page.html",
    context: Mapping[str, Any] | None = None,
) -> HttpResponse:
    """The editor on one set. Another area passes its own plug-ins, and a template that extends the editor's."""
    scheme, opened = member.project.scheme, open_set(member, set_id)
    start = Start(
        **msgspec.structs.asdict(outbox_of(member)),
        set=opened,
        scheme=scheme,
        rule=full_rule(scheme),
        plugins=[dict(plugin) for plugin in plugins],
        name=member.name,
        leads=member.leads,
    )
    inline, policy = assets.inline()
    data = {
        "start": msgspec.to_builtins(start),
        "set": opened,
        "first_sentences": _first_sentences(opened),
        "inline": inline,
    }
    response = render(request, template, {**data, **(context or {})})
    response["Content-Security-Policy"] = policy
    add_never_cache_headers(response)
    return response


@project_page(Role.ANNOTATOR)
def set_page(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return editor_page(request, member, pk)


@project_page(Role.ANNOTATOR)
def continue_work(request: HttpRequest, member: Member) -> HttpResponse:
    if (pk := steps.go_on(member)) is not None:
        return redirect("editor:set", member.project.slug, pk)
    if blindness.own_sets(member).filter(step="waiting", review__excluded=False).exists():
        messages.info(request, "Your sentences are labelled. The expression stage opens once everyone's are.")
    elif not pool.prospect(member).below_pass_mark:
        messages.success(request, "You have no reviews left to annotate.")
    return redirect("dashboard:overview", member.project.slug)


@project_page(Role.ANNOTATOR)
def reviews(request: HttpRequest, member: Member) -> HttpResponse:
    filters = parsed(OwnFilters, request.GET)
    page = Paginator(own_reviews.chosen(member, filters), REVIEWS_A_PAGE).get_page(request.GET.get("page"))
    scheme = member.project.scheme
    listed = own_reviews.listed(member, page)
    context = {
        "page": page,
        "scheme": scheme,
        "reviews": [(review, [as_text(review.label.get(each.name)) for each in scheme.review]) for review in listed],
        "filters": filters,
        "filtered": filters != OwnFilters(),
        "states": {name: title for name, (title, _) in own_reviews.STATES.items()},
    }
    return render(request, "editor/reviews.html", context)


@project_page(Role.ANNOTATOR)
def guidelines(request: HttpRequest, member: Member) -> HttpResponse:
    context = {"guidelines": guidelines_of(member.project), "definitions": definitions_of(member.project.scheme)}
    return render(request, "editor/guidelines.html", context)


def _first_sentences(opened: AnnotationSet) -> SafeString:
    """A screenful of plain text to read while the scripts load, spaced as they will draw it."""
    roomy = opened.open if opened.editable and opened.step != "sentence" else ()
    language = lang(opened.language)
    return format_html_join(
        "",
        '<div class="sentence"><span class="ordinal">{}</span><p class="wording early {}" {}>{}</p></div>',
        [
            (position + 1, "roomy" if position in roomy else "", language, opened.text[each.start : each.end])
            for position, each in enumerate(opened.sentences[:FIRST_SENTENCES])
        ],
    )
