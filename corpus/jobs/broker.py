"""Redis in team mode. It holds nothing that the database cannot send again."""

import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

QUEUE = "opinionate"
HEARTBEAT = "opinionate:worker"
HEARTBEAT_HERE = f"{HEARTBEAT}:{socket.gethostname()}"
HEARTBEAT_SECONDS = 10
log = logging.getLogger(__name__)


@cache
def client() -> Any:
    from redis import Redis

    return Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2)


def registered(task: Callable[..., None], name: str) -> Any:
    """Makes it known to Celery, which only a team loads."""
    if not settings.REDIS_URL:
        return task
    from celery import shared_task

    return shared_task(name=name, ignore_result=True)(task)


@contextmanager
def sending() -> Iterator[Any]:
    """Yields the Celery application. A message that cannot be sent is dropped."""
    from kombu.exceptions import OperationalError
    from redis import RedisError

    try:
        yield import_string(settings.CELERY_APP)
    except (OperationalError, RedisError) as error:
        log.warning("Redis cannot be reached, so jobs will wait: %s", error)


def beat() -> None:
    """Says that a worker is listening."""
    with sending():
        for key in (HEARTBEAT, HEARTBEAT_HERE):
            client().set(key, 1, ex=HEARTBEAT_SECONDS)


def has_worker(on_this_host: bool = False) -> bool | None:
    """None if Redis does not answer."""
    from redis import RedisError

    try:
        return bool(client().exists(HEARTBEAT_HERE if on_this_host else HEARTBEAT))
    except RedisError:
        return None
