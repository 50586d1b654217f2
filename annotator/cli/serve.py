import argparse
import errno
import gc
import ipaddress
import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from annotator import installation
from annotator.operations import supervisor
from corpus.errors import Refusal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="the port to listen on (default: %(default)s)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--processes", type=int, metavar="N", help="web processes (default: 1, or 2 to 4 by the cores in team mode)"
    )


def run(arguments: argparse.Namespace) -> None:
    address, port = _free_address(arguments.host, arguments.port)
    if arguments.processes is not None and not 1 <= arguments.processes <= 64:
        raise Refusal("--processes must be between 1 and 64.")
    gc.disable()  # nearly all that is made while loading stays
    installation.prepare()
    from django.conf import settings

    from annotator.accounts.invitations import first_link
    from annotator.web import named_views

    processes = arguments.processes or (min(max(os.cpu_count() or 2, 2), 4) if settings.REDIS_URL else 1)
    if processes > 1:
        named_views.load_all()  # once for all of them
    link = first_link()

    with supervisor.Supervisor() as children:
        web_server = partial(_answer, address, port, processes, children.bell)
        children.start("web server", web_server)
        gc.enable()
        _announce(address, port, link, not arguments.no_browser)
        was_rung = children.wait(1)
        from annotator.operations.housekeeping import Housekeeper

        housekeeper = Housekeeper(lambda path: children.start(f"process for {path}", partial(_work, path)))
        while True:
            children.start("web server", web_server)
            if was_rung:
                housekeeper.expect_jobs()
            housekeeper.do_chores()
            was_rung = children.wait(1)


def _free_address(host: str, port: int) -> tuple[str, int]:
    """The server shares its port among its processes, so it would not itself notice another server there."""
    if not 0 <= port <= 65535:
        raise Refusal("--port must be between 0 and 65535.")
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        with socket.create_server(address, family=family) as probe:
            return probe.getsockname()[:2]  # type: ignore[no-any-return]
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refusal(f"Port {port} is in use, perhaps by another Opinionate. Choose one with --port.") from None
        raise Refusal(f"Cannot listen on {host}, port {port}: {error}") from None


def _announce(address: str, port: int, link: str | None, browse: bool) -> None:
    from django.conf import settings

    ip = ipaddress.ip_address(address)
    local = "127.0.0.1" if address == "0.0.0.0" else "::1" if address == "::" else address
    _wait_for_server(local, port)
    origin = f"http://[{local}]:{port}" if ip.version == 6 else f"http://{local}:{port}"
    origin = settings.PUBLIC_URL.removesuffix(settings.FORCE_SCRIPT_NAME or "") or origin
    home = f"{origin}{settings.FORCE_SCRIPT_NAME or ''}/"
    lines = [f"Opinionate is at {home} (Ctrl+C stops it). Its data folder is {settings.HOME}"]
    if not ip.is_loopback and not settings.PUBLIC_URL:
        lines.append("It listens beyond loopback, unencrypted. For a team, add a TLS proxy and set OPINIONATE_URL.")
    if link:
        lines.append(f"Create the first account with this link, which works once:\n\n  {origin}{link}\n")
    print("\n".join(lines), file=sys.stderr, flush=True)
    # Without a display, the browser found would be one that takes over the terminal.
    if browse and (sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ)):
        import webbrowser

        threading.Thread(target=webbrowser.open, args=[f"{origin}{link}" if link else home], daemon=True).start()


def _wait_for_server(host: str, port: int) -> None:
    for _ in range(3000):
        try:
            return socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.01)
    raise Refusal("The web server did not start. The lines above say why.")


def _answer(address: str, port: int, processes: int, bell: Connection) -> None:
    gc.disable()
    from annotator.operations import web_server

    web_server.run(address, port, processes, partial(_site, address, bell))


def _site(address: str, bell: Connection) -> Callable[..., object]:
    installation.set_up()
    from django.conf import settings

    from annotator import wsgi
    from annotator.web import named_views

    supervisor.end_with_parent()
    # Off loopback, we cannot know by which names others reach this machine.
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, address if ipaddress.ip_address(address).is_loopback else "*"]
    rung = 0.0

    def application(environ: dict[str, Any], start_response: Any) -> object:
        """As soon as somebody signs in or comes back, has everything made ready that they may ask for next."""
        nonlocal rung
        if time.monotonic() > rung + 1 and _is_at_work(environ, settings.SESSION_COOKIE_NAME):
            if not rung:
                threading.Thread(target=named_views.load_all, daemon=True).start()
            rung = time.monotonic()
            bell.send_bytes(b"!")
        return wsgi.application(environ, start_response)

    gc.freeze()
    gc.enable()
    return application


def _is_at_work(environ: dict[str, Any], cookie: str) -> bool:
    has_key = "HTTP_AUTHORIZATION" in environ or cookie in environ.get("HTTP_COOKIE", "")
    return has_key or environ["REQUEST_METHOD"] == "POST"


def _work(path: str) -> None:
    installation.set_up()
    from django.utils.module_loading import import_string

    from annotator.operations import housekeeping

    installation.tune_for_jobs()
    if not housekeeping.attempt(import_string(path)):
        sys.exit(1)  # so that the supervisor pauses before it tries again
