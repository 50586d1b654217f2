from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.module_loading import import_string

from annotator import installation
from annotator.cli import serve
from annotator.operations.housekeeping import Housekeeper
from annotator.projects.creation import delete_project
from corpus.jobs import queue
from corpus.jobs.models import Job, StoredFile
from corpus.models import Project


def children():
    """The functions for which a first round of chores starts a process."""
    paths = []
    Housekeeper(paths.append).do_chores()
    return [import_string(path) for path in paths]


def test_a_runner_is_started_for_a_job_and_a_second_for_one_that_would_wait(study):
    assert children() == []
    first = queue.start(study.project, "", "First", "any.task")
    assert [each.__name__ for each in children()] == ["run_jobs"]
    Job.objects.filter(pk=first.pk).update(state="running", lease=timezone.now() + timedelta(minutes=1))
    assert children() == []
    queue.start(study.project, "", "Second", "any.task")
    assert [each.__name__ for each in children()] == ["run_jobs", "run_due"]


def test_expired_files_and_deleted_projects_are_swept_in_a_child(study):
    StoredFile.objects.create(project=study.project, name="old", expires=timezone.now())
    [sweep] = children()
    sweep()
    assert not StoredFile.objects.exists()

    delete_project(study.project, study.project.name)
    [sweep] = children()
    sweep()
    assert not Project.objects.exists()


def failing_chore():
    raise OSError("No space left on device")


def test_a_child_whose_chore_fails_ends_as_failed_so_that_the_supervisor_pauses(monkeypatch, caplog):
    monkeypatch.setattr(installation, "set_up", lambda: None)
    monkeypatch.setattr(installation, "tune_for_jobs", lambda: None)
    with pytest.raises(SystemExit, match="1"):
        serve._work(f"{__name__}.failing_chore")
    assert "No space left on device" in caplog.text
