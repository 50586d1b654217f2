"""A file on its way into or out of a project is never held whole in memory."""

import tracemalloc

import pytest

from annotator.transfer import exports, uploads
from tests.examples import review

MEGABYTE = 2**20
SIZE = 40 * MEGABYTE


@pytest.fixture
def lead(study, monkeypatch):
    study.add(review("The bed is great."))
    lines = (b"x" * MEGABYTE for _ in range(SIZE // MEGABYTE))
    monkeypatch.setattr(exports.Export, "lines", lambda *_: lines)
    return study.client(study.lead)


def peak_of(action):
    tracemalloc.start()
    try:
        return action(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_an_export_job_and_the_reading_of_a_stored_file(study, lead):
    assert lead.post("/api/projects/hotels/exports/", {}, format="json").status_code == 202
    assert peak_of(study.run_jobs)[1] < SIZE / 2

    def fetch():
        with uploads.fetched(study.project, study.project.files.get().pk) as copy:
            return copy.seek(0, 2)

    size, peak = peak_of(fetch)
    assert size == SIZE and peak < SIZE / 2


def test_a_download_that_is_complete_before_it_is_sent(lead):
    reply, peak = peak_of(lambda: lead.get("/api/projects/hotels/download/", {"finished_only": "true"}))
    assert sum(map(len, reply.streaming_content)) == SIZE and peak < SIZE / 2
