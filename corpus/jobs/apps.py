from collections.abc import Callable

from django.apps import AppConfig

from corpus import parts


class JobsConfig(AppConfig):
    name = "corpus.jobs"

    def ready(self) -> None:
        parts.hire = _hire


def _hire(function: Callable[..., object]) -> parts.Crew | None:
    from corpus.jobs import crews

    return crews.hire(function)
