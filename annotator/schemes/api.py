"""The scheme and the guidelines through the API."""

from typing import Any

import msgspec
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.models import Role
from annotator.schemes.changes import Proposal, propose, version
from annotator.schemes.guidelines import guidelines_of, save_guidelines
from annotator.schemes.stranded import Drop, Stranded, WouldStrand
from annotator.web.access import ProjectAPIView
from annotator.web.described import described
from annotator.web.jobs import JobSerializer
from annotator.web.rest import validated
from corpus.errors import Refusal
from corpus.scheme.definition import Scheme, to_toml
from corpus.scheme.deletions import without
from corpus.scheme.places import Place
from corpus.scheme.renames import Rename, Renaming
from corpus.scheme.templates import template


class Current(msgspec.Struct):
    version: str
    scheme: Scheme


class Change(msgspec.Struct, forbid_unknown_fields=True):
    version: str = ""
    renames: tuple[Rename, ...] = ()
    scheme: Scheme | None = None
    delete: tuple[Place, ...] = ()
    drop: tuple[Drop, ...] = ()
    template: str = ""


class Refused(msgspec.Struct):
    detail: str
    stranded: list[Stranded] = []


class SchemeView(ProjectAPIView):
    role, write_role = Role.ANNOTATOR, Role.LEAD

    @extend_schema(responses=described(Current))
    def get(self, request: Request, slug: str) -> Response:
        """The project's scheme."""
        return Response(Current(version(self.project.scheme_json), self.project.scheme))

    @extend_schema(
        request=described(Change), responses={200: described(Current), 202: JobSerializer, 400: described(Refused)}
    )
    def patch(self, request: Request, slug: str) -> Response:
        """Change the scheme: apply `renames`, replace it by `scheme` or `template`, and take out what is in `delete`.

        Renaming a part to one that exists maps it. A change that would strand annotations is refused with their counts;
        to delete them, repeat it with each place and its count in `drop`. Where counting takes long the reply is a job,
        whose result has `changed` or `stranded`. With `version`, a scheme that has changed since is left alone.
        """
        try:
            change = msgspec.convert(request.data, Change)
        except msgspec.ValidationError as error:
            raise Refusal(f"The change is not valid: {error}.") from None
        try:
            job = propose(self.member, _proposal(self.project.scheme, change))
        except WouldStrand as refusal:
            return Response(Refused(str(refusal), refusal.found), status=400)
        return Response(JobSerializer(job).data, status=202) if job else self.get(request, slug)


def _proposal(old: Scheme, change: Change) -> Proposal:
    renaming = Renaming(old, change.renames)
    if change.template and change.scheme:
        raise Refusal("Give a scheme or a template, not both.")
    new = template(change.template).scheme if change.template else change.scheme or renaming.scheme()
    for place in change.delete:
        if not place.exists(old):
            raise Refusal(f"The scheme does not have {place.in_words(old)}.")
    if deleted := [renaming.place(place) for place in change.delete if not renaming.merges(place)]:
        new = without(new, deleted)
    return Proposal(change.renames, new, change.drop, change.version)


class SchemeFileView(ProjectAPIView):
    role = Role.ANNOTATOR

    @extend_schema(responses={(200, "application/toml"): OpenApiTypes.STR}, operation_id="scheme_file")
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The scheme as a TOML file."""
        headers = {"Content-Disposition": content_disposition_header(True, f"{slug}-scheme.toml")}
        return HttpResponse(to_toml(self.project.scheme), "application/toml; charset=utf-8", headers=headers)


class GuidelinesSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(
        allow_blank=True, trim_whitespace=False, help_text="Markdown. An empty text brings the default back."
    )


class GuidelinesView(ProjectAPIView):
    role, write_role = Role.ANNOTATOR, Role.LEAD
    serializer_class = GuidelinesSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The project's guidelines."""
        return Response({"text": guidelines_of(self.project)})

    def put(self, request: Request, slug: str) -> Response:
        """Replace the guidelines."""
        save_guidelines(self.project, validated(GuidelinesSerializer, request.data)["text"])
        return self.get(request, slug)
