"""Reads JSON requests, refusing what no route could store."""

from collections.abc import Mapping
from typing import IO, Any

import msgspec
from rest_framework import parsers
from rest_framework.exceptions import ParseError

from annotator.operations.failures import NUL

MAX_DEPTH = 32


class JSONParser(parsers.JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            value = msgspec.json.decode(stream.read())
            _check(value, MAX_DEPTH)
        except RecursionError:
            raise ParseError(f"JSON can be nested at most {MAX_DEPTH} deep.") from None
        except ValueError as error:
            raise ParseError(f"This is not valid JSON: {error}") from None
        return value


def _check(value: object, depth: int) -> None:
    if isinstance(value, str):
        if "\0" in value:
            raise ParseError(NUL)
    elif isinstance(value, list | dict):
        if not depth:
            raise RecursionError
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(item, depth - 1)
    elif isinstance(value, int) and abs(value) >= 2**63:
        raise ParseError("A number is too large.")
