"""On SQLite, a request that waits for the write lock gets it before a job does."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from annotator.operations.sqlite3 import base
from tests.serving import wait_for


def test_a_job_that_has_just_committed_lets_a_waiting_request_write_first(tmp_path, monkeypatch):
    monkeypatch.setattr(base, "SIGN_SECONDS", 60)
    monkeypatch.setattr(base, "GIVE_WAY_SECONDS", 60)
    database = tmp_path / "db"

    def cursor():
        made = sqlite3.connect(database, timeout=0, isolation_level=None).cursor(factory=base.Cursor)
        made.sign = base.Sign(database)
        return made

    def request():
        base._note_request()
        with closing((own := cursor()).connection):
            own.execute("INSERT INTO turns VALUES ('request')")

    def job():
        with closing((own := cursor()).connection), ThreadPoolExecutor() as threads:
            own.execute("CREATE TABLE turns (who)")
            own.execute("BEGIN IMMEDIATE")
            waiting = threads.submit(request)
            wait_for(Path(f"{database}-waiting").exists)
            own.execute("COMMIT")
            own.execute("INSERT INTO turns VALUES ('job')")
            waiting.result()
            return own.execute("SELECT who FROM turns ORDER BY rowid").fetchall()

    with ThreadPoolExecutor() as threads:  # the test's own thread may have served a request
        assert threads.submit(job).result() == [("request",), ("job",)]
