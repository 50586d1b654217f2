"""Simulated leads, who keep jobs going while processes are killed, and check what comes of them."""

import hashlib
import io
import json
import time
import zipfile
from collections import Counter
from contextlib import suppress

import psycopg2
import requests

from tests.serving import wait_for
from tests.team import long_jobs
from tests.team.lab import table

IMPORTED = 350  # reviews in each file: several of the importer's batches
ACTIVE = ("queued", "running")


class _Asker:
    def __init__(self, lab):
        self.lab, self.api, self.failures = lab, lab.api(), Counter()

    def attempt(self, send):
        """The reply, or None if the server was down."""
        try:
            reply = send()
        except requests.RequestException:
            return None
        if reply.status_code >= 500:
            self.failures[reply.status_code] += 1
            return None
        assert reply.ok, reply.text
        return reply

    def ask(self, path, method="GET", **options):
        reply = self.attempt(lambda: self.api.request(method, path, **options))
        return reply and reply.json()


class Lead(_Asker):
    """Keeps imports, reports and exports going in the annotators' project, and watches that imports appear whole."""

    def __init__(self, lab):
        super().__init__(lab)
        self.imports, self.before = {}, lab.count_reviews()

    def keep_jobs_going(self, stop):
        pause = 0
        while not stop.wait(pause):
            began, topic = time.monotonic(), f"Import {len(self.imports)}"
            self.imports[topic] = self.ask("imports/", "POST", files={"files": ("a.csv", table(topic, IMPORTED, 5))})
            other = self.ask("reports/" if len(self.imports) % 2 else "exports/", "POST", json={"who": "a"})
            for job in filter(None, [self.imports[topic], other]):
                while job["state"] in ACTIVE and not stop.wait(0.2):
                    job = self.ask(f"jobs/{job['id']}/") or job
                    with suppress(psycopg2.Error):
                        assert (self.lab.count_reviews() - self.before) % IMPORTED == 0, "Part of an import is visible."
            pause = max(1, time.monotonic() - began)  # which leaves the workers to the studies half of the time

    def verify(self):
        lab = self.lab
        active = "SELECT id, state, attempt FROM jobs_job WHERE state IN ('queued', 'running')"
        wait_for(lambda: not lab.sql(active), 180, lambda: lab.sql(active))
        jobs = {pk: (state, message) for pk, state, message in lab.sql("SELECT id, state, message FROM jobs_job")}
        for state, message in jobs.values():
            assert state == "done" or (state == "failed" and "interrupted" in message), (state, message)
        lines = self.api.get("download/").text.splitlines()[1:]
        topics = Counter(json.loads(line)["topic"] for line in lines)
        for topic, job in self.imports.items():
            assert topics[topic] in ([IMPORTED] if job and jobs[job["id"]][0] == "done" else [0, IMPORTED]), topic
        again = Counter(task.rpartition(".")[2] for (task,) in lab.sql("SELECT task FROM jobs_job WHERE attempt > 1"))
        return {
            "jobs": dict(Counter(state for state, _ in jobs.values())),
            "jobs taken up again": dict(again),
            "imports whole": sum(topics[topic] == IMPORTED for topic in self.imports),
        }


class Studies(_Asker):
    """Takes the same files through every long job, in new projects each time.

    The first time, nothing is killed, and all later outcomes must equal that one's.
    """

    TASKS = {
        "import": "import_upload",
        "merge": "catch_up",
        "search index": "build_index",
        "report": "make_report",
        "rule": "apply_rule",
        "export": "export_project",
        "release": "make_release",
    }

    def __init__(self, lab, reviews):
        super().__init__(lab)
        self.annotated, self.mostly_plain = long_jobs.study_file(reviews), long_jobs.study_file(3, plain=reviews // 5)
        self.made = self.compared = 0
        self.expected = self._study()

    def keep_going(self, stop):
        while not stop.is_set():
            outcome = self._study()
            for name, expected in self.expected.items():
                assert outcome[name] == expected, f"{self.slug}, {name}: {outcome[name]} for {expected}"
            self.compared += 1

    def summary(self):
        return {"studies equal to an undisturbed one": self.compared}

    def _study(self):
        starters = self._new_project(self.annotated)
        jobs = {name: self._until_done(self.TASKS[name], start) for name, start in starters.items()}
        outcome = self._outcome(jobs)
        # With little to learn from, most of this job is labelling.
        self._until_done(self.TASKS["import"], self._new_project(self.mostly_plain)["import"])
        self._until_done("label_rest", lambda: self.api.post("suggestions/rest/", json={}))
        return outcome | {
            "labelled": self._get("suggestions/rest/").json(),
            "predictions": self._rows("SELECT count(*) FROM corpus_prediction WHERE project_id = PROJECT"),
        }

    def _new_project(self, file):
        def made():
            self.made += 1
            return self.ask(f"{self.lab.url}/api/projects/", "POST", json={"name": f"Study {self.made}"})

        self.slug = wait_for(made)["slug"]
        self.api = self.lab.api(project=self.slug)
        return long_jobs.starters(self.api, file)

    def _until_done(self, task, start):
        """As a person would, it starts the job again if it was given up. Returns its id."""
        while True:
            reply = self.attempt(start)
            wait_for(lambda: not any(state in ACTIVE for _, state in self._jobs(task)), 900, lambda: task)
            if done := [pk for pk, state in self._jobs(task) if state == "done"]:
                return done[0]
            if reply and not long_jobs.job_of(reply):
                return None  # interrupted jobs had left so little that the request did it
            time.sleep(0.3)

    def _jobs(self, task):
        return self._rows(f"SELECT id, state FROM jobs_job WHERE project_id = PROJECT AND task LIKE '%.{task}'")

    def _rows(self, statement):
        project = f"(SELECT id FROM corpus_project WHERE slug = '{self.slug}')"
        for _ in range(1000):
            time.sleep(0.1)
            with suppress(psycopg2.OperationalError, psycopg2.InterfaceError):
                return self.lab.sql(statement.replace("PROJECT", project))
        raise AssertionError("The database stays away.")

    def _get(self, path):
        """Waits for the server, and for any job that the request starts."""

        def answered():
            reply = self.attempt(lambda: self.api.get(path))
            return reply if reply and reply.status_code == 200 else time.sleep(0.2)

        return wait_for(answered, 900)

    def _outcome(self, jobs):
        def result(name):
            return self._get(f"jobs/{jobs[name]}/").json()["result"]

        report = self._get(f"reports/{result('report')['report']}/download/json/").json()
        release = self._get(f"releases/{result('release')['release']}/").json()
        packed = self._get(f"releases/{release['id']}/file/").content
        assert hashlib.sha256(packed).hexdigest() == release["sha256"]
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            lines = {name.partition("/")[2] or name: archive.read(name).count(b"\n") for name in archive.namelist()}
        exported = self._get(f"jobs/{jobs['export']}/file/").text.splitlines()[1:]
        queue = self._get("adjudication/").json()
        edits = """SELECT action, count(*) FROM corpus_edit e, corpus_annotationset a
            WHERE e.set_id = a.id AND a.project_id = PROJECT GROUP BY action ORDER BY action"""
        return {
            "reviews exported": len(exported),
            "export": _digest([_without_makers(json.loads(line)) for line in exported]),
            "disputes": [queue[key] for key in ("ready", "finished", "open", "disputes")],
            "settled by the rule": sum(each["settled"] for each in self._get("adjudication/rules/").json()["results"]),
            "history": self._rows(edits),
            "hits": self._get(long_jobs.SEARCH).json()["count"],
            "statistics": _digest(self._get("statistics/").json()),
            "report": _digest(report | {"created": None}),
            "release": (release["reviews"], _digest(sorted(lines.values()))),
        }


def _without_makers(review):
    """Each run of a rule has a token of its own, which is in the decisions and origins that it leaves."""
    for work in review.get("annotations", ()):
        work["decisions"] = sorted(work.get("decisions", ()))
        for span in work.get("spans", ()):
            span["origin"] = span.get("origin", {}).get("source")
    return review


def _digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
