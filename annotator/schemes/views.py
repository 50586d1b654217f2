"""The pages on which a lead reads and changes the scheme, and on which everyone reads the guidelines."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import Any

import msgspec
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from msgspec.structs import asdict, replace

from annotator.accounts.models import Member, Role
from annotator.schemes import catch_up, changes
from annotator.schemes.changes import Proposal, propose, version
from annotator.schemes.forms import RATING, AttributeForm, LinkForm, PartForm, TypeForm
from annotator.schemes.guidelines import definitions_of, guidelines_of, save_guidelines
from annotator.schemes.stranded import Drop, Stranded, WouldStrand
from annotator.web.access import project_page
from corpus.errors import Refusal
from corpus.scheme.attributes import Condition, values_of
from corpus.scheme.definition import REVIEW, SENTENCE, Scheme, Shortcut, from_toml, to_toml
from corpus.scheme.deletions import pruned, without
from corpus.scheme.places import Place, attributes_of, links_of
from corpus.scheme.renames import Rename, Renaming
from corpus.scheme.templates import template, template_behind, templates

BETWEEN = "\t"  # the values of a key that gives several, as one option on the page


@project_page(Role.ANNOTATOR)
def guidelines(request: HttpRequest, member: Member) -> HttpResponse:
    context = {"text": guidelines_of(member.project), "definitions": definitions_of(member.project.scheme)}
    return render(request, "schemes/guidelines.html", context)


@project_page(Role.LEAD)
def edit_guidelines(request: HttpRequest, member: Member) -> HttpResponse:
    context = {"text": request.POST.get("text", guidelines_of(member.project))}
    context["version"] = version(member.project.guidelines)
    if "HX-Request" in request.headers:
        return render(request, "schemes/preview.html", context)
    if request.method == "POST":
        try:
            if request.POST.get("version", context["version"]) != context["version"]:
                raise Refusal("Someone has changed the guidelines meanwhile. Save again to replace theirs with yours.")
            save_guidelines(member.project, context["text"])
            messages.success(request, "The guidelines are saved.")
            return redirect("schemes:guidelines", member.project.slug)
        except Refusal as refusal:
            messages.error(request, str(refusal))
    return render(request, "schemes/edit_guidelines.html", context)


@project_page(Role.LEAD)
def scheme_page(request: HttpRequest, member: Member) -> HttpResponse:
    if "job" in request.GET:
        return _counting(request, member, request.GET["job"])
    scheme = member.project.scheme
    sections = [
        (
            owner,
            Place(owner).title(scheme),
            scheme.types.get(owner),
            [(each, _in_words(scheme, owner, each.when)) for each in attributes_of(scheme, owner)],
            [
                (role, [Place(end).title(scheme) for end in role.to], _in_words(scheme, owner, role.when))
                for role in links_of(scheme, owner)
            ],
            [key for key in scheme.shortcuts if key.type == owner],
        )
        for owner in sorted(scheme.owners, key=lambda owner: not _is_used(scheme, owner))
    ]
    behind = catch_up.behind(member.project).count()
    return _render(request, member, "scheme", {"owners": sections, "review": REVIEW, "behind": behind})


@project_page(Role.LEAD)
def part_page(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    form_class: type[PartForm] = {"attribute": AttributeForm, "link": LinkForm, "type": TypeForm}[kind]
    data = request.POST if request.method == "POST" and "delete" not in request.POST else None
    form = form_class(member.project.scheme, request.GET.get("type", SENTENCE), request.GET.get("name", ""), data)
    if "rating" in request.GET and data is None and isinstance(form, AttributeForm):
        form.show(RATING)
    response = None
    if "delete" in request.POST:
        response = _change(request, member, list, lambda scheme: without(scheme, [form.place()]))
    elif form.is_valid():
        response = _change(request, member, form.renames, lambda scheme: pruned(form.edited(scheme)))
    return response or _render(request, member, "part", {"form": form})


@project_page(Role.LEAD)
def keys_page(request: HttpRequest, member: Member) -> HttpResponse:
    scheme = member.project.scheme
    keyed = [name for name in scheme.owners if _is_used(scheme, name)]
    keys = scheme.shortcuts
    if request.method == "POST":
        keys = tuple([key for n, name in enumerate(keyed) for key in _posted_keys(request.POST, scheme, n, name)])
        if response := _change(request, member, list, lambda scheme: replace(scheme, shortcuts=keys)):
            return response
    tables = []
    for name in keyed:
        attributes = attributes_of(scheme, name)
        # The last row is the blank one that the page copies.
        own = [*[key for key in keys if key.type == name], Shortcut("", "")]
        rows = [
            (key, [(each, BETWEEN.join(values_of(key.attrs.get(each.name)))) for each in attributes]) for key in own
        ]
        tables.append((Place(name).title(scheme), attributes, name in scheme.implicit_types, rows))
    return _render(request, member, "keys", {"tables": tables})


@project_page(Role.LEAD)
def templates_page(request: HttpRequest, member: Member) -> HttpResponse:
    name = request.POST.get("template", "")
    response = _change(request, member, list, lambda _: template(name).scheme) if request.method == "POST" else None
    context = {"templates": templates(), "current": template_behind(member.project.scheme)}
    return response or _render(request, member, "templates", context)


@project_page(Role.LEAD)
def source_page(request: HttpRequest, member: Member) -> HttpResponse:
    source = request.POST.get("source", to_toml(member.project.scheme))
    response = _change(request, member, list, lambda _: from_toml(source)) if request.method == "POST" else None
    return response or _render(request, member, "source", {"source": source})


def _is_used(scheme: Scheme, owner: str) -> bool:
    return owner in scheme.types or bool(attributes_of(scheme, owner))


def _in_words(scheme: Scheme, owner: str, condition: Condition) -> str:
    clauses = [f"{Place(owner, name).title(scheme)} is {' or '.join(values)}" for name, values in condition.items()]
    return f"when {' and '.join(clauses)}" if clauses else ""


def _posted_keys(data: QueryDict, scheme: Scheme, number: int, owner: str) -> list[Shortcut]:
    names = [each.name for each in attributes_of(scheme, owner)]
    columns = [data.getlist(f"{field}-{number}") for field in ("key", "title", *range(len(names)))]
    flags = chain(data.getlist(f"implicit-{number}"), repeat(""))
    kind = Place(owner).title(scheme) if owner in scheme.types else ""
    keys = []
    for key, title, *values, implicit in zip(*columns, flags, strict=False):
        given = {name: value.split(BETWEEN) for name, value in zip(names, values, strict=True) if value}
        attrs = {name: tuple(each) if each[1:] else each[0] for name, each in given.items()}
        spelled = ", ".join(filter(None, [kind, *chain(*given.values()), implicit and "implicit"]))
        keys.append(Shortcut("".join(key.lower().split()), title.strip() or spelled, owner, attrs, bool(implicit)))
    return [each for each in keys if each.key]


def _change(
    request: HttpRequest, member: Member, renames: Callable[[], Sequence[Rename]], edit: Callable[[Scheme], Scheme]
) -> HttpResponse | None:
    """Makes the change, or asks about what it would strand. None means that the form is shown again."""
    project = member.project
    fields = [
        (name, value) for name, values in request.POST.lists() for value in values if name != "csrfmiddlewaretoken"
    ]
    form = {"action": request.get_full_path(), "fields": fields}
    try:
        mappings, drops = _decisions(request.POST)
        renaming = Renaming(project.scheme, [*renames(), *mappings])
        proposal = Proposal(renaming.renames, edit(renaming.scheme()), drops, request.POST.get("version", ""))
        job = propose(member, proposal, form)
    except WouldStrand as refusal:
        return _ask(request, member, refusal.found, form)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return None
    if job:
        return redirect(f"{reverse('schemes:scheme', args=[project.slug])}?job={job.pk}")
    return _changed(request, member)


def _counting(request: HttpRequest, member: Member, number: str) -> HttpResponse:
    """The progress of a change that has many reviews to count, and then its outcome."""
    jobs = member.project.jobs.filter(task=changes.TASK, by=member.name)
    job = get_object_or_404(jobs, pk=number if number.isdecimal() else 0)
    if job.result.get("changed"):
        return _changed(request, member)
    if "stranded" in job.result and job.arguments["form"]:
        return _ask(request, member, msgspec.convert(job.result["stranded"], list[Stranded]), job.arguments["form"])
    return _render(request, member, "counting", {"job": job})


def _changed(request: HttpRequest, member: Member) -> HttpResponse:
    messages.success(request, "The scheme is changed.")
    return redirect("schemes:scheme", member.project.slug)


def _ask(request: HttpRequest, member: Member, found: list[Stranded], form: dict[str, Any]) -> HttpResponse:
    project = member.project
    rows = [(each, _hits_url(project.slug, each.place), _options(project.scheme, each)) for each in found]
    return _render(request, member, "stranded", {"rows": rows, "form": form})


def _hits_url(slug: str, place: Place) -> str:
    levels = {REVIEW: "review", SENTENCE: "sentence"}
    filters = {
        "level": levels.get(place.type, "span"),
        "type": None if place.type in levels else place.type,
        "attr": f"{place.attribute}={place.value}" if place.value else place.attribute,
        "link": place.link,
    }
    given = {name: value for name, value in filters.items() if value}
    return f"{reverse('search:search', args=[slug])}?{urlencode(given)}"


def _options(scheme: Scheme, stranded: Stranded) -> list[tuple[str, str]]:
    """What can become of these annotations: each option's words, and the decision that it posts."""
    place = asdict(stranded.place)
    titles = stranded.place.siblings(scheme)
    options: list[tuple[str, Place]] = [
        (f"Change them to {titles.get(name, name)}", Rename(**place, to=name)) for name in stranded.choices
    ]
    if stranded.place.attribute:
        loss = "Delete these answers and those that depend on them"
    else:
        loss = "Delete these links" if stranded.place.link else "Delete these spans and the links to them"
    options.append((loss, Drop(**place, count=stranded.count)))
    return [(words, msgspec.json.encode(decision).decode()) for words, decision in options]


def _decisions(data: QueryDict) -> tuple[list[Rename], list[Drop]]:
    try:
        given = [msgspec.json.decode(each, type=dict[str, Any]) for each in data.getlist("map") if each]
        mappings = msgspec.convert([each for each in given if "to" in each], list[Rename])
        return mappings, msgspec.convert([each for each in given if "to" not in each], list[Drop])
    except msgspec.DecodeError:
        raise Refusal("Choose what should become of each part's annotations.") from None


def _render(request: HttpRequest, member: Member, name: str, context: dict[str, Any]) -> HttpResponse:
    project = member.project
    seen = request.POST.get("version", version(project.scheme_json))
    shared = {"slug": project.slug, "scheme": project.scheme, "version": seen}
    return render(request, f"schemes/{name}.html", context | shared)
