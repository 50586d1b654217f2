"""Who helps with `corpus.parts` where there is a database: Celery's workers in a team's job, or else helper processes.

A part goes to a worker through Redis, as a pickle. Reading one runs code, so each is sealed with a key from its job's
row: whoever can only write to Redis gains nothing by it.
"""

import hmac
import logging
import pickle
import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.db import connection

from corpus.helper_processes import Helpers, attempt
from corpus.jobs import broker, running
from corpus.jobs.apps import set_up_helper
from corpus.jobs.models import Job
from corpus.parts import Crew, Part

TASK = "corpus.jobs.tasks.do_part"
PARTS_AHEAD = 32
KEPT_SECONDS = 600  # then Redis forgets what a killed job left there
_SEAL_SIZE = 32
log = logging.getLogger(__name__)


def hire(function: Callable[..., object]) -> Crew | None:
    # No other process could see what this transaction has written, or a database in memory.
    if connection.in_atomic_block or (connection.vendor == "sqlite" and connection.is_in_memory_db()):  # type: ignore[attr-defined]
        return None
    if settings.REDIS_URL and (run := running.current.get()):
        return Workers(function, run.job)
    return Helpers(function, partial(set_up_helper, connection.settings_dict["NAME"]))


class Workers:
    """Each part has a message of its own, so other jobs take their turns in between."""

    def __init__(self, function: Callable[..., object], job: Job) -> None:
        self.function, self.job = function, job
        self._reachable = True  # once Redis has failed, the job goes on alone

    def grow(self, size: int) -> int:
        return PARTS_AHEAD

    def offer(self, part: Part) -> "Parcel":
        parcel = Parcel(self.job, f"{broker.QUEUE}:part:{secrets.token_hex(12)}")
        if self._reachable:
            parcel.send(pickle.dumps((self.function, part)))
            self._reachable = parcel.sent
        return parcel

    def close(self) -> None:
        pass


class Parcel:
    """A part in Redis. A worker begins it by renaming it, and whatever Redis fails at is left to the job itself."""

    def __init__(self, job: Job, name: str) -> None:
        self.job, self.name, self.begun, self.reply = job, name, f"{name}:begun", f"{name}:reply"
        self.sent = False

    def send(self, data: bytes) -> None:
        with broker.sending() as app:
            broker.client().set(self.name, self._sealed(data, self.name), ex=KEPT_SECONDS)
            self.sent = True
            app.send_task(TASK, [self.job.pk, self.name])

    def cancel(self) -> bool:
        return not self.sent or bool(_redis("delete", self.name))

    def done(self) -> bool:
        return self.sent and bool(_redis("exists", self.reply))

    def result(self) -> bytes | None:
        while self.sent and _redis("exists", self.begun, self.reply):
            if found := _redis("blpop", [self.reply], 1):
                return self._opened(found[1], self.reply) or None
        return None

    def work_on(self) -> None:
        """On a worker. If that is lost, the mark `begun` lapses as a job's lease does."""
        from redis import ResponseError

        with broker.sending():
            take = broker.client().pipeline().rename(self.name, self.begun)
            try:
                *_, sealed = take.expire(self.begun, settings.JOB_LEASE_SECONDS).get(self.begun).execute()
            except ResponseError:
                return  # the job has taken it back
            log.debug("Working on a part of job %s", self.job.pk)
            data = self._opened(sealed, self.name)
            result = attempt(_call, (data,)) if data else None
            give = broker.client().pipeline().rpush(self.reply, self._sealed(result or b"", self.reply))
            give.expire(self.reply, KEPT_SECONDS).delete(self.begun).execute()

    def _sealed(self, data: bytes, name: str) -> bytes:
        return self._seal(data, name) + data

    def _opened(self, sealed: bytes, name: str) -> bytes | None:
        seal, data = sealed[:_SEAL_SIZE], sealed[_SEAL_SIZE:]
        return data if hmac.compare_digest(seal, self._seal(data, name)) else None

    def _seal(self, data: bytes, name: str) -> bytes:
        return hmac.digest(f"{self.job.key} {name}".encode(), data, "sha256")


def _call(data: bytes) -> object:
    function, part = pickle.loads(data)
    return function(*part)


def _redis(command: str, *arguments: object) -> Any:
    """None if Redis does not answer."""
    with broker.sending():
        return getattr(broker.client(), command)(*arguments)
    return None
