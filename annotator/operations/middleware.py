"""Headers, a log line and compression for every reply."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

SLOW_SECONDS = 2
log = logging.getLogger(__name__)
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def content_security_policy(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        own = response.get("Content-Security-Policy")  # what a page allows besides
        response["Content-Security-Policy"] = f"{POLICY}; {own}" if own else POLICY
        return response

    return middleware


def request_log(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Slow and refused requests at `info`, and the rest at `debug`. The query may hold review text, so is left out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.monotonic()
        response = respond(request)
        taken = time.monotonic() - began
        level = logging.INFO if response.status_code >= 400 or taken > SLOW_SECONDS else logging.DEBUG
        log.log(level, "%s %r %s in %.0f ms", request.method, request.path, response.status_code, taken * 1000)
        return response

    return middleware


class Compression(GZipMiddleware):
    """Compresses static files, and text that crosses a network. On one machine, that takes longer than it saves."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith(("text/", "application/json", "image/svg"))
        is_near = not settings.PUBLIC_URL and request.META.get("REMOTE_ADDR") in ("127.0.0.1", "::1")
        helps = is_text and (not is_near or request.path.startswith(settings.STATIC_URL))
        is_whole = response.status_code == 200 and request.method != "HEAD"
        return super().process_response(request, response) if helps and is_whole else response
