from collections.abc import Callable

import django
from django.apps import AppConfig
from django.conf import settings

from corpus import parts


class JobsConfig(AppConfig):
    name = "corpus.jobs"

    def ready(self) -> None:
        parts.hire = _hire


def set_up_helper(database: str) -> None:
    """The first step of a helper process, so this module must load before any model can."""
    settings.DATABASES["default"]["NAME"] = database
    django.setup()


def _hire(function: Callable[..., object]) -> parts.Crew | None:
    from corpus.jobs import crews

    return crews.hire(function)
