"""Writes the whole database, as of one moment, to a zip that either kind of database can restore.

The zip holds `manifest.json` and a JSON Lines file for each table, one row a line. The tables are those of the
migrations applied, not of today's models, so an installation can be backed up before it is upgraded.
"""

import os
import stat
import time
import zipfile
from collections.abc import Collection
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any

import msgspec
from django.conf import settings
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from corpus.errors import Refusal
from corpus.store.snapshots import Snapshot

FORMAT = 1
KEPT = {"daily": 7, "upgrade": 3, "replaced": 3}  # automatic copies of each kind
DAY = 24 * 3600
# Sessions and the replies to forms are left out: they hold secrets, and signing in again costs little.
LEFT_OUT = {"django_session", "operations_submission"}
Step = tuple[str, str]  # an app and one of its migrations


class Table(msgspec.Struct):
    columns: list[str]
    rows: int


class Manifest(msgspec.Struct):
    opinionate_backup: int
    made: datetime
    migrations: list[Step]
    tables: dict[str, Table]

    def summary(self) -> str:
        counted = {"project": "corpus_project", "review": "corpus_review", "account": "accounts_user"}
        counts = {noun: self.tables[table].rows for noun, table in counted.items() if table in self.tables}
        return ", ".join(f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items())


def write(file: IO[bytes]) -> Manifest:
    with (
        Snapshot() as snapshot,
        snapshot.reading(),
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        applied = sorted(MigrationLoader(connection).applied_migrations)
        if not applied:
            raise Refusal(f"There is nothing to back up: the database {connection.settings_dict['NAME']} is empty.")
        manifest = Manifest(FORMAT, datetime.now(UTC), applied, {})
        for table, model in tables(applied, "The database").items():
            with archive.open(f"{table}.jsonl", "w", force_zip64=True) as member:
                manifest.tables[table] = _write_table(model, member)
        archive.writestr("manifest.json", msgspec.json.format(msgspec.json.encode(manifest)))
    file.flush()
    if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        os.fsync(file.fileno())
    return manifest


def keep_copy(kind: str) -> Path:
    """Writes a backup into the data folder, and drops the oldest of its kind."""
    folder = settings.HOME / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    path: Path = folder / f"{kind}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.zip"
    partial = folder / f".{kind}.partial"
    try:
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            write(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    for old in _copies(kind)[: -KEPT[kind]]:
        old.unlink()
    return path


def keep_daily_copy() -> None:
    if not any(time.time() - copy.stat().st_mtime < DAY for copy in _copies("daily")):
        keep_copy("daily")


def tables(applied: Collection[Step], what: str) -> dict[str, type[models.Model]]:
    """The models as they were after these migrations, by table."""
    loader = MigrationLoader(None)
    refuse_newer(loader, applied, what)
    loader = MigrationLoader(None, replace_migrations=set(applied) <= set(loader.graph.nodes))
    state = loader.project_state([step for step in applied if step in loader.graph.nodes])
    found = {model._meta.db_table: model for model in state.apps.get_models(include_auto_created=True)}
    return {table: model for table, model in sorted(found.items()) if table not in LEFT_OUT}


def refuse_newer(loader: MigrationLoader, applied: Collection[Step], what: str) -> None:
    replaced = {step for migration in loader.disk_migrations.values() for step in migration.replaces}
    for app, name in sorted(set(applied) - set(loader.disk_migrations) - replaced):
        raise Refusal(f"{what} is from a newer Opinionate (it has {app}.{name}). Install that version to open it.")


def _copies(kind: str) -> list[Path]:
    return sorted((settings.HOME / "backups").glob(f"{kind}-????-??-??-??????.zip"))


def _write_table(model: type[models.Model], member: IO[bytes]) -> Table:
    fields = model._meta.local_concrete_fields
    # JSON stays text, which is quicker and keeps JSON's null apart from SQL's.
    columns: list[Any] = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in fields
    ]
    may_be_large = any(isinstance(field, models.BinaryField) for field in fields)
    size, encoder = 20 if may_be_large else 500, msgspec.json.Encoder()
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(size)
    table = Table([str(field.column) for field in fields], 0)
    while batch := list(islice(rows, size)):
        member.write(encoder.encode_lines(batch))
        table.rows += len(batch)
    return table
