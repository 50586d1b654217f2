import errno
import io
import os
import re
import time
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from corpus import parts
from corpus.errors import Refusal
from corpus.jobs import files, queue
from corpus.jobs.models import Job
from corpus.jobs.running import job_task
from tests.study import Study

ERRORS = {
    "refusal": Refusal("Bad \0 file."),
    "full": OSError(errno.ENOSPC, "No space left on device"),
    "bug": KeyError("private"),
    "away": OperationalError("server closed the connection"),
    "exit": SystemExit(),
}


@job_task
def fail(run, how):
    raise ERRORS[how]


@job_task
def be_taken_over(run):
    Job.objects.update(attempt=run.job.attempt + 1)
    return {"late": True}


def start(study, task, **arguments):
    return queue.start(study.project, "lead", "A job", f"{__name__}.{task}", **arguments)


@pytest.mark.parametrize(
    ("how", "reason"), [("refusal", "Bad \ufffd file."), ("full", "disk is full"), ("bug", "unexpected KeyError")]
)
def test_a_failed_job_gives_its_reason(study, how, reason):
    start(study, "fail", how=how)
    study.run_jobs()
    job = Job.objects.get()
    assert job.state == "failed" and reason in job.message and "private" not in job.message


def test_an_interrupted_job_is_tried_three_times(study):
    start(study, "fail", how="away")
    for _ in range(3):
        with pytest.raises(OperationalError):
            study.run_jobs()
        assert not queue.due().exists()
        Job.objects.update(lease=timezone.now() - timedelta(seconds=1))
    study.run_jobs()
    assert "interrupted 3 times" in Job.objects.get(state="failed").message


def test_an_orderly_stop_leaves_the_job_due_at_once(study):
    job = start(study, "fail", how="exit")
    with pytest.raises(SystemExit):
        study.run_jobs()
    assert list(queue.due()) == [job]


def test_an_attempt_that_was_taken_over_stores_no_result(study):
    start(study, "be_taken_over")
    study.run_jobs()
    assert Job.objects.values_list("state", "result").get() == ("running", {})


def test_an_unknown_task_holds_up_no_other(study):
    start(study, "absent")
    start(study, "fail", how="refusal")
    study.run_jobs()
    assert [job.state for job in Job.objects.all()] == ["failed", "failed"]


def test_the_page_says_when_no_worker_is_running(study):
    job, lead = start(study, "fail", how="bug"), study.client(study.lead)
    assert "No worker is running" not in lead.get(f"/p/hotels/jobs/{job.pk}/").text
    Job.objects.update(created=timezone.now() - timedelta(minutes=1))
    assert "No worker is running" in lead.get(f"/p/hotels/jobs/{job.pk}/").text
    disk = {"disk": True} if connection.vendor == "sqlite" else {}
    assert lead.get("/health/").json() == {"status": "degraded", "database": True, "worker": False} | disk


def test_a_worker_knows_every_task(pytestconfig, settings):
    """Celery finds only those in an installed app's tasks.py, while the embedded runner finds any."""
    root = pytestconfig.rootpath
    sources = [path for package in ("annotator", "agreement", "corpus") for path in (root / package).rglob("*.py")]
    modules = {
        ".".join(path.relative_to(root).with_suffix("").parts)
        for path in sources
        if re.search("^@job_task", path.read_text(), re.M)
    }
    assert modules and modules <= {f"{app}.tasks" for app in settings.INSTALLED_APPS}


def count_jobs():
    time.sleep(0.01)
    return os.getpid(), Job.objects.count()


def test_a_helper_process_reads_the_same_database(transactional_db, monkeypatch):
    monkeypatch.setenv("OPINIONATE_CORES", "2")
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "annotator.settings")
    monkeypatch.setattr(parts, "SECONDS_PER_HELPER", 1e-9)
    start(Study(), "fail", how="bug")
    assert next(jobs for maker, jobs in parts.share(count_jobs, [()] * 5000) if maker != os.getpid()) == 1


def test_stored_files_come_back_whole_and_expire_unless_kept(study):
    data = bytes(range(256)) * 5000
    kept, _ = (files.store(study.project, "a", io.BytesIO(data), keep) for keep in (True, False))
    study.project.files.exclude(expires=None).update(expires=timezone.now())
    files.sweep()
    assert list(study.project.files.all()) == [kept] and b"".join(files.chunks(kept)) == data
