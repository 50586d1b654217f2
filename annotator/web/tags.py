"""Template tags that every page has."""

from collections import defaultdict
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotator.accounts.models import Role
from corpus.languages import names
from corpus.scheme.titles import target_title

register = template.Library()
register.filter(target_title)

# Heading → (title, route, least role). A lead's steps stand in the order of a study.
MENU = {
    "": [
        ("Overview", "dashboard:overview", Role.ANNOTATOR),
        ("Reviews", "projects:reviews", Role.LEAD),
        ("Your reviews", "editor:reviews", Role.ANNOTATOR),
        ("Guidelines", "schemes:guidelines", Role.ANNOTATOR),
        ("Search", "search:search", Role.ANNOTATOR),
    ],
    "Set-up": [
        ("Import", "transfer:import", Role.LEAD),
        ("Scheme", "schemes:scheme", Role.LEAD),
        ("People", "accounts:people", Role.LEAD),
        ("Training", "training:list", Role.ANNOTATOR),
        ("Suggestions", "suggestions:settings", Role.LEAD),
        ("Lexicon", "suggestions:lexicon", Role.LEAD),
        ("Settings", "projects:settings", Role.LEAD),
    ],
    "Study": [
        ("Assignments", "assignment:page", Role.LEAD),
        ("Agreement", "reports:list", Role.LEAD),
        ("Adjudication", "adjudication:queue", Role.ADJUDICATOR),
    ],
    "Results": [
        ("Statistics", "statistics:page", Role.LEAD),
        ("Export", "transfer:export", Role.LEAD),
        ("Releases", "releases:list", Role.LEAD),
    ],
}
# A lead finds these under “More”.
FOLDED = {"Your reviews", "Guidelines", "Training", "Suggestions", "Lexicon", "Settings"}


@register.inclusion_tag("web/menu.html", takes_context=True)
def project_menu(context: template.Context) -> dict[str, Any]:
    request = context["request"]
    member, slug = request.member, request.member.project.slug
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for heading, entries in MENU.items():
        for title, route, role in entries:
            if member.may(role):
                # The other roles have few entries, which need no headings.
                group = "" if not member.leads else "More" if title in FOLDED else heading
                groups[group][reverse(route, args=[slug])] = title
    here = [url for links in groups.values() for url in links if request.path.startswith(url)]
    folded = groups.pop("More", {})
    return {"groups": dict(groups), "folded": folded, "current": max(here, key=len, default=None)}


@register.filter
def lang(language: str) -> SafeString:
    """The attributes of an element that holds a review's words."""
    return format_html('lang="{}" dir="{}"', language, names.direction(language))


@register.filter
def language_title(language: str) -> str:
    return names.titles().get(language, "Unknown")


@register.filter
def markdown(source: str) -> SafeString:
    """Markdown as HTML. Raw HTML stays text, unsafe links are dropped, and no image is fetched."""
    from markdown_it import MarkdownIt

    return SafeString(MarkdownIt("js-default").disable("image").render(source))
