"""The OpenAPI schema, and the page for browsing it."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import get_script_prefix
from django.views.decorators.http import require_safe

DESCRIPTION = (
    "Everything that the pages do. Scripts send `Authorization: Bearer TOKEN`, with a token from the account page. "
    "Requests tried on this page run as you, and change real data."
)


@cache
def openapi() -> dict[str, Any]:
    from annotator.web.openapi import Generator

    schema: dict[str, Any] = Generator().get_schema(public=True)  # type: ignore[no-untyped-call]
    schema["info"]["description"] = DESCRIPTION
    return schema


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi() | {"servers": [{"url": get_script_prefix().rstrip("/") or "/"}]})


@login_required
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "projects/api.html")
