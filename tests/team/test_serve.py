import re
import socket
import sys

import psutil
import pytest
import requests

from tests.serving import OPINIONATE, Program, is_alive, wait_for
from tests.team.lab import table

LOADING = """
import sys
from wsgiref.util import setup_testing_defaults
from annotator import installation
installation.prepare()
from annotator.accounts.invitations import first_link
from annotator.web import named_views
from annotator.wsgi import application
for path in ("/sign-in/", first_link()):
    setup_testing_defaults(environ := {"PATH_INFO": path})
    assert b"password" in b"".join(application(environ, lambda *_: None))
print(*sys.modules)
named_views.load_all()
print(*sys.modules)
"""


def test_a_first_start_is_private_and_opens_a_link_that_works(laptop, tmp_path):
    opened, log = tmp_path / "opened", tmp_path / "log"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.new && mv {opened}.new {opened}\n')
    browser.chmod(0o700)
    with Program([*OPINIONATE, "--port", laptop.port], log, opened.exists, laptop.env | {"BROWSER": str(browser)}) as s:
        link = opened.read_text().strip()
        assert link.startswith(f"{laptop.url}/link/") and link in log.read_text()
        assert "password" in requests.get(link).text
        assert not re.search("warning|error", log.read_text(), re.IGNORECASE)
        listening = {c.laddr for p in s.family() for c in p.net_connections() if c.status == psutil.CONN_LISTEN}
        assert listening == {("127.0.0.1", laptop.port)}
        assert {(laptop.home / name).stat().st_mode & 0o777 for name in ("secret", "opinionate.sqlite3")} == {0o600}
        assert laptop.home.stat().st_mode & 0o777 == 0o700

        assert len(s.family()) == 2, "Until somebody is at work, there is only the supervisor and the web server."

        assert requests.post(link, {"username": "x"}).status_code == 403  # no CSRF token
        assert log.read_text().count(link.split("/")[-2]) == 1, "The link's secret is in a log line."
        assert requests.get(laptop.url, headers={"Host": "other.example"}).status_code == 400
        missing = requests.get(f"{laptop.url}/absent/")
        assert missing.status_code == 404 and "URLconf" not in missing.text
        assert "default-src 'self'" in missing.headers["Content-Security-Policy"]

        style = requests.get(laptop.url + re.search(r'href="([^"]+site.css)', missing.text)[1])
        assert style.headers["Content-Encoding"] == "gzip" and "immutable" in style.headers["Cache-Control"]

        second = laptop.run("--port", laptop.port, check=False)
        assert second.returncode == 1 and f"Port {laptop.port} is in use" in second.stderr

        family = s.family()
        s.process.terminate()
        assert s.process.wait(60) == 0
        assert not any(map(is_alive, family))


def test_children_are_started_again_and_end_with_their_parent(laptop):
    with laptop.seed().server() as server:
        for child in server.family()[1:]:
            child.kill()
        wait_for(server.ready)
        assert laptop.api().result(laptop.api().start_import(table("Inn", 3)))["reviews"] == 3
        wait_for(lambda: list((laptop.home / "backups").glob("daily-*.zip")))

        family = server.family()
        server.process.kill()
        wait_for(lambda: not any(map(is_alive, family)), 30)
    socket.create_server(("127.0.0.1", laptop.port)).close()


def test_the_web_process_loads_no_heavy_library(laptop):
    at_first, in_the_end = (
        set(line.split()) for line in laptop.run("-c", LOADING, command=[sys.executable]).stdout.splitlines()
    )
    assert not at_first & {"rest_framework.serializers", "annotator.workflow.gateway", "corpus.formats"}
    assert "annotator.transfer.views" in in_the_end
    heavy = "cassis celery cryptography django.test jinja2 lxml numpy psycopg2 redis requests scipy sklearn xlsxwriter"
    assert not in_the_end & set(heavy.split())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://a:hidden@127.0.0.1/b"),
        ("REDIS_URL", "127.0.0.1"),
        ("OPINIONATE_URL", "example.org/annotate"),
        ("OPINIONATE_JOB_LEASE", "soon"),
        ("OPINIONATE_LOG", "all"),
        ("OPINIONATE_OIDC_CLIENT", "opinionate"),
    ],
)
def test_a_bad_setting_is_named(laptop, name, value):
    laptop.env[name] = value
    done = laptop.run("--port", laptop.port, check=False)
    assert done.returncode == 1 and name in done.stderr
    assert len(done.stderr.splitlines()) == 1 and "hidden" not in done.stderr


def test_a_file_that_is_no_database_is_left_alone(laptop):
    laptop.home.mkdir()
    (laptop.home / "opinionate.sqlite3").write_text("not a database " * 100)
    assert "cannot be opened: file is not a database" in laptop.run("--port", laptop.port, check=False).stderr
    assert (laptop.home / "opinionate.sqlite3").read_text() == "not a database " * 100


def test_with_a_public_url_the_deployment_check_is_clean(laptop):
    laptop.env["OPINIONATE_URL"] = "https://example.org/annotate/"
    assert "no issues" in laptop.manage("check", "--deploy", "--fail-level", "WARNING").stdout
