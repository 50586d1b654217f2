"""Processes that do parts of one piece of work on this machine's other cores, and end with it or with their parent.

Each is a new interpreter, which speaks through its standard input and output. `multiprocessing` would run the script
that imported us once more, and forking is not safe with threads and open connections.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from corpus.errors import Refusal
from corpus.parts import collect_seldom

NICENESS = 5
# A helper's result is read a pipeful at a time, and each read waits for the busy caller to give up the interpreter.
PIPE_BYTES, SWITCH_SECONDS = 2**18, 0.0005
PARTS_AHEAD = 3  # for each process
# Ctrl+C is the parent's to handle.
_PROGRAM = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); import {__name__} as this; this.serve()"
_running: set[subprocess.Popen[bytes]] = set()  # the helpers of all this process's crews
log = logging.getLogger(__name__)


def cores() -> int:
    """How many cores one piece of work may use."""
    if text := os.environ.get("OPINIONATE_CORES"):
        if not text.isdecimal() or not int(text):
            raise Refusal(f"OPINIONATE_CORES must be a whole number above zero, not “{text}”.")
        return int(text)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Helpers:
    """A `corpus.parts.Crew`. Each process first calls `set_up`, and only then imports the function."""

    def __init__(self, function: Callable[..., object], set_up: Callable[[], None] | None = None) -> None:
        self._opening = [pickle.dumps(set_up), pickle.dumps(function)]
        self._most = cores() - 1
        self._processes: list[subprocess.Popen[bytes]] = []
        self._feeders: list[threading.Thread] = []
        self._offers: SimpleQueue[Future[bytes | None] | None] = SimpleQueue()
        self._parts: dict[Future[bytes | None], tuple[Any, ...]] = {}
        self._switch_seconds = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_SECONDS)

    def grow(self, size: int) -> int:
        # An import has two crews at a time. Many downloads at once must not have one each.
        while len(self._processes) < min(size, self._most) and len(_running) < 2 * self._most:
            try:
                process = _start()
            except OSError as error:
                log.warning("A helper process could not be started: %s", error)
                self._most = 0
            else:
                self._processes.append(process)
                _running.add(process)
                self._feeders.append(threading.Thread(target=self._feed, args=[process], daemon=True))
                self._feeders[-1].start()
        return 1 + PARTS_AHEAD * len(self._processes)

    def offer(self, part: tuple[Any, ...]) -> Future[bytes | None]:
        offer: Future[bytes | None] = Future()
        self._parts[offer] = part
        offer.add_done_callback(self._parts.pop)
        self._offers.put(offer)
        return offer

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            _running.discard(process)
            self._offers.put(None)
        for feeder in self._feeders:
            feeder.join()
        if self._switch_seconds > 2 * SWITCH_SECONDS:  # or it was another crew's
            sys.setswitchinterval(self._switch_seconds)

    def _feed(self, process: subprocess.Popen[bytes]) -> None:
        """Takes no part before the process is ready, so that nobody waits for it to start."""
        with suppress(OSError, EOFError, pickle.UnpicklingError), process:
            _ask(process, self._opening)
            while offer := self._offers.get():
                if offer.set_running_or_notify_cancel():
                    result = None
                    try:
                        result = _ask(process, pickle.dumps(self._parts[offer]))
                    finally:
                        offer.set_result(result)


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pipesize=PIPE_BYTES,
        env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


def _ask(process: subprocess.Popen[bytes], message: object) -> Any:
    assert process.stdin and process.stdout
    _send(message, process.stdin)
    return pickle.load(process.stdout)


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def attempt(function: Callable[..., object], part: tuple[Any, ...]) -> bytes | None:
    """The pickled result. After a failure, whoever shared the part runs it again and so meets the error."""
    try:
        return pickle.dumps(function(*part))
    except Exception as error:
        log.info("A part failed and is handed back: %s", type(error).__name__)
        return None


def serve() -> None:
    """The life of a helper process."""
    if hasattr(os, "nice"):
        os.nice(max(0, NICENESS - os.nice(0)))
    collect_seldom()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # No library may read our messages, or print into them.
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[requests, inbox], daemon=True).start()
    set_up, function = inbox.get()
    if set_up := pickle.loads(set_up):
        set_up()
    function = pickle.loads(function)
    os.environ["OPINIONATE_CORES"] = "1"  # a helper starts no helpers
    with suppress(BrokenPipeError):
        _send(None, replies)
        while True:
            _send(attempt(function, pickle.loads(inbox.get())), replies)
    os._exit(0)


def _listen(requests: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    """The pipe closes however the parent ends, and this process then ends at once, even within a part."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)
