import json
import pickle
import re
from contextlib import nullcontext
from unittest.mock import Mock

import requests
from redis import Redis

from corpus.jobs import broker, crews
from corpus.jobs.models import Job
from tests.serving import wait_for
from tests.team.annotators import Annotator
from tests.team.lab import table


def test_jobs_wait_for_a_worker_and_say_so(team, redis):
    with team.seed().server():
        api = team.api()
        job = api.start_import(table("Inn", 3))
        assert team.health() == {"status": "degraded", "database": True, "redis": True, "worker": False}
        assert api.json(f"jobs/{job['id']}/")["unattended"]
        assert "No worker" in team.run("worker", "--check", check=False).stderr

        redis.kill()  # with the job's message
        assert team.health()["redis"] is False
        second = api.start_import(table("Lodge", 2))
        Annotator(team, "annotator0").edit()
        redis.start()
        with team.worker():
            assert [api.result(each)["reviews"] for each in (job, second)] == [3, 2]
            assert team.health()["status"] == "ok"
            export = api.json("exports/", "POST", json={})
            api.result(export)
            assert api.get(f"jobs/{export['id']}/file/").content == api.get("download/").content


def test_a_report_split_across_workers_equals_that_of_one_process(team, tmp_path):
    team.seed(finished=1500)
    with team.server(), team.worker("one", OPINIONATE_LOG="debug"), team.worker("two", OPINIONATE_LOG="debug"):
        api = team.api()
        report = api.json(f"reports/{api.result(api.start_report())['report']}/download/json/")
        (tmp_path / "study.jsonl").write_bytes(api.get("download/").content)
    for name in ("one", "two"):
        assert re.search(r"part of job \d+|make_report\) starts", (team.folder / f"{name}.log").read_text())
    alone = json.loads(team.run("agree", tmp_path / "study.jsonl", "--to", "json").stdout)
    assert report == alone | {"created": report["created"]}


def test_while_the_database_is_away_every_route_says_so(team, postgresql):
    with team.seed().server():
        annotator = Annotator(team, "annotator0")
        postgresql.kill()
        try:
            assert requests.get(f"{team.url}/health/").status_code == 503
            page = requests.get(f"{team.url}/p/study/", cookies={"opinionate_session": "s" * 32})
            for reply in (page, team.api().get("imports/")):
                assert reply.status_code == 503 and "The database does not answer" in reply.text
            assert "cannot be opened" in team.run("backup", "-o", team.folder / "b.zip", check=False).stderr
        finally:
            postgresql.start()
        wait_for(lambda: team.health()["database"])
        annotator.edit()
        assert annotator.verify() == 1


def test_a_worker_needs_redis(laptop):
    assert "needs REDIS_URL" in laptop.run("worker", check=False).stderr


def test_a_worker_runs_only_parts_that_bear_their_jobs_seal(redis, monkeypatch):
    monkeypatch.setattr(broker, "client", lambda: Redis.from_url(redis.url))
    monkeypatch.setattr(broker, "sending", lambda: nullcontext(Mock()))  # the test itself is the worker
    for sender, expected in ((Job(pk=1, key="right"), 7), (Job(pk=1, key="wrong"), None)):
        parcel = crews.Workers(abs, sender).offer((-7,))
        worker = crews.Parcel(Job(pk=1, key="right"), parcel.name)
        worker.work_on()
        assert parcel.done() and not parcel.cancel()
        parcel.job = worker.job
        result = parcel.result()
        assert (result and pickle.loads(result)) == expected
