"""Stores sample projects as this release writes them: `python -m tests.stored.making`.

Each release that changes the database, the backup or the corpus file runs this once. Earlier folders never change.
"""

import gzip
import os
import sqlite3
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from annotator import installation
from tests.stored.showing import show

HERE = Path(__file__).parent


def make(folder, home):
    os.environ.update(OPINIONATE_HOME=str(home), DATABASE_URL="", REDIS_URL="")
    installation.prepare()
    from tests.stored import studies

    studies.fill()
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "opinionate.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(home / "copy")])
    (folder / "opinionate.sqlite3.gz").write_bytes(gzip.compress((home / "copy").read_bytes(), mtime=0))
    show(folder)


if __name__ == "__main__":
    version = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    with tempfile.TemporaryDirectory() as scratch:
        make(HERE / version, Path(scratch))
