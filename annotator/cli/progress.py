"""Progress bars on standard error, where that is a terminal. Each is wiped when its work ends."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def shown(title: str, prints: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to tell how many are done, and of how many. Until it is called, the bar only pulses.

    There is none where it could mingle, in a terminal or a pager, with what the command `prints`.
    """
    if not sys.stderr.isatty() or (prints and not sys.stdout.seekable()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def through(reviews: Iterable[T], count: int, prints: bool = False) -> Iterator[T]:
    with shown("Reviews", prints) as tell:
        for done, review in enumerate(reviews):
            tell(done, count)
            yield review
