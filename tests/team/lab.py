"""An installation run from outside, as its administrator and its users would run it."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psycopg2
import requests

from tests.serving import OPINIONATE, Program, Server, free_port

ROOT = Path(__file__).parents[2]


class Lab:
    """With no `database`, it is on SQLite; with no `redis`, it runs its own jobs."""

    def __init__(self, folder, database="", redis="", **env):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.home, self.port = folder, folder / "home", free_port()
        self.url, self.people = f"http://127.0.0.1:{self.port}", {}
        self.env = {"OPINIONATE_HOME": str(self.home), "DATABASE_URL": database, "REDIS_URL": redis} | env
        self.env["DJANGO_SETTINGS_MODULE"] = "annotator.settings"

    def run(self, *arguments, command=OPINIONATE, check=True, **options):
        options = {"env": os.environ | self.env, "cwd": ROOT, "capture_output": True, "text": True} | options
        done = subprocess.run([*command, *map(str, arguments)], timeout=600, **options)
        assert not (check and done.returncode), done.stderr
        return done

    def manage(self, *arguments):
        return self.run("manage.py", *arguments, command=[sys.executable])

    def seed(self, annotators=1, finished=10, takers=0):
        done = self.run("-m", "tests.team.seeding", annotators, finished, takers, command=[sys.executable])
        self.people = json.loads(done.stdout)
        return self

    def server(self, *arguments, **options):
        return Server(self.folder / "server.log", self.env, self.port, arguments=arguments, cwd=ROOT, **options)

    def worker(self, name="worker", processes=1, **env):
        """It has a data folder of its own, as it would on another host."""
        log, env = self.folder / f"{name}.log", self.env | {"OPINIONATE_HOME": str(self.folder / name)} | env
        command = [*OPINIONATE, "worker", "--processes", processes]

        def is_waiting():  # the log also holds what it said before it was killed
            return f"[{worker.process.pid}] annotator.celery: This worker is waiting" in log.read_text()

        worker = Program(command, log, is_waiting, env, cwd=ROOT)
        return worker

    def api(self, name="lead", project="study"):
        return API(f"{self.url}/api/projects/{project}/", self.people[name]["token"])

    def health(self):
        return requests.get(f"{self.url}/health/", timeout=60).json()

    def count_reviews(self):
        return self.sql(
            "SELECT count(*) FROM corpus_review r, corpus_project p WHERE p.id = project_id AND slug = 'study'"
        )[0][0]

    def sql(self, statement):
        url = self.env["DATABASE_URL"]
        connection = psycopg2.connect(url) if url else sqlite3.connect(self.home / "opinionate.sqlite3", timeout=30)
        with closing(connection), connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []


class API(requests.Session):
    """Takes paths below the project's."""

    def __init__(self, base, token):
        super().__init__()
        self.base, self.trust_env = base, False
        self.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, url, **options):
        return super().request(method, url if "://" in url else self.base + url, **{"timeout": 120} | options)

    def json(self, path, method="GET", **options):
        reply = self.request(method, path, **options)
        assert reply.ok, (reply.status_code, reply.text[:500])
        return reply.json()

    def listed(self, path):
        while path:
            page = self.json(path)
            yield from page["results"]
            path = page["next"]

    def start_import(self, table):
        return self.json("imports/", "POST", files={"files": ("reviews.csv", table)})

    def start_report(self):
        return self.json("reports/", "POST", json={})

    def ended(self, job, seconds=180):
        path = f"jobs/{job['id']}/"
        deadline = time.monotonic() + seconds
        while (job := self.json(path))["state"] in ("queued", "running"):
            assert time.monotonic() < deadline, job
            time.sleep(0.2)
        return job

    def result(self, job, seconds=180):
        job = self.ended(job, seconds)
        assert job["state"] == "done", job
        return job["result"]


def table(topic, reviews, sentences=20):
    """A CSV file with no id column, so that nothing but the importer keeps a second attempt from doubling it."""
    text = "The room was clean and the staff at the front desk were friendly to all of us. " * sentences
    return "".join(["topic,text\n", *(f"{topic},Stay {number} at {topic}. {text}\n" for number in range(reviews))])
