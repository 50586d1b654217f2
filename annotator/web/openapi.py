"""How every API route is described in the OpenAPI schema."""

from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import resolve_django_path_parameter

from annotator.web.rest import Undescribed


class Described(AutoSchema, Undescribed):
    def get_tags(self) -> list[str]:
        # Nearly every path starts with a project, so what follows it names the group.
        return [self.path.removeprefix("/api/").removeprefix("projects/{slug}/").partition("/")[0] or "projects"]

    def get_summary(self) -> str:
        """The first sentence of the view's docstring."""
        return " ".join(self.get_description().split("\n\n")[0].split()).split(". ")[0].removesuffix(".")

    def _resolve_path_parameters(self, variables: list[str]) -> list[dict[str, Any]]:
        # A part with no converter is text, as Django reads it. The library would look for a model field of that name.
        return [
            resolve_django_path_parameter(self.path_regex, name, [])
            or {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in variables
        ]


class Generator(SchemaGenerator):
    def create_view(self, callback: Any, method: str, request: Any = None) -> Any:
        view = super().create_view(callback, method, request)  # type: ignore[no-untyped-call]
        extended = view.schema.__class__
        kind = Described if extended is Undescribed else type("Described", (extended, Described), {})
        self._set_schema_to_view(view, kind())  # type: ignore[no-untyped-call]
        return view
