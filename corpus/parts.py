"""Long work in parts, on as many cores or workers as it can use. This needs no Django and no job.

    for done, rows in enumerate(share(count, [(ids,) for ids in batches(all_ids, 200)])):
        progress(done, ...)

The caller works on the parts too, and does again whatever a helper fails to hand back. So a lost helper costs only
time, and an error in a part is raised by the caller's own run of it.
"""

import gc
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from operator import length_hint
from typing import Any, Generic, Protocol, TypeVar

T = TypeVar("T")
Part = tuple[Any, ...]  # the arguments of one call
SECONDS_PER_HELPER = 0.7  # of work in sight, which pay for starting one. A worker is there already, and pays sooner


class Offer(Protocol):
    """A part that is held out to a crew. A `Future` is one."""

    def cancel(self) -> bool:
        """Takes it back, unless someone has begun it."""

    def done(self) -> bool: ...

    def result(self) -> bytes | None:
        """Waits for the pickled result. None if the part failed or was lost."""


class Crew(Protocol):
    """Other processes that run one function."""

    def grow(self, size: int) -> int:
        """Has this many at work, as far as it can. Returns how many parts to hold out to them at a time."""

    def offer(self, part: Part) -> Offer: ...

    def close(self) -> None: ...


def _helpers(function: Callable[..., object]) -> Crew | None:
    from corpus.helper_processes import Helpers

    return Helpers(function)


# Django replaces this, since its parts need the database and may go to Celery's workers.
hire: Callable[[Callable[..., object]], Crew | None] = _helpers


def collect_seldom() -> None:
    """For a process that does long work. A part makes some 100,000 values, none in a cycle, and frees them itself."""
    gc.set_threshold(300_000)


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def share(function: Callable[..., T], parts: Iterable[Part], most_helpers: int = 64) -> Generator[T, None, None]:
    """Yields `function(*part)` for each part, in order. Only a few parts are drawn ahead, so `parts` may be lazy.

    The function, its arguments and its result must pickle. It may store what it computes, if running it twice does no
    harm. Aim for a tenth of a second in each part. If one needs much memory, limit the helpers on this machine.
    """
    rest, spent, done = iter(parts), 0.0, 0

    def seconds_left() -> float:
        return spent / done * length_hint(rest, done)  # if their number is unknown, as many again

    def room(crew: Crew) -> int:
        return crew.grow(min(int(seconds_left() / SECONDS_PER_HELPER), length_hint(rest, done), most_helpers))

    def timed(*part: Any) -> T:
        nonlocal spent, done
        began = time.monotonic()
        result = function(*part)
        spent, done = spent + time.monotonic() - began, done + 1
        return result

    for part in rest:
        yield timed(*part)
        if seconds_left() > SECONDS_PER_HELPER / 4 and (crew := hire(function)):
            with closing(crew):
                yield from _with_crew(crew, timed, rest, partial(room, crew))
            return


class _Pending(Generic[T]):
    """A part that has been drawn, until its turn comes."""

    def __init__(self, function: Callable[..., T], part: Part, offer: Offer) -> None:
        self.function, self.part, self.offer = function, part, offer
        self.begun = self.here = False
        self.error: Exception | None = None

    def do_here(self) -> bool:
        """Unless someone has begun it. An error waits for its turn, so that the first part's is the one raised."""
        if self.begun:
            return False
        self.begun, self.here = True, self.offer.cancel()
        if self.here:
            try:
                self.value = self.function(*self.part)
            except Exception as error:
                self.error = error
        return self.here

    def done(self) -> bool:
        return self.here or self.offer.done()

    def result(self) -> T:
        if self.error:
            raise self.error
        if self.here:
            return self.value
        data = self.offer.result()
        return self.function(*self.part) if data is None else pickle.loads(data)


def _with_crew(crew: Crew, function: Callable[..., T], rest: Iterator[Part], room: Callable[[], int]) -> Iterator[T]:
    window: deque[_Pending[T]] = deque()
    unreadable: Exception | None = None
    try:
        while True:
            for _ in range(0 if unreadable else room() - len(window)):
                try:
                    part = next(rest, None)
                except Exception as error:
                    unreadable, part = error, None
                if part is None:
                    break
                window.append(_Pending(function, part, crew.offer(part)))
            if not window:
                break
            # Rather than wait for the first, do one that nobody has begun.
            if window[0].done() or not any(each.do_here() for each in window):
                yield window.popleft().result()
    finally:
        for each in window:
            each.offer.cancel()
    if unreadable:
        raise unreadable
