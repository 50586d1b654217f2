import json
from tempfile import TemporaryFile
from typing import BinaryIO, cast

from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.transfer import exports, jobs, uploads
from annotator.transfer.models import Receipt
from annotator.transfer.serializers import ExportSerializer, ImportSerializer, ReceiptSerializer, UploadSerializer
from annotator.web.access import ProjectAPIView
from annotator.web.jobs import JobSerializer, started
from annotator.workflow import blindness
from corpus.errors import Refusal
from corpus.formats.options import Options
from corpus.jobs.models import Job


def check_size(request: HttpRequest | Request) -> None:
    if int(request.META.get("CONTENT_LENGTH") or 0) > uploads.MAX_UPLOAD_SIZE:
        raise Refusal(uploads.TOO_LARGE)


class ImportsView(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = JobSerializer
    queryset = Job.objects.none()

    def get_queryset(self) -> QuerySet[Job]:
        return jobs.imports(self.member)

    def get(self, request: Request, slug: str) -> Response:
        """Your previews and imports, newest first."""
        return self.list(request)

    @extend_schema(request={"multipart/form-data": UploadSerializer}, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Upload files and import them, or preview them. Follow the job for the result."""
        check_size(request)
        form = UploadSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        pieces = form.validated_data["pieces"]
        return started(jobs.upload(self.member, pieces, Options(**form.changes()), form.ownership()))


class ImportView(ProjectAPIView):
    @extend_schema(operation_id="imports_continue", request=ImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Import the files of an earlier preview or import, or preview them again with other options."""
        earlier = get_object_or_404(jobs.imports(self.member), pk=pk)
        form = ImportSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        return started(jobs.again(self.member, earlier, form.changes(), form.ownership()))


class ReceiptsView(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = ReceiptSerializer
    queryset = Receipt.objects.none()

    def get_queryset(self) -> QuerySet[Receipt]:
        return jobs.receipts(self.project)

    def get(self, request: Request, slug: str) -> Response:
        """The imports that changed the project, newest first. To undo one, send its id to `deletions/`."""
        return self.list(request)


class ExportsView(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = JobSerializer
    queryset = Job.objects.none()

    def get_queryset(self) -> QuerySet[Job]:
        return jobs.exports(self.member)

    def get(self, request: Request, slug: str) -> Response:
        """Your exports, newest first."""
        return self.list(request)

    @extend_schema(request=ExportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start an export. The job's result says what was left out, and its file is the export."""
        form = ExportSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        return started(jobs.export(self.member, form.selection()))


class DownloadView(ProjectAPIView):
    @extend_schema(parameters=[ExportSerializer], responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """Export in one call. If anything was left out, the header `Opinionate-Left-Out` counts it, as JSON."""
        form = ExportSerializer(data=request.query_params)
        form.is_valid(raise_exception=True)
        chosen = form.selection()
        export = exports.Export(self.project, self.member, chosen)
        response: HttpResponseBase
        if chosen == exports.Selection() and not blindness.unfinished_sets(self.member).exists():
            # Nothing will be left out, so the header need not wait for the end.
            response = StreamingHttpResponse(export.lines())
        else:
            out = cast(BinaryIO, TemporaryFile())  # noqa: SIM115 (the response closes it)
            losses = export.write(out)
            out.seek(0)
            response = FileResponse(out)
            response.block_size = 2**18
            if told := {finding.message[:200]: finding.count for finding in [*export.findings, *losses][:20]}:
                response["Opinionate-Left-Out"] = json.dumps(told)
        name = "".join(filter(str.isprintable, chosen.file_name(self.project)))
        response["Content-Type"] = "application/octet-stream"
        response["Content-Disposition"] = content_disposition_header(True, name) or ""
        return response
