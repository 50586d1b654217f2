"""Starts and stops the server's child processes. They end when their parent does, however it ends."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Self

STOP_SECONDS = 5
log = logging.getLogger(__name__)
# Forked children share the memory of what is already imported. Elsewhere than on Linux, forking is not safe.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


class Supervisor:
    """Its `with` block ends on SIGINT or SIGTERM, and stops the children."""

    def __init__(self) -> None:
        self._children: dict[str, BaseProcess] = {}
        # Whoever has the bell can wake the supervisor by sending anything.
        self._rings, self.bell = multiprocessing.Pipe(duplex=False)

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: sys.exit(0))
        return self

    def __exit__(self, *_: object) -> None:
        _stop(list(self._children.values()))

    def start(self, name: str, duty: Callable[[], object]) -> None:
        """Runs the duty in a process of its own, unless the one of that name is still at it."""
        if name not in self._children:
            from django.db import connections

            connections.close_all()  # a child must not inherit one
            gc.freeze()  # or each child's collector would copy the shared pages
            child = multiprocessing.get_context(START_METHOD).Process(target=_run, args=[duty])  # type: ignore[attr-defined]
            child.start()
            self._children[name] = child

    def wait(self, seconds: float) -> bool:
        """Returns sooner if a child ends or the bell rings, and says whether it rang."""
        woken = wait([self._rings, *(child.sentinel for child in self._children.values())], seconds)
        for name, child in list(self._children.items()):
            if child.sentinel in woken or not child.is_alive():
                child.join()
                del self._children[name]
                if child.exitcode:
                    log.error("The %s ended with status %s", name, child.exitcode)
                    time.sleep(0.3)  # a child that cannot start must not spin
        while self._rings.poll():
            self._rings.recv_bytes()
        return self._rings in woken


def _run(duty: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    end_with_parent()
    duty()


def end_with_parent() -> None:
    def watch(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, args=[multiprocessing.parent_process()], daemon=True).start()


def _stop(children: list[BaseProcess]) -> None:
    deadline = time.monotonic() + STOP_SECONDS
    try:
        for child in children:
            child.terminate()
        for child in children:
            child.join(max(0, deadline - time.monotonic()))
    finally:
        for child in children:
            child.kill()
