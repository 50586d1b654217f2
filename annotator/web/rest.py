"""How the API checks requests, and renders and pages its replies and refusals."""

from typing import Any

import msgspec
from rest_framework import pagination, renderers, serializers
from rest_framework.response import Response
from rest_framework.schemas.inspectors import ViewInspector

from corpus.errors import Conflict, Refusal, Unconfirmed


class JSONRenderer(renderers.JSONRenderer):
    """Renders annotation values as they are, with no serializer in between."""

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        # What msgspec does not know are Django's lazy strings and the framework's error strings.
        return b"" if data is None else msgspec.json.encode(data, enc_hook=lambda text: "".join(str(text)))


class Undescribed(ViewInspector):
    """What `extend_schema` builds on. The rest loads many libraries, so `openapi.Generator` adds it when asked."""

    method_mapping: dict[str, str] = {}


class Pagination(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


def validated(kind: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    serializer = kind(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def api_exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Unconfirmed):
        return Response({"detail": f"{error} To go ahead, ask again with `confirm` set to true."}, status=409)
    if isinstance(error, Refusal):
        return Response({"detail": str(error)}, status=409 if isinstance(error, Conflict) else 400)
    from rest_framework.views import exception_handler  # which imports this module

    return exception_handler(error, context)
