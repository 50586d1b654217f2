"""A throwaway installation to measure. Django is set up once a process, so each benchmark runs in its own."""

import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import requests

from annotator import installation
from corpus.values import Corpus, Review
from tests.serving import serving

if TYPE_CHECKING:
    from annotator.accounts.models import Member
    from corpus.models import Project


@contextmanager
def throwaway() -> Iterator[Path]:
    """Sets up Django on an empty data folder, and on PostgreSQL if DATABASE_URL is set. Import models inside it."""
    with tempfile.TemporaryDirectory(prefix="opinionate-bench-") as home:
        os.environ["OPINIONATE_HOME"] = home
        installation.prepare()
        yield Path(home)


@contextmanager
def server(home: Path) -> Iterator[str]:
    """The address of the real server on that installation."""
    with serving(home / "server.log") as url:
        yield url


def chromium() -> str | None:
    """The whole browser if there is one, as the other tools were timed in that. With None, Playwright uses its own."""
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chromium-headless-shell"])), None)


def project(name: str, reviews: Iterable[Review] = ()) -> "Project":
    """A project that holds these reviews, with the members `lead`, `judge`, `a` and `b`."""
    from annotator.projects.creation import create_project
    from corpus.store.staging import import_corpus

    made = create_project(name, None)
    for who, role in {"lead": "lead", "judge": "adjudicator", "a": "annotator", "b": "annotator"}.items():
        member(made, who, role)
    import_corpus(made, Corpus(made.scheme, reviews))
    return made


def member(of: "Project", name: str, role: str = "annotator") -> "Member":
    from annotator.accounts.models import User

    user, _ = User.objects.get_or_create(username=name)
    return of.members.update_or_create(user=user, defaults={"name": name, "role": role})[0]


def session(name: str) -> requests.Session:
    """An HTTP session signed in as this user, as a browser would be."""
    from django.conf import settings
    from django.test import Client

    from annotator.accounts.models import User

    client, http, token = Client(), requests.Session(), "t" * 32
    client.force_login(User.objects.get(username=name))
    http.trust_env = False
    http.cookies[settings.SESSION_COOKIE_NAME] = client.cookies[settings.SESSION_COOKIE_NAME].value
    http.cookies[settings.CSRF_COOKIE_NAME] = http.headers["X-CSRFToken"] = token
    return http


def median_ms(action: Callable[[int], object], times: int = 20) -> float:
    """The median wall time of `action(0)`, `action(1)` and so on. A failed HTTP reply is an error."""
    taken = []
    for number in range(times):
        start = time.perf_counter()
        result = action(number)
        taken.append(time.perf_counter() - start)
        if isinstance(result, requests.Response):
            result.raise_for_status()
    return round(statistics.median(taken) * 1000, 1)
