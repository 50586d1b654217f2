"""The process that answers requests."""

import sys
from collections.abc import Callable
from typing import Any

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server.mp import WorkerProcess

from annotator.operations import supervisor

THREADS = 8  # in each web process


class _InPlace(Granian):  # type: ignore[misc,valid-type]
    """Is its own one worker. We have a supervisor already, and Granian's would take a process more."""

    def _spawn_workers(self, spawn_target: Any, target_loader: Any) -> None:
        self._spawn_worker(0, spawn_target, target_loader).inner.run()
        sys.exit(0)


def run(address: str, port: int, processes: int, site: Callable[[], Callable[..., object]]) -> None:
    """Each process gets its WSGI application from `site`."""
    # Granian has no option for this. Forked, its processes start at once and share the loaded site's memory.
    WorkerProcess._spawn_method = supervisor.START_METHOD
    (_InPlace if processes == 1 else Granian)(
        "annotator.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=THREADS,
        blocking_threads_idle_timeout=600,
        respawn_failed_workers=True,
        workers_kill_timeout=supervisor.STOP_SECONDS - 1,
        log_level=LogLevels.error,
        log_dictconfig={"handlers": {}, "loggers": {}},
    ).serve(target_loader=site, wrap_loader=False)
