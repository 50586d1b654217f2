from collections import Counter
from typing import Any

import msgspec
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from rest_framework.serializers import Serializer

from annotator.accounts.models import Member, Role
from annotator.transfer import exports, imports, jobs, uploads
from annotator.transfer.api import check_size
from annotator.transfer.serializers import ExportSerializer, ImportSerializer, UploadSerializer
from annotator.web.access import project_page
from annotator.workflow import blindness
from corpus.errors import Refusal
from corpus.formats import choices
from corpus.formats.findings import Finding
from corpus.formats.options import Columns, Options
from corpus.formats.registry import DATASET, FORMATS, READERS
from corpus.formats.summary import Summary
from corpus.jobs.models import Job
from corpus.languages import names
from corpus.store import metadata
from corpus.store.staging import scheme_after

ENCODINGS = {
    "": "UTF-8, UTF-16 or Windows-1252",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "latin_1": "Latin-1",
    "mac_roman": "Mac Roman",
    "gb18030": "Chinese (GB 18030)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
    "utf_16_le": "UTF-16 with no byte-order mark",
}


@project_page(Role.LEAD)
def import_page(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        check_size(request)
        data = request.POST.copy()
        data.update(request.FILES)  # type: ignore[arg-type]
        form = UploadSerializer(data=data)
        _validate(form)
        job = jobs.upload_as_before(member, form.validated_data["pieces"], Options(**form.changes()))
        return redirect("transfer:import_job", member.project.slug, job.pk)
    context = {
        "earlier": jobs.imports(member).exclude(task=jobs.PREVIEW).filter(receipt=None)[:8],
        "receipts": Paginator(jobs.receipts(member.project), 10).get_page(request.GET.get("page")),
        "limit": uploads.MAX_UPLOAD_SIZE,
        "too_large": uploads.TOO_LARGE,
    }
    return render(request, "transfer/import.html", context)


@project_page(Role.LEAD)
def import_job(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = get_object_or_404(jobs.imports(member), pk=pk)
    if request.method == "POST":
        form = ImportSerializer(data=_with_sets(request.POST))
        _validate(form)
        job = jobs.again(member, job, _changes(job, form.changes()), form.ownership())
        return redirect("transfer:import_job", member.project.slug, job.pk)
    context: dict[str, Any] = {"job": job}
    if job.state == Job.State.DONE and job.task == jobs.PREVIEW:
        return render(request, "transfer/preview.html", context | _preview(member, job))
    if job.state == Job.State.DONE:
        context["done"] = done = msgspec.convert(job.result, imports.Imported)
        context |= _counts(done.summary) | {"receipt": jobs.receipts(member.project).filter(job=job).first()}
    return render(request, "transfer/imported.html", context)


def _changes(job: Job, posted: dict[str, Any]) -> dict[str, Any]:
    """The form sends all that it shows. Only what the lead changed is a choice; the rest is still recognised."""
    options = jobs.options_of(job)
    columns = msgspec.convert(job.result.get("columns") or {"names": []}, Columns)
    roles = {
        "text_column": columns.texts,
        "id_column": columns.id,
        "topic_column": columns.topic,
        "annotator_column": columns.annotator,
        "label_column": columns.label,
        "rater_columns": columns.raters,
    }
    shown = msgspec.structs.asdict(options) | roles | {"sheet": columns.sheet}
    changes = {key: value for key, value in posted.items() if value != shown[key]}
    is_respelt = "encoding" in changes and not "".join(columns.names).isascii()
    if changes.keys() & {"format", "sheet"} or is_respelt:
        # The columns that were chosen belong to the table as it was read before.
        return {key: getattr(Options(), key) for key in roles} | changes
    if "rater_columns" in changes:
        return changes | {"format": "ratings", "annotator_column": "", "label_column": None}
    return changes


def _with_sets(posted: QueryDict) -> dict[str, Any]:
    """The form's fields, with its rows of sets gathered as the API takes them."""
    sets = {}
    for found, name, kind, finished in zip(*map(posted.getlist, ("set", "name", "kind", "stages")), strict=False):
        if kind in ("person", "model") and not name.strip():
            raise Refusal(f"Give a name for the work that the files call “{found}”.")
        sets[found] = {"name": {"gold": "gold", "skip": ""}.get(kind, name), "model": kind == "model"}
        if finished:
            sets[found]["finished"] = finished
    lists = {name: posted.getlist(name) for name in ("text_column", "rater_columns") if name in posted}
    return {**posted.dict(), **lists, "sets": sets}


def _preview(member: Member, job: Job) -> dict[str, Any]:
    preview, project = msgspec.convert(job.result, imports.Preview), member.project
    scheme = scheme_after(project, preview.scheme or project.scheme)
    titles = {name: FORMATS[name].title for name in READERS}
    return _counts(preview.summary) | {
        "preview": preview,
        "options": jobs.options_of(job),
        "new": preview.summary.reviews - preview.present,
        "recalled": job.result.get("recalled"),
        "matched": FORMATS[preview.format].rows if preview.format else False,
        "format_title": titles.get(preview.format),
        "formats": titles,
        "encodings": ENCODINGS,
        "languages": names.titles(),
        "found_languages": Counter(preview.summary.languages).most_common(),
        "new_scheme": scheme if scheme != project.scheme else None,
        "unknown_types": sorted((preview.scheme or scheme).types.keys() - scheme.types.keys()),
        "members": list(project.members.values_list("name", flat=True)),
    }


def _counts(summary: Summary) -> dict[str, Any]:
    sets = sorted(summary.sets.values(), key=lambda each: (each.kind, each.by))
    spans, links = sum(each.spans for each in sets), sum(each.links for each in sets)
    tiles = {"review": summary.reviews, "sentence": summary.sentences}
    overall, implicit = sum(each.review_labels for each in sets), sum(each.implicit for each in sets)
    marked = {"token": summary.tokens, "review label": overall, "span": spans, "implicit span": implicit, "link": links}
    return {"sets": sets, "tiles": tiles | {noun: number for noun, number in marked.items() if number}}


@project_page(Role.LEAD)
def export_page(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        form = ExportSerializer(data=request.POST)
        _validate(form)
        return redirect("transfer:export_job", member.project.slug, jobs.export(member, form.selection()).pk)
    likely, others = choices.offered(member.project.scheme)
    published = jobs.exports(member).filter(arguments__selection__to=DATASET).first()
    context = {
        "publication": published.arguments["selection"].get("publication") if published else None,
        "columns": metadata.columns(member.project),
        "likely": {name: FORMATS[name] for name in likely},
        "others": {name: FORMATS[name] for name in others},
        "names": exports.names(member.project),
        "reviews": member.project.reviews.count(),
        "closed": blindness.unfinished_sets(member).count(),
        "earlier": jobs.exports(member)[:8],
    }
    return render(request, "transfer/export.html", context)


@project_page(Role.LEAD)
def export_job(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = get_object_or_404(jobs.exports(member), pk=pk)
    context: dict[str, Any] = {"job": job}
    if job.state == Job.State.DONE:
        context["findings"] = msgspec.convert(job.result["findings"], list[Finding])
        context["file"] = member.project.files.filter(pk=job.result["file"]).first()
    return render(request, "transfer/exported.html", context)


def _validate(form: Serializer[Any]) -> None:
    if not form.is_valid():
        field, errors = next(iter(form.errors.items()))
        message = errors[0] if isinstance(errors, list) else "a value is too long or not among the choices."
        raise Refusal(message if field == "non_field_errors" else f"{field}: {message}")
