"""No Docker engine is needed: Compose reads the file, and its commands are run as plain processes."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.serving import Program, wait_for
from tests.team.lab import ROOT, table


def read_compose_file(**env):
    plugin = shutil.which("docker") and not subprocess.run(["docker", "compose"], capture_output=True).returncode
    if not plugin and not shutil.which("docker-compose"):
        pytest.skip("Docker Compose is not installed; on Debian, `apt-get install docker-compose`")
    command = [*(["docker", "compose"] if plugin else ["docker-compose"]), "config"]
    return subprocess.run(command, cwd=ROOT, env=os.environ | env, capture_output=True, text=True)


def test_there_is_no_default_password():
    done = read_compose_file(POSTGRES_PASSWORD="")
    assert done.returncode and "POSTGRES_PASSWORD" in done.stderr


def test_every_documented_setting_reaches_the_containers():
    manual = (ROOT / "docs/deployment.md").read_text()
    names = set(re.findall(r"OPINIONATE_[A-Z_]*[A-Z]\b", manual)) - {"OPINIONATE_HOME"}  # the image's own volume
    chosen = {name: name.lower() for name in names}
    assert len(chosen) > 10
    services = yaml.safe_load(read_compose_file(POSTGRES_PASSWORD="p", **chosen).stdout)["services"]
    for service in ("web", "worker"):
        assert {name: services[service]["environment"].get(name) for name in names} == chosen


def test_the_choice_of_encoder_reaches_the_build():
    services = yaml.safe_load(read_compose_file(POSTGRES_PASSWORD="p", ENCODER_BUILD="cpu").stdout)["services"]
    assert services["worker"]["build"]["args"] == {"ENCODER_BUILD": "cpu"}
    assert "ARG ENCODER_BUILD" in (ROOT / "Dockerfile").read_text()


def test_its_commands_make_a_healthy_server(team):
    services = yaml.safe_load(read_compose_file(POSTGRES_PASSWORD="p").stdout)["services"]
    assert set(services) == {"web", "worker", "postgres", "redis"}
    assert all(service["healthcheck"]["test"] for service in services.values())
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert "127.0.0.1" in str(services["web"]["ports"])

    def program(name, *more):
        """The service with this test's addresses in place of the containers'."""
        env = services[name]["environment"] | team.env
        env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        command = [word.replace("0.0.0.0", "127.0.0.1") for word in services[name]["command"]]
        check = [word.replace(":8000", f":{team.port}") for word in services[name]["healthcheck"]["test"][1:]]

        def is_healthy():
            return not subprocess.run(check, env=os.environ | env, capture_output=True).returncode

        assert not is_healthy()
        return Program([*command, *more], team.folder / f"{name}.log", is_healthy, env)

    with program("web", "--port", team.port), program("worker"):
        assert "/link/" in (team.folder / "web.log").read_text()
        api = team.seed().api()
        assert api.result(api.start_import(table("Inn", 3)))["reviews"] == 3
        wait_for(lambda: team.health()["status"] == "ok")
