"""Routes name their views, so that the first page does not wait for the code of all the others."""

import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.module_loading import import_string

_named: list["NamedView"] = []
_importing = threading.Lock()  # two threads that enter a package by different modules may find it half made


class NamedView:
    """Stands for a function or a class, which is imported when it is first needed."""

    def __init__(self, package: str, name: str) -> None:
        self.path = f"{package}.{name}"
        self.__module__, _, self.__name__ = self.path.rpartition(".")
        self.__qualname__ = self.__name__
        self._view: Callable[..., HttpResponseBase] | None = None
        _named.append(self)

    def load(self) -> Callable[..., HttpResponseBase]:
        if self._view is None:
            with _importing:
                found = import_string(self.path)
            self._view = found.as_view() if hasattr(found, "as_view") else found
        return self._view

    def __call__(self, request: HttpRequest, **parts: object) -> HttpResponseBase:
        return self.load()(request, **parts)

    def __getattr__(self, name: str) -> Any:
        if name == "view_class":  # Django asks every route for it, only to name the view
            raise AttributeError(name)
        return getattr(self.load(), name)


def views_in(package: str) -> Callable[[str], NamedView]:
    return partial(NamedView, package)


def load_all() -> None:
    import_module(settings.ROOT_URLCONF)
    for each in _named:
        each.load()
