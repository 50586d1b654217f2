"""An export, a download and a release tell of one moment, whatever is changed while they run."""

import io
from zipfile import ZipFile

import pytest
from django.db import DatabaseError, connections

from annotator.transfer import exports
from corpus.formats import corpus_file
from corpus.jobs import files, queue
from corpus.jobs.models import Job
from corpus.jobs.running import Run
from corpus.store import predictions, reads
from corpus.store.snapshots import Snapshot
from tests.annotator.transfer.test_exports import DOWNLOAD, SPANS, TEXT
from tests.examples import OPINION, review, work

# Only what is committed can be seen from a second connection.
pytestmark = pytest.mark.django_db(transaction=True)
API = "/api/projects/hotels/"
KEYS = ["r1", "r2", "r3"]


@pytest.fixture
def lead(study, monkeypatch):
    monkeypatch.setattr(reads, "CHUNK", 1)
    study.add(*[review(TEXT, work("gold", [OPINION], SPANS, kind="gold"), id=key) for key in KEYS])
    return study.client(study.lead)


def rename_and_import(study, lead):
    study.add(review(TEXT, work("late", [OPINION], SPANS), id="r3"), review(TEXT, id="r4"))
    assert lead.patch(f"{API}scheme/", {"renames": [{"type": "target", "to": "aspect"}]}).status_code == 200
    assert study.review("r3").gold.spans[0].type == "aspect"


def assert_as_before(content):
    corpus = corpus_file.read(content.splitlines(), "export")
    assert "target" in corpus.scheme.types
    found = {each.id: [(w.by, w.spans[0].type) for w in each.annotations] for each in corpus.reviews}
    assert found == {key: [("gold", "target")] for key in KEYS}


def after_the_first_review(monkeypatch, activity, act):
    progress, due = Run.progress, [act]

    def interrupted(run, done, total=0, message=""):
        if message == activity and due:
            due.pop()(run)
        progress(run, done, total, message)

    monkeypatch.setattr(Run, "progress", interrupted)


def test_a_download_is_of_one_moment(study, lead):
    lines = iter(lead.get(DOWNLOAD).streaming_content)
    start = next(lines) + next(lines)
    rename_and_import(study, lead)
    assert_as_before(start + b"".join(lines))


@pytest.mark.parametrize(("route", "activity"), [("exports", "Writing reviews"), ("releases", "Collecting the gold")])
def test_a_job_reads_one_moment_and_reports_its_progress(study, lead, monkeypatch, route, activity):
    after_the_first_review(monkeypatch, activity, lambda _: rename_and_import(study, lead))
    pk = lead.post(f"{API}{route}/", {"name": "1.0"}).json()["id"]
    study.run_jobs()
    job = Job.objects.get(pk=pk)
    assert (job.state, job.total, study.project.reviews.count()) == ("done", 3, 4)
    content = b"".join(files.chunks(study.project.files.get()))
    assert_as_before(ZipFile(io.BytesIO(content)).read("gold.jsonl") if route == "releases" else content)


def test_a_models_predictions_are_of_one_moment_though_they_raise_no_revision(study, lead):
    guess = work("tagger", [OPINION], SPANS, kind="suggestion")
    for stored in reads.stream(study.project.reviews.all()):
        made = predictions.Predicted(stored.review.sentences, guess)
        predictions.put(study.project, [predictions.row(stored.pk, made, engine="builtin", edition=1)])
    export = exports.Export(study.project, study.lead, exports.Selection(who="tagger"))
    study.project.predictions.filter(review__key="r3").delete()
    assert {each.id: each.annotations for each in export.reviews()} == dict.fromkeys(KEYS, (guess,))


def test_an_export_can_be_cancelled_while_it_reads(study, lead, monkeypatch):
    after_the_first_review(monkeypatch, "Writing reviews", lambda run: queue.cancel(run.job))
    lead.post(f"{API}exports/", {})
    study.run_jobs()
    assert (study.project.jobs.get().state, study.project.files.count()) == ("cancelled", 0)


def test_a_snapshot_begins_when_it_is_made_and_refuses_writes(study, lead):
    with Snapshot() as snapshot:
        study.project.reviews.update(topic="Changed")
        with snapshot.reading():
            assert not study.project.reviews.filter(topic="Changed").exists()
            with pytest.raises(DatabaseError, match=r"read.?only"):
                study.project.reviews.update(topic="Refused")
        assert study.project.reviews.filter(topic="Changed").count() == 3


def test_a_download_that_is_given_up_ends_its_snapshot(study, lead, monkeypatch):
    opened, create = [], connections.create_connection
    monkeypatch.setattr(connections, "create_connection", lambda alias: opened.append(create(alias)) or opened[-1])
    reply = lead.get(DOWNLOAD)
    next(iter(reply.streaming_content))
    assert [each.connection is None for each in opened] == [False]
    reply.close()
    assert opened[0].connection is None
