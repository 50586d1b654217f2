"""Answers plainly, on every route, to requests that no database can take and to a database that is away or full."""

import logging
from collections.abc import Callable, Mapping, Sequence

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation, TooManyFieldsSent, TooManyFilesSent
from django.db import DataError, Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from corpus.jobs import outages

NUL = "Text cannot hold the NUL character."
log = logging.getLogger(__name__)


class FailureMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            return _screen(request)
        except (OSError, Error, SuspiciousOperation) as error:  # Django offers us only the errors of views
            if reply := reply_to(request, error):
                return reply
            raise

    def process_view(
        self, request: HttpRequest, view: Callable[..., object], args: Sequence[object], parts: Mapping[str, object]
    ) -> HttpResponse | None:
        if any(isinstance(part, int) and part >= 2**63 for part in parts.values()):
            return page(request, 404, "Not found", "There is nothing with that number.")
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return reply_to(request, error)


def reply_to(request: HttpRequest, error: Exception) -> HttpResponse | None:
    if reason := outages.outage(error):
        log.error("%s %r: %s", request.method, request.path, " ".join(str(error).split()))
        if reason == outages.FULL:
            return page(request, 507, "The disk is full", reason)
        return page(request, 503, "The database is away", reason)
    if isinstance(error, RequestDataTooBig):
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20
        return page(request, 400, "That cannot be done", f"Apart from files, a request holds at most {limit} MB.")
    if isinstance(error, TooManyFieldsSent | TooManyFilesSent):
        return page(request, 400, "That cannot be done", "The request has too many fields or files.")
    if isinstance(error, DataError) or (isinstance(error, OverflowError) and "SQLite" in str(error)):
        log.warning("%s %r: %s", request.method, request.path, error)
        return page(request, 400, "That cannot be done", "A value is too large or too long to be stored.")
    return None


def _screen(request: HttpRequest) -> HttpResponse | None:
    fields = list(request.GET.lists())
    # The API reads its own bodies, and only once it knows who is asking.
    if request.method == "POST" and not is_api(request):
        length = str(request.META.get("CONTENT_LENGTH"))
        if length.isdecimal() and int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and request.user.is_anonymous:
            return page(request, 403, "Not signed in", "Sign in, then upload the files again.")
        fields += request.POST.lists()
    if "\0" in request.path or any("\0" in text for name, values in fields for text in (name, *values)):
        return page(request, 400, "That cannot be done", NUL)
    return None


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def page(request: HttpRequest, status: int, title: str, reason: str) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": reason}, status=status)
    # Rendered without the request, whose user is in the database.
    html = render_to_string("operations/failure.html", {"title": title, "reason": reason})
    return HttpResponse(html, status=status)
